package dev.lading.warehouse.sql;

import dev.lading.engine.Sql;
import dev.lading.schema.DataType;
import dev.lading.schema.TableName;
import java.util.Optional;

/**
 * DuckDB's SQL, for a warehouse and for the engine's own session.
 *
 * @param database named with each schema, since a domain may be called as the file is
 */
public record DuckDbDialect(String database) implements Dialect {
  /** For tables that last no longer than their session. */
  public static final DuckDbDialect TEMPORARY = new DuckDbDialect("temp");

  /** A column of this name hides it. */
  static final String ROW_NUMBER = "rowid";

  @Override
  public String quote(String name) {
    return Sql.name(name);
  }

  @Override
  public String text(String text) {
    return Sql.text(text);
  }

  @Override
  public String type(DataType type) {
    return Sql.type(type);
  }

  @Override
  public String schema(String schema) {
    return quote(database) + "." + quote(schema);
  }

  @Override
  public boolean alters(DataType before, DataType after) {
    return true;
  }

  @Override
  public String matches(String value, String regex) {
    return "regexp_full_match(" + value + ", " + text(regex) + ")";
  }

  /** The other parts of a nested type stay, since they may spell a value in their own way. */
  @Override
  public String unrounded(String coarse, DataType nearest) {
    return nearest == DataType.Scalar.TIMESTAMP
        ? type(nearest)
        : coarse
            .replaceAll("(?<![^ ])FLOAT(?=$|[,)\\[])", "DOUBLE")
            .replaceAll("(?<![^ ])TIMESTAMP_M?S(?=$|[,)\\[])", "TIMESTAMP");
  }

  @Override
  public Optional<String> rowIdentity() {
    return Optional.of("t." + ROW_NUMBER);
  }

  /** A MERGE would hold each row's number in memory, and take twice as long. */
  @Override
  public String deletion(String table, Edits.Match match) {
    return "DELETE FROM %s AS t USING %s AS lading_s WHERE %s%s"
        .formatted(table, match.source(), match.on(), match.further());
  }

  /** DuckDB refuses a MERGE into a table that has triggers. */
  @Override
  public String update(String table, Edits.Match match, String assignments) {
    return "UPDATE %s AS t SET %s FROM %s AS lading_s WHERE %s%s"
        .formatted(table, assignments, match.source(), match.on(), match.further());
  }

  /** Picks a schema's rows from a catalog function, such as {@code duckdb_tables()}. */
  public String isIn(String schema) {
    return "database_name = %s AND lower(schema_name) = lower(%s)"
        .formatted(text(database), text(schema));
  }

  /** The same for a table's rows. */
  public String isAbout(TableName table) {
    return isIn(table.schema()) + " AND lower(table_name) = lower(" + text(table.table()) + ")";
  }

  /** A value with the type of a table's column, which may be one that Lading lacks. */
  static String typedLike(String value, String table, String column) {
    return "cast_to_type(%s, (SELECT t.%s FROM %s AS t LIMIT 0))".formatted(value, column, table);
  }
}
