package dev.lading.warehouse.duckdb;

import dev.lading.engine.Session;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Errors;
import dev.lading.warehouse.sql.SqlWarehouse;

/** Opens the warehouse of a connection to a DuckDB file. */
public final class DuckDbWarehouse {
  private DuckDbWarehouse() {}

  public static Warehouse open(Opening opening) {
    DatabaseFile file = fileOf(opening);
    Session session = file.open();
    DuckDbDialect dialect =
        new DuckDbDialect(
            session.query("SELECT current_database()", row -> row.getString(1)).get(0));
    DuckDbBackend backend =
        new DuckDbBackend(
            file,
            session,
            dialect,
            new RowGroups(session, file, dialect),
            new Checkpoints(session),
            new Errors(opening.connection()));
    try {
      opening
          .option("preActions")
          .filter(sql -> !sql.isBlank())
          .ifPresent(sql -> backend.execute(sql, "run the preActions"));
    } catch (LadingException e) {
      backend.close();
      throw e;
    }
    return new SqlWarehouse(backend, opening);
  }

  private static DatabaseFile fileOf(Opening opening) {
    String name = opening.connection().with("url", opening.required("url")).duckDbFile().orElse("");
    if (name.isEmpty() || name.startsWith(":memory:")) {
      throw LadingException.configuration(
          "Connection "
              + opening.connection().name()
              + " names no DuckDB file, so its rows would be lost.");
    }
    return new DatabaseFile(name, opening);
  }
}
