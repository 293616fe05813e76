package dev.lading.engine;

import java.util.Map;

/**
 * About how long the rows of a user's query are. DuckDB sizes its buffers by a count of rows, which
 * for long ones makes gigabytes.
 *
 * @param bytes 0 if the query's first rows were slow to come
 */
public record RowLength(long bytes) {
  public static final RowLength UNKNOWN = new RowLength(0);

  private static final int SAMPLE = 50;
  private static final int MOST_MILLIS = 200;
  private static final int LONG_BYTES = 2048;

  /** Begins the query in a transaction that can change nothing, not even a sequence. */
  public static RowLength of(Session session, String query) {
    return of(session, query, MOST_MILLIS);
  }

  static RowLength of(Session session, String query, int mostMillis) {
    String mean =
        "SELECT avg(strlen(concat(*COLUMNS(*))))::BIGINT FROM (SELECT COLUMNS(*)::VARCHAR FROM (%s) LIMIT %s)"
            .formatted(query, SAMPLE);
    session.execute("BEGIN TRANSACTION READ ONLY");
    try (Overrides unused =
        session.override(Map.of("max_execution_time", Integer.toString(mostMillis)))) {
      return new RowLength(session.count(mean));
    } catch (StatementException e) {
      // If the query is at fault, running it says so.
      return UNKNOWN;
    } finally {
      session.execute("ROLLBACK");
    }
  }

  /** To keep the order of their rows, several threads would each hold a whole row group. */
  public Overrides keepOrder(Session session) {
    return session.override(bytes < LONG_BYTES ? Map.of() : Map.of("threads", "1"));
  }
}
