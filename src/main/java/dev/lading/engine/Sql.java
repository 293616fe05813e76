package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.JsonValues;
import dev.lading.format.Value;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Spells names, text and types in DuckDB's SQL, so that a user's text stays text. */
public final class Sql {
  private Sql() {}

  /** A name for a column of Lading's own that stands beside any that a user has. */
  public static String ownColumn(String word) {
    return "lading_" + word + "_5f0c2e7a";
  }

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String text(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /**
   * A query for all of a relation's columns as text, in one collation so that they can be joined.
   */
  public static String spelled(String relation) {
    return "SELECT COLUMNS(*)::VARCHAR COLLATE C FROM " + relation;
  }

  public static String texts(Collection<?> items) {
    return items.stream().map(item -> text(item.toString())).collect(joining(", "));
  }

  /** Reads Parquet files, and takes no folder's name for a column. */
  public static String parquet(Collection<?> files) {
    return "read_parquet([" + texts(files) + "], hive_partitioning = false)";
  }

  /** A list of texts and NULLs as one literal, which thousands of them parse far faster as. */
  public static String list(List<?> items) {
    List<Value> values =
        items.stream()
            .map(
                item ->
                    item == null
                        ? Value.NULL
                        : new Value.Scalar(item.toString(), Value.Origin.STRING))
            .toList();
    return "from_json(" + text(JsonValues.print(new Value.Items(values))) + ", '[\"VARCHAR\"]')";
  }

  /** A query that gives these rows, with each value as text. */
  public static String rows(List<? extends List<?>> rows, int width) {
    return IntStream.range(0, width)
        .mapToObj(column -> list(rows.stream().map(row -> row.get(column)).toList()))
        .collect(joining("), unnest(", "SELECT unnest(", ")"));
  }

  public static String type(DataType type) {
    if (type instanceof DataType.Struct struct) {
      return struct.fields().stream()
          .map(field -> name(field.name()) + " " + type(field.type()))
          .collect(joining(", ", "STRUCT(", ")"));
    }
    if (type instanceof DataType.Array array) {
      return type(array.element()) + "[]";
    }
    if (type instanceof DataType.Decimal decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch ((Scalar) type) {
      case STRING, UNDECIDED -> "VARCHAR";
      case SHORT -> "SMALLINT";
      case INT -> "INTEGER";
      case LONG -> "BIGINT";
      case DOUBLE -> "DOUBLE";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMPTZ";
      case BYTES -> "BLOB";
      case VARIANT -> "JSON";
    };
  }

  public static String cast(String expression, DataType type) {
    return "CAST(" + expression + " AS " + type(type) + ")";
  }

  /** Places a local time in UTC, which needs no slow zone library. */
  static String instantInUtc(String timestamp) {
    return "make_timestamptz(epoch_us(" + timestamp + "))";
  }
}
