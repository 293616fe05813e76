package dev.lading.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Dialect;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/**
 * Snowflake's SQL.
 *
 * @param zone in which a date becomes an instant
 */
record SnowflakeDialect(ZoneId zone) implements Dialect {
  /** A column's scale can never change, so decimals start with room on both sides. */
  private static final Decimal ROOMY = new Decimal(Decimal.MAX_PRECISION, 9);

  private static final Decimal WHOLE = new Decimal(Scalar.LONG.digits(), 0);

  /** The nearest of our types to one of the information schema. */
  static DataType parse(String type, int precision, int scale) {
    return switch (type) {
      case "NUMBER" -> {
        Decimal number = new Decimal(precision, scale);
        yield number.equals(WHOLE) ? Scalar.LONG : number;
      }
      case "FLOAT" -> Scalar.DOUBLE;
      case "BOOLEAN" -> Scalar.BOOLEAN;
      case "DATE" -> Scalar.DATE;
      case "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "TIMESTAMP_TZ" -> Scalar.TIMESTAMP;
      case "BINARY" -> Scalar.BYTES;
      case "VARIANT", "OBJECT", "ARRAY" -> Scalar.VARIANT;
      default -> Scalar.STRING;
    };
  }

  @Override
  public String quote(String name) {
    return Sql.name(name);
  }

  @Override
  public String text(String text) {
    return Sql.text(text.replace("\\", "\\\\"));
  }

  @Override
  public String type(DataType type) {
    if (type instanceof Decimal decimal) {
      return "NUMBER(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch ((Scalar) stored(type)) {
      case STRING, UNDECIDED -> "VARCHAR";
      case SHORT, INT, LONG -> type(WHOLE);
      case DOUBLE -> "FLOAT";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP_LTZ";
      case BYTES -> "BINARY";
      case VARIANT -> "VARIANT";
    };
  }

  /** A plain name is folded as Snowflake would, so that queries need no quotes for it. */
  @Override
  public String spelling(String name) {
    return name.matches("[A-Za-z_][\\w$]*") ? name.toUpperCase(Locale.ROOT) : name;
  }

  @Override
  public DataType stored(DataType type) {
    if (type instanceof Decimal decimal) {
      // A query's sums and products of whole numbers are decimals too, and must stay whole.
      return decimal.scale() > 0 && decimal.widensTo(ROOMY)
          ? ROOMY
          : new Decimal(Decimal.MAX_PRECISION, decimal.scale());
    }
    if (type instanceof Scalar scalar) {
      return scalar.digits() > 0 ? Scalar.LONG : scalar;
    }
    return Scalar.VARIANT;
  }

  /** Only a number's precision can change. */
  @Override
  public boolean alters(DataType before, DataType after) {
    return before.widensTo(after)
        && number(before) instanceof Decimal one
        && number(after) instanceof Decimal other
        && one.scale() == other.scale();
  }

  @Override
  public boolean missesFreshCommits() {
    return true;
  }

  @Override
  public boolean canDrop(Target target, String column) {
    return !isInLayout(target, column)
        && SnowflakeGovernance.arguments(target).stream()
            .noneMatch(argument -> spelling(argument.name()).equalsIgnoreCase(column));
  }

  /** Snowflake has no partitions, so their columns lead the clustering key. */
  @Override
  public String createTable(TableName table, List<Column> columns, TableDesign design) {
    String key = design.layout().stream().map(this::quote).collect(joining(", "));
    return Dialect.super.createTable(table, columns, design)
        + (key.isEmpty() ? "" : " CLUSTER BY (" + key + ")");
  }

  /** A cast would make a JSON string of the text. */
  @Override
  public String cast(String value, DataType from, DataType to) {
    if (from == Scalar.DATE && to == Scalar.TIMESTAMP) {
      return Dialect.super.cast(midnightInUtc(value), from, to);
    }
    return from == Scalar.STRING && stored(to) == Scalar.VARIANT
        ? "PARSE_JSON(" + value + ")"
        : Dialect.super.cast(value, from, to);
  }

  /** TRY_CAST takes only text. */
  @Override
  public String tryCast(String value, DataType from, DataType to) {
    return Dialect.super.tryCast(cast(value, from, Scalar.STRING), Scalar.STRING, to);
  }

  @Override
  public String dayBefore(String timestamp) {
    return "DATEADD(SECOND, -86400, " + timestamp + ")";
  }

  @Override
  public String matches(String value, String regex) {
    return "REGEXP_LIKE(" + value + ", " + text("(" + regex + ")") + ")";
  }

  @Override
  public String jsonText(String object, String key) {
    return "CAST(GET(" + object + ", " + text(key) + ") AS VARCHAR)";
  }

  @Override
  public String jsonValue(String object, String key, DataType type) {
    return "STRIP_NULL_VALUE(GET(" + object + ", " + text(key) + "))";
  }

  private String midnightInUtc(String date) {
    String midnight = "CAST(" + date + " AS TIMESTAMP_NTZ)";
    return zone.normalized() instanceof ZoneOffset offset
        ? "DATEADD(SECOND, %s, %s)".formatted(-offset.getTotalSeconds(), midnight)
        : "CONVERT_TIMEZONE(%s, 'UTC', %s)".formatted(text(zone.getId()), midnight);
  }

  private static DataType number(DataType type) {
    return type == Scalar.LONG ? WHOLE : type;
  }
}
