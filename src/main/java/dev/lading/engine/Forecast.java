package dev.lading.engine;

import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a user's query is likely to give, if it only picks and computes many rows. DuckDB sizes its
 * buffers by a count of rows, which for long ones makes gigabytes. Any other query has needs of its
 * own, and is left to DuckDB.
 *
 * @param rowBytes 0 if the first rows could not be had quickly and harmlessly
 * @param unites whether it has a UNION ALL
 */
public record Forecast(long rows, long rowBytes, boolean unites) {
  public static final Forecast NONE = new Forecast(0, 0, false);

  private static final int FEW_ROWS = 10_000;
  private static final int SAMPLE = 50;
  private static final int MOST_MILLIS = 200;
  private static final int HEAVY_ROW_BYTES = 2048;
  private static final long LARGE_UNION_ROWS = 2_000_000;

  /** A sample would use up numbers that the user may have seeded. */
  private static final Pattern DRAWS = Pattern.compile("(?i)(?:random|uuid\\w*)\\s*\\(");

  public static Forecast of(Session session, String query) {
    return of(session, query, MOST_MILLIS);
  }

  static Forecast of(Session session, String query, int mostMillis) {
    QueryPlan plan;
    try {
      plan = QueryPlan.of(session, query);
    } catch (StatementException e) {
      // Running the query meets the same fault, and names it.
      return NONE;
    }
    return plan.streams() && plan.rows() > FEW_ROWS
        ? new Forecast(plan.rows(), measureRows(session, query, mostMillis), plan.unites())
        : NONE;
  }

  /** Begins the query in a transaction that can change no table and no sequence. */
  private static long measureRows(Session session, String query, int mostMillis) {
    if (DRAWS.matcher(query).find() || isInTransaction(session)) {
      return 0;
    }
    String mean =
        "SELECT avg(strlen(concat(*COLUMNS(*))))::BIGINT FROM (%s LIMIT %s)"
            .formatted(Sql.spelled("(" + query + ")"), SAMPLE);
    session.execute("BEGIN TRANSACTION READ ONLY");
    try (Overrides unused =
        session.override(Map.of("max_execution_time", Integer.toString(mostMillis)))) {
      return session.count(mean);
    } catch (StatementException e) {
      return 0;
    } finally {
      session.execute("ROLLBACK");
    }
  }

  private static boolean isInTransaction(Session session) {
    String transaction = "SELECT txid_current()";
    long first = session.count(transaction);
    return session.count(transaction) == first;
  }

  /**
   * Whether a COPY to one file should have one thread. To keep the order of their rows, several
   * would each hold a whole row group, and together all of a union but its first part.
   */
  public boolean suitsOneThread() {
    return rowBytes >= HEAVY_ROW_BYTES || (unites && rows >= LARGE_UNION_ROWS);
  }
}
