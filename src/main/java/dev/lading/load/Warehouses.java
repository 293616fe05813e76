package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.project.Connection;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.bigquery.BigQueryBackend;
import dev.lading.warehouse.databricks.DatabricksBackend;
import dev.lading.warehouse.duckdb.DuckDbWarehouse;
import dev.lading.warehouse.iceberg.IcebergWarehouse;
import dev.lading.warehouse.postgres.PostgresBackend;
import dev.lading.warehouse.snowflake.SnowflakeBackend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The warehouses of one run. Each is opened when it is first needed. */
final class Warehouses implements AutoCloseable {
  private static final Pattern SETTING =
      Pattern.compile(
          "(?is)(?:^|;)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(?:SET|RESET|USE|PRAGMA|ALTER\\s+SESSION)\\b");

  private final Function<Connection, Warehouse> opener;
  private final Map<Place, Warehouse> open = new LinkedHashMap<>();

  /** Connections that differ only in name or loader share a warehouse. */
  private record Place(String engine, Map<String, String> options) {}

  Warehouses(Function<Connection, Warehouse> opener) {
    this.opener = opener;
  }

  /** A target's classes load only in its own branch, and its libraries with them. */
  static Warehouse open(Opening opening) {
    Connection connection = opening.connection();
    return switch (connection.engine()) {
      case "duckdb" -> DuckDbWarehouse.open(opening);
      case "bigquery" -> BigQueryBackend.open(opening);
      case "iceberg" -> IcebergWarehouse.open(opening);
      case "postgresql" -> PostgresBackend.open(opening);
      case "databricks" -> DatabricksBackend.open(opening);
      case "snowflake" -> SnowflakeBackend.open(opening);
      default ->
          throw LadingException.configuration(
              "Connection %s is for %s, which Lading cannot load. See docs/warehouses.md for those that it can."
                  .formatted(connection.name(), connection.engine()));
    };
  }

  static Connection withToken(Connection connection, @Nullable String accessToken) {
    return accessToken == null ? connection : connection.with(Opening.ACCESS_TOKEN, accessToken);
  }

  Warehouse of(Connection connection) {
    return open.computeIfAbsent(
        new Place(connection.engine(), connection.options()), unused -> opener.apply(connection));
  }

  /**
   * Follows a batch or a task, which ran these statements of a user's. If one may have changed its
   * session, such as its time zone, later work gets a new one, and so gives what it would in a run
   * of its own.
   */
  void endWork(List<String> statements) {
    if (statements.stream().anyMatch(statement -> SETTING.matcher(statement).find())
        || open.values().stream().anyMatch(Warehouse::awaitsClosing)) {
      close();
    }
  }

  @Override
  public void close() {
    open.values().forEach(Warehouse::close);
    open.clear();
  }
}
