package dev.lading.warehouse;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** Rows on the engine's session, on their way to a remote warehouse. */
public final class Local {
  private Local() {}

  /** Writes a query's rows as one Parquet file, and returns their count. */
  public static long toParquet(Session session, String query, Path file, DoubleConsumer progress) {
    return session.copyInOrder(copying(query, file), progress);
  }

  static String copying(String query, Path file) {
    return "COPY (%s) TO %s (%s, COMPRESSION zstd, COMPRESSION_LEVEL 1)"
        .formatted(query, Sql.text(file.toString()), Session.asParquet());
  }

  /** Computes each value, since one that nothing reads would not be proved. */
  public static long count(Session session, String query) {
    return session.count("SELECT count(*), max(hash(COLUMNS(*))) FROM (" + query + ")");
  }

  /** The same columns as c0, c1 and so on, so that none hides a column that DuckDB adds. */
  public static List<Column> byPosition(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(index -> new Column("c" + index, columns.get(index).type()))
        .toList();
  }

  /** The same rows, with these names for their columns. */
  public static String renamed(String query, List<Column> columns) {
    return "SELECT * FROM (%s) AS renamed(%s)"
        .formatted(
            query, columns.stream().map(column -> Sql.name(column.name())).collect(joining(", ")));
  }
}
