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
    try {
      QueryPlan plan = QueryPlan.of(session, query);
      long rows = plan.streams() ? countRows(session, query, plan, mostMillis) : 0;
      return rows > FEW_ROWS
          ? new Forecast(rows, measureRows(session, query, mostMillis), plan.unites())
          : NONE;
    } catch (StatementException e) {
      // Running the query meets the same fault, and names it.
      return NONE;
    }
  }

  /** DuckDB expects one row of a filter such as {@code id % 2 = 0}, so a low guess is tried. */
  private static long countRows(Session session, String query, QueryPlan plan, int mostMillis) {
    if (plan.rows() > FEW_ROWS) {
      return plan.rows();
    }
    long most = QueryPlan.unfiltered(session, query).rows();
    String first = "SELECT count(*) FROM (FROM (%s) LIMIT %s)".formatted(query, FEW_ROWS + 1);
    return most > FEW_ROWS && probe(session, first, mostMillis) > FEW_ROWS ? most : plan.rows();
  }

  private static long measureRows(Session session, String query, int mostMillis) {
    String mean =
        "SELECT avg(strlen(concat(*COLUMNS(*))))::BIGINT FROM (%s LIMIT %s)"
            .formatted(Sql.spelled("(" + query + ")"), SAMPLE);
    return probe(session, mean, mostMillis);
  }

  /** Asks for a number in a transaction that can change no table and no sequence, or gives 0. */
  private static long probe(Session session, String query, int mostMillis) {
    if (DRAWS.matcher(query).find() || session.isInTransaction()) {
      return 0;
    }
    session.execute("BEGIN TRANSACTION READ ONLY");
    try (Overrides unused =
        session.override(Map.of("max_execution_time", Integer.toString(mostMillis)))) {
      return session.count(query);
    } catch (StatementException e) {
      return 0;
    } finally {
      session.execute("ROLLBACK");
    }
  }

  /**
   * Whether a COPY to one file should have one thread. To keep the order of their rows, several
   * would each hold a whole row group, and together all of a union but its first part.
   */
  public boolean suitsOneThread() {
    return rowBytes >= HEAVY_ROW_BYTES || (unites && rows >= LARGE_UNION_ROWS);
  }
}
