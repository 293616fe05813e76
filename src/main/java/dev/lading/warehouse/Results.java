package dev.lading.warehouse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands a JDBC result to a sink. */
public final class Results {
  private Results() {}

  /** Spells the values of the row at hand. */
  @FunctionalInterface
  public interface Speller {
    List<@Nullable String> texts(ResultSet row, int columns) throws SQLException;
  }

  /** Sends so many of its first columns. */
  public static ResultSink send(ResultSet result, int columns, Speller speller, ResultSink sink)
      throws SQLException {
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= columns; column++) {
      names.add(result.getMetaData().getColumnLabel(column));
    }
    sink.columns(names);
    while (result.next()) {
      sink.row(speller.texts(result, columns));
    }
    return sink;
  }
}
