package dev.lading.warehouse.bigquery;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FieldList;
import com.google.cloud.bigquery.StandardSQLTypeName;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Our types as BigQuery's, in its SQL and in its API, and back. */
final class Schemas {
  private static final Decimal NUMERIC = new Decimal(38, 9);
  private static final Decimal BIGNUMERIC = new Decimal(76, 38);

  private Schemas() {}

  static DataType stored(DataType type) {
    if (type instanceof Decimal decimal) {
      return decimal.widensTo(NUMERIC) ? NUMERIC : BIGNUMERIC;
    }
    return isJson(type) ? Scalar.VARIANT : nested(type);
  }

  /**
   * Within a struct or an array JSON is text, and a wide decimal has only digits the engine has.
   */
  private static DataType nested(DataType type) {
    if (isJson(type)) {
      return Scalar.STRING;
    }
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          struct.fields().stream()
              .map(field -> new Column(field.name(), nested(field.type())))
              .toList());
    }
    if (type instanceof DataType.Array array) {
      return new DataType.Array(nested(array.element()));
    }
    if (type instanceof Decimal decimal) {
      return decimal.widensTo(NUMERIC)
          ? NUMERIC
          : new Decimal(Decimal.MAX_PRECISION, decimal.scale());
    }
    return type == Scalar.SHORT || type == Scalar.INT ? Scalar.LONG : type;
  }

  /** There are no arrays of arrays. */
  private static boolean isJson(DataType type) {
    return type == Scalar.VARIANT
        || (type instanceof DataType.Array array && array.element() instanceof DataType.Array);
  }

  static String sql(DataType type, Dialect dialect) {
    return type instanceof Decimal ? leaf(type) : nestedSql(type, dialect);
  }

  private static String nestedSql(DataType type, Dialect dialect) {
    if (type instanceof DataType.Struct struct) {
      return struct.fields().stream()
          .map(field -> dialect.quote(field.name()) + " " + nestedSql(field.type(), dialect))
          .collect(joining(", ", "STRUCT<", ">"));
    }
    if (type instanceof DataType.Array array) {
      return "ARRAY<" + nestedSql(array.element(), dialect) + ">";
    }
    return type instanceof Decimal wide && !wide.widensTo(NUMERIC)
        ? "BIGNUMERIC(" + wide.precision() + ", " + wide.scale() + ")"
        : leaf(type);
  }

  private static String leaf(DataType type) {
    if (type instanceof Decimal decimal) {
      return decimal.widensTo(NUMERIC) ? "NUMERIC" : "BIGNUMERIC";
    }
    return switch ((Scalar) type) {
      case STRING, UNDECIDED -> "STRING";
      case SHORT, INT, LONG -> "INT64";
      case DOUBLE -> "FLOAT64";
      case BOOLEAN -> "BOOL";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      case BYTES -> "BYTES";
      case VARIANT -> "JSON";
    };
  }

  static Field field(Column column) {
    DataType type = column.type() instanceof DataType.Array array ? array.element() : column.type();
    Field.Builder field =
        type instanceof DataType.Struct struct
            ? Field.newBuilder(
                column.name(),
                StandardSQLTypeName.STRUCT,
                FieldList.of(struct.fields().stream().map(Schemas::field).toList()))
            : Field.newBuilder(column.name(), StandardSQLTypeName.valueOf(leaf(type)));
    if (type instanceof Decimal wide
        && !wide.widensTo(NUMERIC)
        && wide.precision() <= Decimal.MAX_PRECISION) {
      field.setPrecision((long) wide.precision()).setScale((long) wide.scale());
    }
    return field
        .setMode(
            column.type() instanceof DataType.Array ? Field.Mode.REPEATED : Field.Mode.NULLABLE)
        .build();
  }

  static Column column(Field field) {
    DataType type =
        switch (field.getType().name()) {
          case "RECORD", "STRUCT" ->
              new DataType.Struct(
                  field.getSubFields().stream()
                      .map(Schemas::column)
                      .map(each -> new Column(each.name(), each.type()))
                      .toList());
          case "INTEGER", "INT64" -> Scalar.LONG;
          case "FLOAT", "FLOAT64" -> Scalar.DOUBLE;
          case "BOOLEAN", "BOOL" -> Scalar.BOOLEAN;
          case "NUMERIC" -> decimal(field, NUMERIC);
          case "BIGNUMERIC" -> decimal(field, BIGNUMERIC);
          case "DATE" -> Scalar.DATE;
          case "TIMESTAMP", "DATETIME" -> Scalar.TIMESTAMP;
          case "BYTES" -> Scalar.BYTES;
          case "JSON" -> Scalar.VARIANT;
          default -> Scalar.STRING;
        };
    return new Column(
        field.getName(),
        field.getMode() == Field.Mode.REPEATED ? new DataType.Array(type) : type,
        field.getMode() == Field.Mode.REQUIRED);
  }

  private static Decimal decimal(Field field, Decimal unlimited) {
    return field.getPrecision() == null
        ? unlimited
        : new Decimal(
            field.getPrecision().intValue(), requireNonNullElse(field.getScale(), 0L).intValue());
  }

  static boolean onlyGainsFields(DataType before, DataType after) {
    if (before instanceof DataType.Array one && after instanceof DataType.Array other) {
      return onlyGainsFields(one.element(), other.element());
    }
    if (before instanceof DataType.Struct one && after instanceof DataType.Struct other) {
      return one.fields().stream()
          .allMatch(
              field ->
                  Column.find(other.fields(), field.name())
                      .filter(match -> onlyGainsFields(field.type(), match.type()))
                      .isPresent());
    }
    return before.equals(after);
  }

  /** Adds what a live field lacks, and keeps all that it has, such as its policy tags. */
  static Field withFieldsOf(Field live, Field wanted) {
    if (wanted.getSubFields() == null) {
      return live;
    }
    List<Field> fields = new ArrayList<>(live.getSubFields());
    for (Field field : wanted.getSubFields()) {
      if (fields.stream().noneMatch(each -> each.getName().equalsIgnoreCase(field.getName()))) {
        fields.add(field);
      }
      fields = changed(fields, field.getName(), each -> withFieldsOf(each, field));
    }
    return withFields(live, fields);
  }

  /** The same fields, with a change to the one at a path of {@link TableDesign#FIELD}. */
  static List<Field> changed(List<Field> fields, String path, UnaryOperator<Field> change) {
    String[] steps = path.split(TableDesign.FIELD, 2);
    List<Field> all = new ArrayList<>(fields);
    for (int index = 0; index < all.size(); index++) {
      Field field = all.get(index);
      if (field.getName().equalsIgnoreCase(steps[0])) {
        all.set(
            index,
            steps.length == 1
                ? change.apply(field)
                : withFields(field, changed(partsOf(field), steps[1], change)));
        return all;
      }
    }
    throw LadingException.configuration(
        "The table has no field " + steps[0] + " to describe or protect.");
  }

  static boolean hasPolicyTag(Field field) {
    return (field.getPolicyTags() != null && !field.getPolicyTags().getNames().isEmpty())
        || partsOf(field).stream().anyMatch(Schemas::hasPolicyTag);
  }

  private static List<Field> partsOf(Field field) {
    return requireNonNullElse(field.getSubFields(), List.of());
  }

  private static Field withFields(Field struct, List<Field> fields) {
    return struct.toBuilder().setType(struct.getType(), FieldList.of(fields)).build();
  }
}
