package dev.lading.engine;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.duckdb.DuckDBConnection;

/** Settings of a whole DuckDB database that hold until this is closed. */
public final class Overrides implements AutoCloseable {
  private final DuckDBConnection database;
  private final Map<String, String> before;

  Overrides(DuckDBConnection database, Map<String, String> settings) {
    this.database = database;
    this.before = swap(settings);
  }

  @Override
  public void close() {
    swap(before);
  }

  private Map<String, String> swap(Map<String, String> settings) {
    Map<String, String> replaced = new HashMap<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String name = setting.getKey();
      // A connection can set nothing once its transaction has failed.
      try (Connection beside = database.duplicate();
          Statement statement = beside.createStatement()) {
        try (ResultSet now = statement.executeQuery("SELECT current_setting('" + name + "')")) {
          now.next();
          replaced.put(name, now.getString(1));
        }
        statement.execute("SET GLOBAL " + name + " = " + Sql.text(setting.getValue()));
      } catch (SQLException e) {
        throw new StatementException(e);
      }
    }
    return replaced;
  }
}
