package dev.lading.engine;

import java.util.Map;

/**
 * What a user's query is likely to give, if it only picks and computes many rows. DuckDB sizes its
 * buffers by a count of rows, which for long ones makes gigabytes. Any other query has needs of its
 * own, and is left to DuckDB.
 *
 * @param rowBytes 0 if the first rows were slow to come
 * @param unites whether it has a UNION ALL
 */
public record Forecast(long rows, long rowBytes, boolean unites) {
  public static final Forecast NONE = new Forecast(0, 0, false);

  private static final int FEW_ROWS = 10_000;
  private static final int SAMPLE = 50;
  private static final int MOST_MILLIS = 200;
  private static final int LONG_ROW_BYTES = 2048;
  private static final long LARGE_UNION_ROWS = 2_000_000;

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
        ? new Forecast(plan.rows(), rowBytes(session, query, mostMillis), plan.unites())
        : NONE;
  }

  /** Begins the query in a transaction that can change nothing, not even a sequence. */
  private static long rowBytes(Session session, String query, int mostMillis) {
    String mean =
        "SELECT avg(strlen(concat(*COLUMNS(*))))::BIGINT FROM (SELECT COLUMNS(*)::VARCHAR FROM (%s) LIMIT %s)"
            .formatted(query, SAMPLE);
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

  /**
   * For a COPY to one file. To keep the order of their rows, several threads would each hold a
   * whole row group, and together all of a union but its first part.
   */
  public Overrides keepOrder(Session session) {
    boolean holdsMuch = rowBytes >= LONG_ROW_BYTES || (unites && rows >= LARGE_UNION_ROWS);
    return session.override(holdsMuch ? Map.of("threads", "1") : Map.of());
  }
}
