package dev.lading.warehouse;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A place that holds tables, and beside them the ledger of the files that they were loaded from.
 */
public interface Warehouse extends AutoCloseable {
  /** The session on which the engine computes rows for this warehouse. */
  Session session();

  /** The columns of a table, or empty if there is no such table. */
  Optional<List<Column>> columns(TableName table);

  /**
   * A table's {@link #columns} as its project knows them: by its spelling of their names, and each
   * once, with the type of the sibling that has all its values.
   *
   * @param names those that the files and the YAML have. Such a column is no sibling
   */
  default List<Column> asKnown(List<Column> live, List<String> names) {
    return live;
  }

  /** What the ledger says of some paths. That of a table that was dropped says nothing. */
  History history(TableName table, Collection<String> paths);

  /** Tells a table from an earlier one of its name, if dropping it starts its sequence again. */
  default String identity(TableName table) {
    return "";
  }

  /** The latest entry for each file of a domain that was archived lately. */
  List<LedgerEntry> latelyArchived(String domain);

  /** The first file of each of a domain's commits to a table that had privacy. */
  List<String> privatePaths(String domain);

  /** Whether a batch's commit happened, for a run that did not live to hear of it. */
  boolean hasCommitted(String batchId);

  /** Starts a load, of which a reader sees no row before its commit. One is open at a time. */
  TableLoad begin(Target target);

  List<LedgerEntry> ledger(TableName table, Excerpt excerpt);

  /** Of a table that was made with this design. */
  Census census(TableName table, TableDesign design);

  /**
   * Starts an overwrite that gives the columns the target's types, and keeps the table's ledger.
   */
  TableLoad rebuild(Target target);

  /** Takes what they quote of a table's files out of the audit rows from before a time. */
  void withhold(TableName table, Instant before);

  /** A load that only prints its statements, if this warehouse has any. */
  default Optional<TableLoad> rehearse(Target target) {
    return Optional.empty();
  }

  /** Whether the native loader has it read files by itself, and not take the engine's rows. */
  default boolean readsOriginals() {
    return false;
  }

  /** Fails, with what is missing, unless it can be reached and tables could be made in a schema. */
  default void checkRights(String schema) {
    columns(new TableName(schema, AuditTables.FILES.table()));
  }

  /** A table's name in a user's SQL. */
  default String sqlName(TableName table) {
    return Sql.name(table.schema()) + "." + Sql.name(table.table());
  }

  /** Its means of running tasks. */
  default Workbench workbench() {
    throw LadingException.configuration("This warehouse cannot run a task's SQL.");
  }

  /** Runs a user's query, with each value as text. */
  void query(String sql, ResultSink sink);

  /** Whether it has work that only closing it finishes, and that later loads would add to. */
  default boolean awaitsClosing() {
    return false;
  }

  @Override
  void close();
}
