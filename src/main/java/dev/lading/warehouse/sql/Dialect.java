package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How a warehouse spells what the shared SQL needs. It talks to nothing. */
public interface Dialect {
  /** Quotes a name, exactly as it is. */
  String quote(String name);

  /** A literal. */
  String text(String text);

  String type(DataType type);

  /** The name that a new schema, table or column gets: folded, or rid of what is not allowed. */
  default String spelling(String name) {
    return name;
  }

  default String schema(String schema) {
    return quote(spelling(schema));
  }

  /** A temporary table has no schema. */
  default String table(TableName table) {
    String name = quote(spelling(table.table()));
    return table.schema().isEmpty() ? name : schema(table.schema()) + "." + name;
  }

  /** The type that a column made for this one has when it is looked up. */
  default DataType stored(DataType type) {
    return type;
  }

  default List<Column> stored(List<Column> columns) {
    return columns.stream()
        .map(each -> new Column(spelling(each.name()), stored(each.type()), each.required()))
        .toList();
  }

  /** The type in which values of a stored one are uploaded, to be {@link #cast} from the stage. */
  default DataType uploaded(DataType stored) {
    return stored;
  }

  /** Whether a column can go from one stored type to another in place. */
  boolean alters(DataType before, DataType after);

  default String alterType(TableName table, String column, DataType before, DataType after) {
    return "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s"
        .formatted(table(table), quote(column), type(after));
  }

  /** The columns have their stored names and types. */
  default String createTable(TableName table, List<Column> columns, TableDesign design) {
    return "CREATE TABLE IF NOT EXISTS %s (%s)".formatted(table(table), definitions(columns));
  }

  /** What follows the name in the statement that makes a guard's table from a query. */
  default String guardOptions() {
    return "";
  }

  default String definitions(List<Column> columns) {
    return columns.stream()
        .map(
            each ->
                quote(each.name()) + " " + type(each.type()) + (each.required() ? " NOT NULL" : ""))
        .collect(joining(", "));
  }

  default String cast(String value, DataType from, DataType to) {
    return "CAST(" + value + " AS " + type(to) + ")";
  }

  /** Gives NULL for a value that is none of the type. */
  default String tryCast(String value, DataType from, DataType to) {
    return "TRY_CAST(" + value + " AS " + type(to) + ")";
  }

  default String instant(Instant time) {
    String text = text(time.truncatedTo(ChronoUnit.MICROS).toString());
    return cast(text, DataType.Scalar.STRING, DataType.Scalar.TIMESTAMP);
  }

  /**
   * Whether a session may miss the commits of others since it began, even under a lock. A guard is
   * then locked by a statement of its own, and read by {@link Backend#runInNewSession}.
   */
  default boolean missesFreshCommits() {
    return false;
  }

  default String dayBefore(String timestamp) {
    return timestamp + " - INTERVAL '24' HOUR";
  }

  /** Whether the whole of a text matches a regular expression. */
  String matches(String value, String regex);

  /** As text, what an object holds under a plain key. The object is a variant as it is uploaded. */
  default String jsonText(String object, String key) {
    return "(" + object + " ->> " + text(key) + ")";
  }

  /** The same for a struct, an array or a variant, as it is stored. JSON's null gives NULL. */
  default String jsonValue(String object, String key, DataType type) {
    return "NULLIF(" + object + " -> " + text(key) + ", 'null')";
  }

  /** Inserts a query's rows into a stage that is empty, or within a transaction into any table. */
  default String filling(TableName table, List<Column> columns, String query) {
    return "INSERT INTO %s (%s) %s".formatted(table(table), list(columns), query);
  }

  /** What the rows of one partition have in common. */
  default String partitionOf(String value, DataType type) {
    return value;
  }

  /** For a join: whether two values are equal, or both NULL. */
  default String same(String one, String other, DataType type) {
    return "(" + one + " IS NOT DISTINCT FROM " + other + ")";
  }

  /** A condition that all rows meet, for a table that refuses statements without a filter. */
  default String everyRow(String alias, List<Column> columns, TableDesign design) {
    return "TRUE";
  }

  /** The type that differs from one of the {@link CoarseColumns} only in that it does not round. */
  default String unrounded(String coarse, DataType nearest) {
    return type(nearest);
  }

  /** What tells the row {@code t} from an equal one within a statement, as a select list. */
  default Optional<String> rowIdentity() {
    return Optional.empty();
  }

  /** The statement that deletes a table's rows of a match. */
  default String deletion(String table, Edits.Match match) {
    return Statements.merge(table, match, "DELETE");
  }

  /** The statement that updates them. No row of the table is in two pairs. */
  default String update(String table, Edits.Match match, String assignments) {
    return Statements.merge(table, match, "UPDATE SET " + assignments);
  }

  /** A column of one of Lading's own tables. */
  default String column(String name) {
    return quote(spelling(name));
  }

  /** The names of stored columns, with commas between them. */
  default String list(List<Column> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
  }

  /** The statements that add some columns. */
  default List<String> addColumns(TableName table, List<Column> columns) {
    return columns.stream().map(column -> addColumn(table, column)).toList();
  }

  default List<String> dropColumns(TableName table, List<String> columns) {
    return columns.stream().map(column -> dropColumn(table, column)).toList();
  }

  /** Whether a stored column can be renamed and dropped, for all that the table's design needs. */
  default boolean canDrop(Target target, String column) {
    return true;
  }

  /** Whether a stored column is one by which the table keeps its rows together. */
  default boolean isInLayout(Target target, String column) {
    return target.design().layout().stream().map(this::spelling).anyMatch(column::equalsIgnoreCase);
  }

  default String addColumn(TableName table, Column column) {
    return "ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s"
        .formatted(table(table), quote(column.name()), type(column.type()));
  }

  default String dropColumn(TableName table, String column) {
    return "ALTER TABLE %s DROP COLUMN %s".formatted(table(table), quote(column));
  }

  default String renameColumn(TableName table, String from, String to) {
    return "ALTER TABLE %s RENAME COLUMN %s TO %s".formatted(table(table), quote(from), quote(to));
  }

  /** Whether a stored value is what a NULL becomes. */
  default String isMissing(String value, DataType type) {
    return value + " IS NULL";
  }

  /** The standard statements for a stored target's comments. */
  default List<String> comments(Target target) {
    List<String> statements = new ArrayList<>();
    String table = table(target.table());
    String comment = target.design().comment();
    if (comment != null) {
      statements.add("COMMENT ON TABLE %s IS %s".formatted(table, text(comment)));
    }
    target
        .design()
        .columnComments()
        .forEach(
            (column, text) ->
                statements.add(
                    "COMMENT ON COLUMN %s.%s IS %s".formatted(table, quote(column), text(text))));
    return statements;
  }
}
