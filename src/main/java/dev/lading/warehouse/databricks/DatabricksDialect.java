package dev.lading.warehouse.databricks;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Dialect;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Databricks' SQL.
 *
 * @param zone in which a date becomes an instant
 */
record DatabricksDialect(ZoneId zone) implements Dialect {
  /** Lets a column have any name, and be dropped. */
  static final String ANY_NAME = "'delta.columnMapping.mode' = 'name'";

  /** Without it a transaction cannot write to the table. */
  private static final String TRANSACTIONAL = "'delta.feature.catalogManaged' = 'supported'";

  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");
  private static final int MOST_CLUSTERING_COLUMNS = 4;
  private static final int COLUMNS_WITH_STATISTICS = 32;

  /** The nearest of our types to a {@code full_data_type} of the information schema. */
  static DataType parse(String fullType) {
    String type = fullType.toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      return new Decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (type.split("<", 2)[0]) {
      case "tinyint", "smallint" -> Scalar.SHORT;
      case "int" -> Scalar.INT;
      case "bigint" -> Scalar.LONG;
      case "float", "double" -> Scalar.DOUBLE;
      case "boolean" -> Scalar.BOOLEAN;
      case "date" -> Scalar.DATE;
      case "timestamp", "timestamp_ntz" -> Scalar.TIMESTAMP;
      case "binary" -> Scalar.BYTES;
      case "variant", "struct", "array", "map" -> Scalar.VARIANT;
      default -> Scalar.STRING;
    };
  }

  @Override
  public String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Spark would put a variable's value in the place of {@code ${name}}, even in a literal. */
  @Override
  public String text(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'";
  }

  @Override
  public String type(DataType type) {
    if (type instanceof Decimal decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch ((Scalar) stored(type)) {
      case STRING, UNDECIDED -> "STRING";
      case SHORT -> "SMALLINT";
      case INT -> "INT";
      case LONG -> "BIGINT";
      case DOUBLE -> "DOUBLE";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      case BYTES -> "BINARY";
      case VARIANT -> "VARIANT";
    };
  }

  /** Delta widens a BIGINT only to a decimal with a digit to spare. */
  @Override
  public DataType stored(DataType type) {
    if (type instanceof Decimal decimal) {
      return decimal.integerDigits() == Scalar.LONG.digits()
          ? new Decimal(Math.min(Decimal.MAX_PRECISION, decimal.precision() + 1), decimal.scale())
          : decimal;
    }
    return type instanceof Scalar ? type : Scalar.VARIANT;
  }

  @Override
  public boolean alters(DataType before, DataType after) {
    if (before instanceof Scalar && after instanceof Decimal decimal) {
      return before.widensTo(after) && decimal.integerDigits() >= (before == Scalar.LONG ? 20 : 10);
    }
    return before.widensTo(after) && after != Scalar.STRING && after != Scalar.TIMESTAMP;
  }

  @Override
  public String alterType(TableName table, String column, DataType before, DataType after) {
    return "ALTER TABLE %s ALTER COLUMN %s TYPE %s"
        .formatted(table(table), quote(column), type(after));
  }

  @Override
  public String addColumn(TableName table, Column column) {
    return "ALTER TABLE %s ADD COLUMN %s %s"
        .formatted(table(table), quote(column.name()), type(column.type()));
  }

  @Override
  public boolean canDrop(Target target, String column) {
    return !isInLayout(target, column);
  }

  /** Partition columns are clustered by, since in a partition empty text would become NULL. */
  @Override
  public String createTable(TableName table, List<Column> columns, TableDesign design) {
    String key =
        design.layout().stream()
            .limit(MOST_CLUSTERING_COLUMNS)
            .map(this::quote)
            .collect(joining(", "));
    boolean keyMayLackStatistics = !key.isEmpty() && columns.size() > COLUMNS_WITH_STATISTICS;
    return "%s%s TBLPROPERTIES (%s, %s, 'delta.enableTypeWidening' = 'true'%s)"
        .formatted(
            Dialect.super.createTable(table, columns, design),
            key.isEmpty() ? "" : " CLUSTER BY (" + key + ")",
            TRANSACTIONAL,
            ANY_NAME,
            keyMayLackStatistics ? ", 'delta.dataSkippingNumIndexedCols' = '-1'" : "");
  }

  @Override
  public String guardOptions() {
    return " TBLPROPERTIES (" + TRANSACTIONAL + ")";
  }

  /** A cast would make a JSON string of the text. */
  @Override
  public String cast(String value, DataType from, DataType to) {
    if (from == Scalar.DATE && to == Scalar.TIMESTAMP) {
      return "TO_UTC_TIMESTAMP(%s, %s)"
          .formatted(Dialect.super.cast(value, from, to), text(zone.getId()));
    }
    return from == Scalar.STRING && stored(to) == Scalar.VARIANT
        ? "PARSE_JSON(" + value + ")"
        : Dialect.super.cast(value, from, to);
  }

  @Override
  public String matches(String value, String regex) {
    return "REGEXP_LIKE(" + value + ", " + text("\\A(?:" + regex + ")\\z") + ")";
  }

  @Override
  public String jsonText(String object, String key) {
    return "VARIANT_GET(" + object + ", " + text("$." + key) + ", 'string')";
  }

  @Override
  public String jsonValue(String object, String key, DataType type) {
    return "CASE WHEN %s IS NOT NULL THEN VARIANT_GET(%s, %s, 'variant') END"
        .formatted(jsonText(object, key), object, text("$." + key));
  }

  /** The driver may post it twice. */
  @Override
  public String filling(TableName table, List<Column> columns, String query) {
    return "INSERT OVERWRITE %s (%s) %s".formatted(table(table), list(columns), query);
  }
}
