package dev.lading.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands a sink a query's values as DuckDB's users know them, in the project's zone. The driver
 * would spell them otherwise.
 *
 * <p>It is also slow to make each string, so a row comes as its values' lengths and then all their
 * bytes. Its reader of chunks would end a failed result as if it were whole.
 */
public final class DuckDbQuery {
  private DuckDbQuery() {}

  public static void send(Session session, String sql, ResultSink sink) {
    String packed =
        "SELECT strlen(COLUMNS(*)), encode(concat(*COLUMNS(*))) FROM (%s)"
            .formatted(Sql.spelled("query(" + Sql.text(sql) + ")"));
    try {
      session.stream(
          packed,
          result ->
              Results.send(
                  result, result.getMetaData().getColumnCount() - 1, DuckDbQuery::unpack, sink));
    } catch (StatementException e) {
      if (e.getMessage().endsWith("Invalid result set")) {
        // The driver loses the reason why a streamed query failed, but not a profiled one.
        session.execute("EXPLAIN ANALYZE " + packed);
      }
      throw e;
    }
  }

  private static List<@Nullable String> unpack(ResultSet row, int columns) throws SQLException {
    byte[] bytes = row.getBytes(columns + 1);
    List<@Nullable String> values = new ArrayList<>(columns);
    int start = 0;
    for (int column = 1; column <= columns; column++) {
      int length = (int) row.getLong(column);
      values.add(row.wasNull() ? null : new String(bytes, start, length, UTF_8));
      start += length;
    }
    return values;
  }
}
