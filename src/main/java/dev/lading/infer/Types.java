package dev.lading.infer;

import dev.lading.error.LadingException;
import dev.lading.project.Attribute;
import dev.lading.project.TypeDefinition;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that YAML has for types. */
public final class Types {
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d\\d?), ?(\\d\\d?)\\)");

  private static final Pattern DIGITS = Pattern.compile("\\s*(\\d\\d?)\\s*,\\s*(\\d\\d?)\\s*");
  private static final Pattern DDL = Pattern.compile("(?i)(?:decimal|numeric|number) ?\\((.*)\\)");

  private Types() {}

  public static boolean isFractional(DataType type) {
    return type instanceof Decimal || type == Scalar.DOUBLE;
  }

  /** The columns that attributes are stored in. */
  public static List<Column> columns(List<Attribute> attributes) {
    return attributes.stream()
        .filter(attribute -> !attribute.ignore())
        .map(attribute -> new Column(attribute.column(), of(attribute), isNeverNull(attribute)))
        .toList();
  }

  public static DataType of(Attribute attribute) {
    return attribute.array() ? new DataType.Array(element(attribute)) : element(attribute);
  }

  /** The attribute's type, or that of its elements if it is an array. */
  public static DataType element(Attribute attribute) {
    TypeDefinition custom = attribute.definition();
    if (custom != null && custom.primitiveType().equals("decimal")) {
      return decimal(custom);
    }
    return switch (custom == null ? attribute.type() : custom.primitiveType()) {
      case "struct" -> new DataType.Struct(columns(attribute.attributes()));
      case "string" -> Scalar.STRING;
      case "short", "byte" -> Scalar.SHORT;
      case "int", "integer" -> Scalar.INT;
      case "long" -> Scalar.LONG;
      case "double" -> Scalar.DOUBLE;
      case "decimal" -> new Decimal(Decimal.MAX_PRECISION, 9);
      case "boolean" -> Scalar.BOOLEAN;
      case "date" -> Scalar.DATE;
      case "timestamp" -> Scalar.TIMESTAMP;
      case "bytes" -> Scalar.BYTES;
      case "variant" -> Scalar.VARIANT;
      case "undecided" -> Scalar.UNDECIDED;
      default ->
          TypeDefinition.builtIn(attribute.type()).isPresent()
              ? Scalar.TIMESTAMP
              : decimal(attribute);
    };
  }

  /** Whether a person chose the decimal's scale, so that longer fractions are rounded to it. */
  public static boolean rounds(Attribute attribute) {
    return attribute.type().equals("decimal");
  }

  /** Whether the type is one that only a person writes, which evolution leaves as it is. */
  public static boolean isChosen(Attribute attribute) {
    String name = attribute.type();
    return attribute.definition() != null
        || rounds(attribute)
        || name.equals("byte")
        || (element(attribute) == Scalar.TIMESTAMP
            && !List.of("timestamp", "iso_date_time").contains(name));
  }

  /** The SQL of a {@code script} or a {@code privacy} key, without the prefix that marks it. */
  public static Optional<String> markedSql(@Nullable String text) {
    boolean marked = text != null && text.regionMatches(true, 0, "SQL:", 0, 4);
    return Optional.ofNullable(text).filter(unused -> marked).map(sql -> sql.substring(4));
  }

  /** {@code required} speaks of the file, so an expression may still give NULL. */
  private static boolean isNeverNull(Attribute attribute) {
    return attribute.required()
        && attribute.script() == null
        && markedSql(attribute.privacy()).isEmpty();
  }

  /** The attribute with another type, and all else as it was. */
  public static Attribute retype(Attribute attribute, DataType type) {
    if (type instanceof DataType.Array array) {
      return retype(attribute, array.element()).withArray(true);
    }
    if (type instanceof DataType.Struct struct) {
      return attribute
          .withType("struct")
          .withAttributes(
              struct.fields().stream()
                  .map(field -> retype(Attribute.of(field.name(), "undecided"), field.type()))
                  .toList());
    }
    return attribute.withType(type.toString());
  }

  private static Decimal decimal(Attribute attribute) {
    return sized(DECIMAL.matcher(attribute.type()))
        .orElseThrow(
            () ->
                LadingException.configuration(
                    "Attribute %s has the unknown type %s. Use string, long, decimal(18,2), double, boolean, date, timestamp or variant, or declare it in types/types.sl.yml."
                        .formatted(attribute.name(), attribute.type())));
  }

  /** The digits that the type's zone gives, else those that its ddlMapping agrees on. */
  private static Decimal decimal(TypeDefinition custom) {
    if (custom.zone() != null) {
      return sized(DIGITS.matcher(custom.zone()))
          .orElseThrow(
              () ->
                  LadingException.configuration(
                      "The zone of the type %s must be a precision up to 38 and a scale, such as 18,2."
                          .formatted(custom.name())));
    }
    List<Decimal> mapped =
        custom.ddlMapping().values().stream()
            .map(DDL::matcher)
            .filter(Matcher::matches)
            .flatMap(ddl -> sized(DIGITS.matcher(ddl.group(1))).stream())
            .distinct()
            .toList();
    return mapped.size() == 1 ? mapped.get(0) : new Decimal(Decimal.MAX_PRECISION, 9);
  }

  private static Optional<Decimal> sized(Matcher digits) {
    if (!digits.matches()) {
      return Optional.empty();
    }
    int precision = Integer.parseInt(digits.group(1));
    int scale = Integer.parseInt(digits.group(2));
    boolean exists = precision > 0 && precision <= Decimal.MAX_PRECISION && scale <= precision;
    return exists ? Optional.of(new Decimal(precision, scale)) : Optional.empty();
  }
}
