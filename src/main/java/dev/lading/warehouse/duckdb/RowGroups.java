package dev.lading.warehouse.duckdb;

import dev.lading.engine.LongRows;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.schema.TableName;
import dev.lading.warehouse.sql.DuckDbDialect;

/**
 * The size of the row groups that a file gets, which DuckDB takes only as it attaches one.
 *
 * <p>A checkpoint that compacts deleted rows also merges the small groups of every table, up to the
 * present size. For {@link LongRows} that takes the memory which they were made small to save. So
 * each size below DuckDB's own leaves an empty table that is named after it, and a file is
 * compacted only at the least of those.
 */
final class RowGroups {
  private static final String MARK = "lading_row_group_";

  private final Session session;
  private final DatabaseFile file;
  private final DuckDbDialect dialect;
  private final String auditSchema;
  private int size = LongRows.GROUP_ROWS;

  RowGroups(Session session, DatabaseFile file, DuckDbDialect dialect) {
    this.session = session;
    this.file = file;
    this.dialect = dialect;
    this.auditSchema = file.opening().settings().auditDomain();
  }

  /**
   * Comes before a load's transaction. Another process may write in the moment for which this lets
   * go of the file, and the load then finds that it is not its turn.
   *
   * @param compacts whether the load leaves deleted rows among others
   */
  void prepare(int rows, boolean compacts) {
    if (rows < LongRows.GROUP_ROWS) {
      session.execute(
          "CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE IF NOT EXISTS %s (unused BOOLEAN)"
              .formatted(
                  dialect.schema(auditSchema),
                  dialect.table(new TableName(auditSchema, MARK + rows))));
    }
    int wanted = compacts ? least() : rows;
    if (wanted != size) {
      attachAgain(wanted);
      size = wanted;
    }
  }

  /** Called once rows are deleted. Until then a checkpoint would only fill up the last groups. */
  void allowCompaction() {
    if (size <= least()) {
      session.execute("RESET max_vacuum_tasks");
    }
  }

  private int least() {
    String query =
        """
        SELECT least(%s, min(TRY_CAST(table_name[%s:] AS INTEGER))) FROM duckdb_tables()
        WHERE %s AND starts_with(table_name, '%s')""";
    return (int)
        session.count(
            query.formatted(
                LongRows.GROUP_ROWS, MARK.length() + 1, dialect.isIn(auditSchema), MARK));
  }

  private void attachAgain(int rows) {
    String database = Sql.name(dialect.database());
    String path =
        setting(
            "path FROM duckdb_databases() WHERE database_name = " + Sql.text(dialect.database()));
    String searchPath = setting("current_setting('search_path')");
    session.execute(
        "SET max_vacuum_tasks = 0; ATTACH ':memory:' AS \"lading idle\"; USE \"lading idle\"; DETACH "
            + database);
    String attach = "ATTACH %s AS %s (ROW_GROUP_SIZE %s)".formatted(Sql.text(path), database, rows);
    try {
      file.take(() -> session.update(attach));
    } catch (LadingException e) {
      // No later statement of the run may take the stand-in for the file.
      session.close();
      throw e;
    }
    session.execute("USE " + database + "; DETACH \"lading idle\"");
    if (!searchPath.isEmpty()) {
      session.execute("SET search_path = " + Sql.text(searchPath));
    }
  }

  private String setting(String select) {
    return session.query("SELECT " + select, row -> row.getString(1)).get(0);
  }
}
