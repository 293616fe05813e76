package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Collected;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one SQL warehouse. {@link SqlWarehouse} does the rest, retries included.
 *
 * <p>Failures come from {@link Errors}. A {@link TableName} is as the project spells it, and is for
 * {@link Dialect#table} or {@link Dialect#spelling}; a column's name is as it is stored.
 */
public interface Backend extends AutoCloseable {
  /** How far a transaction reaches. */
  enum Mode {
    /** As TRANSACTIONAL, and no other process can write meanwhile, so no guard table is needed. */
    EXCLUSIVE,
    /** It holds DDL and uploads too, so rows can go straight into their table. */
    TRANSACTIONAL,
    /** It holds DML only. Rows wait in a table of their own, and DDL comes first. */
    STAGED
  }

  Dialect dialect();

  Mode mode();

  /** The engine's session, on which the queries for {@link #upload} run. */
  Session session();

  /** The stored names of a schema's tables; none if there is no such schema. */
  List<String> tables(String schema);

  /**
   * A table's columns in order, or empty if there is no such table or schema. One is required only
   * by a NOT NULL that could be dropped.
   */
  Optional<List<Column>> columns(TableName table);

  /** The {@link CoarseColumns} of a table that exists, by name, with their types in SQL. */
  default Map<String, String> coarseTypes(TableName table) {
    return Map.of();
  }

  /** Whether to delete a table's row and insert it again is as good as an update, and faster. */
  default boolean prefersReinserting(TableName table) {
    return false;
  }

  /** The columns that an insert may fill, of a table that {@link #prefersReinserting}. */
  default List<String> storedColumns(TableName table) {
    throw new UnsupportedOperationException();
  }

  /** Whether a table can be dropped and made anew with no loss of a grant, a key or the like. */
  default boolean isDisposable(TableName table) {
    return false;
  }

  /** Runs a statement now. Gives its count of rows, or for a check {@link Hooks.Check#count}. */
  long run(Step step);

  /** Runs a guard's query where it sees each commit so far, beside the open transaction. */
  default long runInNewSession(Step step) {
    return run(step);
  }

  /** Gives numbers in digits, and truth values as {@code true} and {@code false}. */
  void query(String sql, String purpose, ResultSink sink);

  /** The same for a result of any size, outside a transaction. */
  default void stream(String sql, String purpose, ResultSink sink) {
    query(sql, purpose, sink);
  }

  /**
   * Bulk-loads rows, and returns the count that the warehouse took. If that is not the count that
   * the query gave, it fails. The session's own {@link StatementException} must pass unchanged,
   * since that is how the engine learns of a value that does not fit.
   *
   * @param table when STAGED, always one from {@link #createStage}, perhaps with rows already
   * @param query on the session; gives these columns, with these names and types
   */
  long upload(TableName table, List<Column> columns, String query, DoubleConsumer progress);

  /** Words the failure of a statement that the session ran on this warehouse's tables. */
  default RuntimeException failure(String purpose, StatementException cause) {
    return cause;
  }

  /** What it means that the session failed to {@link #upload} rows that were checked. */
  default RuntimeException explain(TableName table, StatementException failure) {
    return failure;
  }

  /**
   * Uploads a tidy file, and has the warehouse read it into a stage. An empty cell may become NULL
   * or empty text; all else must stay as it is. A row that cannot be read must fail the whole with
   * {@link Errors.Verdict#DATA}.
   *
   * @param cells the stage's columns: one for each field, or for JSON one for the whole record
   */
  default void load(TableName stage, List<Column> cells, Upload upload) {
    throw new UnsupportedOperationException();
  }

  /** The same for any number of files where they landed, if it {@link #readsInPlace}. */
  default void loadInPlace(TableName stage, List<Column> cells, Originals originals) {
    throw new UnsupportedOperationException();
  }

  default boolean readsInPlace(Originals originals) {
    return false;
  }

  default boolean readsParquet() {
    return true;
  }

  /** Whether {@link #load} makes no file of an upload, here or there. */
  default boolean streamsUploads() {
    return false;
  }

  /** Whether it only prints what would write, so that its stages cannot be read. */
  default boolean rehearses() {
    return false;
  }

  /** Comes before the transaction of each load. */
  default void prepareFor(Target target) {}

  default Transaction begin() {
    return new Conversation(this);
  }

  default void createSchema(String schema) {
    execute("CREATE SCHEMA IF NOT EXISTS " + dialect().schema(schema), "create schema " + schema);
  }

  /** What follows a table's name to make it empty, with the columns and the types of a query. */
  default String shapedLike(String query) {
    return "AS " + query + " LIMIT 0";
  }

  /** Makes an empty table whose name is this attempt's own. */
  default void createStage(TableName stage, List<Column> columns) {
    execute(dialect().createTable(stage, columns, TableDesign.NONE), "create " + stage);
  }

  /** Removes a stage and the files uploaded for it, also when a killed run left them. */
  default void dropStage(TableName stage) {
    execute("DROP TABLE IF EXISTS " + dialect().table(stage), "drop " + stage);
  }

  /** Changes a column's type, where {@link Dialect#alters} says that it can. */
  default void alter(TableName table, String column, DataType before, DataType after) {
    rewriteColumn(table, dialect().alterType(table, column, before, after), "widen " + table);
  }

  /** Runs DDL that gives each stored row a new value, in a new column or a new type. */
  default void rewriteColumn(TableName table, String sql, String purpose) {
    execute(sql, purpose);
  }

  /** For a reload in a transaction that holds DDL: gives a column any type, and loses the rows. */
  default void replace(TableName table, Column column) {
    execute(
        "DELETE FROM %1$s; ALTER TABLE %1$s ALTER COLUMN %2$s SET DATA TYPE %3$s USING NULL"
            .formatted(
                dialect().table(table),
                dialect().quote(column.name()),
                dialect().type(column.type())),
        "change " + table);
  }

  /** Whether a column has a policy of its own that hides its values. */
  default boolean isProtected(TableName table, String column) {
    return false;
  }

  /**
   * The statements that give a table its comments, tags, grants and policies. They run at each
   * load, before its rows are visible, and must take away nothing that the design does not name.
   * This method only reads, and in a dry run the table may not exist.
   *
   * @throws LadingException for an access rule that this warehouse cannot apply
   */
  List<String> governance(Target target);

  /** Applies what no statement can, before {@link #governance}. A dry run leaves it out. */
  default void label(Target target) {}

  /** Fails, with the right that is missing, unless tables could be made in a schema. */
  void checkRights(String schema);

  /** See {@link dev.lading.warehouse.Warehouse#awaitsClosing}. */
  default boolean awaitsClosing() {
    return false;
  }

  /** Closes the session too. */
  @Override
  void close();

  default void execute(String sql, String purpose) {
    run(new Step(Step.Kind.PLAIN, sql, purpose));
  }

  /** Begins or ends a transaction, which nothing may interrupt. */
  default void control(String command, String purpose) {
    execute(command, purpose);
  }

  /** The whole of a small result. */
  default List<List<@Nullable String>> rows(String sql, String purpose) {
    Collected result = new Collected();
    query(sql, purpose, result);
    return result.rows();
  }

  /** A small result of two columns, neither of which has a NULL. */
  default Map<String, String> pairs(String sql, String purpose) {
    return rows(sql, purpose).stream()
        .collect(toMap(row -> requireNonNull(row.get(0)), row -> requireNonNull(row.get(1))));
  }

  default long count(String sql, String purpose) {
    return run(new Step(Step.Kind.CHECK, sql, purpose));
  }
}
