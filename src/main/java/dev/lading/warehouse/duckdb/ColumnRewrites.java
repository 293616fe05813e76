package dev.lading.warehouse.duckdb;

import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Session;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.sql.DuckDbDialect;

/**
 * Adds and widens the columns of large tables in a fixed amount of memory. DuckDB holds such a
 * column unpacked, for every stored row, until a checkpoint writes it. So it is spilled, and the
 * checkpoint that reads it back is confined too.
 *
 * <p>That one waits until the session ends, with the commit safe in the log. DuckDB can run nothing
 * after a checkpoint that lacks memory, and a commit that lacks it can damage an index.
 */
record ColumnRewrites(Session session, DuckDbDialect dialect, Checkpoints checkpoints) {
  private static final long LEAST_ROWS = 2L * LongRows.GROUP_ROWS;

  void run(TableName table, String alteration) {
    String rows = "SELECT sum(estimated_size) FROM duckdb_tables() WHERE " + dialect.isAbout(table);
    if (session.count(rows) < LEAST_ROWS) {
      session.executeLong(alteration);
      return;
    }
    checkpoints.postpone();
    try (Overrides unused = session.override(Session.WHOLE_BLOCKS)) {
      Confinement.when(true, session, () -> session.update(alteration, share -> {}));
    }
  }
}
