package dev.lading.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.engine.Sql;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.sql.Dialect;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's SQL.
 *
 * @param keepsCase whether a plain name keeps its capitals, and so needs quotes in every query
 * @param zone in which a date becomes an instant
 */
record PostgresDialect(boolean keepsCase, ZoneId zone) implements Dialect {
  private static final int LONGEST_NAME_BYTES = 63;
  private static final Pattern NUMERIC = Pattern.compile("numeric\\((\\d+),(\\d+)\\)");

  /** Stands for a numeric with no limits, which holds any decimal. */
  private static final Decimal UNLIMITED = new Decimal(1000, 500);

  /** The nearest of our types to one that {@code format_type} prints. */
  static DataType parse(String type) {
    Matcher numeric = NUMERIC.matcher(type);
    if (numeric.matches()) {
      return new Decimal(Integer.parseInt(numeric.group(1)), Integer.parseInt(numeric.group(2)));
    }
    return switch (type) {
      case "numeric" -> UNLIMITED;
      case "smallint" -> Scalar.SHORT;
      case "integer" -> Scalar.INT;
      case "bigint" -> Scalar.LONG;
      case "real", "double precision" -> Scalar.DOUBLE;
      case "boolean" -> Scalar.BOOLEAN;
      case "date" -> Scalar.DATE;
      case "bytea" -> Scalar.BYTES;
      case "json", "jsonb" -> Scalar.VARIANT;
      default -> type.startsWith("timestamp") ? Scalar.TIMESTAMP : Scalar.STRING;
    };
  }

  @Override
  public String quote(String name) {
    return Sql.name(name);
  }

  /** This form means the same whatever {@code standard_conforming_strings} says. */
  @Override
  public String text(String text) {
    return text.contains("\\") ? "E" + Sql.text(text.replace("\\", "\\\\")) : Sql.text(text);
  }

  @Override
  public String type(DataType type) {
    if (type instanceof Decimal decimal) {
      return "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch ((Scalar) stored(type)) {
      case STRING, UNDECIDED -> "text";
      case SHORT -> "smallint";
      case INT -> "integer";
      case LONG -> "bigint";
      case DOUBLE -> "double precision";
      case BOOLEAN -> "boolean";
      case DATE -> "date";
      case TIMESTAMP -> "timestamptz";
      case BYTES -> "bytea";
      case VARIANT -> "jsonb";
    };
  }

  /** The server would cut a long name short without a word, and two might become one. */
  @Override
  public String spelling(String name) {
    String folded = !keepsCase && name.matches("\\w+") ? name.toLowerCase(Locale.ROOT) : name;
    if (folded.getBytes(UTF_8).length <= LONGEST_NAME_BYTES) {
      return folded;
    }
    String mark = "_%08x".formatted(folded.hashCode());
    String start = folded;
    while ((start + mark).getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start + mark;
  }

  @Override
  public DataType stored(DataType type) {
    return type instanceof DataType.Struct || type instanceof DataType.Array
        ? Scalar.VARIANT
        : type;
  }

  @Override
  public boolean alters(DataType before, DataType after) {
    return true;
  }

  @Override
  public String alterType(TableName table, String column, DataType before, DataType after) {
    return Dialect.super.alterType(table, column, before, after)
        + " USING "
        + cast(quote(column), before, after);
  }

  @Override
  public String cast(String value, DataType from, DataType to) {
    if (from != Scalar.DATE || to != Scalar.TIMESTAMP) {
      return Dialect.super.cast(value, from, to);
    }
    // As a zone's name, an offset would have the other sign.
    String place =
        zone.normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
            : text(zone.getId());
    return "(CAST(" + value + " AS timestamp) AT TIME ZONE " + place + ")";
  }

  /** There is no such cast, so a value that does not fit fails the load with the server's words. */
  @Override
  public String tryCast(String value, DataType from, DataType to) {
    return cast(value, from, to);
  }

  /**
   * The server cannot hash a join on IS NOT DISTINCT FROM. It can on arrays, whose NULLs are equal
   * but whose types must be one. A decimal's limits are left out, so that the cast rounds nothing.
   */
  @Override
  public String same(String one, String other, DataType type) {
    return "ARRAY[CAST(%1$s AS %3$s)] = ARRAY[CAST(%2$s AS %3$s)]"
        .formatted(one, other, type instanceof Decimal ? "numeric" : type(type));
  }

  @Override
  public String matches(String value, String regex) {
    return value + " ~ " + text("^(?:" + regex + ")$");
  }

  @Override
  public Optional<String> rowIdentity() {
    return Optional.of("t.tableoid, t.ctid");
  }
}
