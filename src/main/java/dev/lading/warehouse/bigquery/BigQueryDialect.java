package dev.lading.warehouse.bigquery;

import static java.util.stream.Collectors.joining;

import dev.lading.project.Sink;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Dialect;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * GoogleSQL.
 *
 * @param zone in which a date becomes an instant
 */
record BigQueryDialect(String project, ZoneId zone) implements Dialect {
  private static final int LONGEST_COLUMN = 300;
  private static final int MOST_CLUSTERING_COLUMNS = 4;
  private static final Pattern FORBIDDEN = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_ &%=+:'<>#|-]");
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?i)_(TABLE_|FILE_|PARTITION|ROW_TIMESTAMP|_ROOT__|COLIDENTIFIER|CHANGE_(TYPE|TIMESTAMP|SEQUENCE_NUMBER))");

  @Override
  public String quote(String name) {
    return escaped(name, '`');
  }

  @Override
  public String text(String text) {
    return escaped(text, '\'');
  }

  @Override
  public String type(DataType type) {
    return Schemas.sql(type, this);
  }

  /** For columns only. The mark keeps two names apart that differ only in what is taken out. */
  @Override
  public String spelling(String name) {
    String allowed =
        (RESERVED.matcher(name).lookingAt() ? "c" : "") + FORBIDDEN.matcher(name).replaceAll("_");
    if (allowed.equals(name) && name.length() <= LONGEST_COLUMN) {
      return name;
    }
    String mark = "_%08x".formatted(name.hashCode());
    return allowed.substring(0, Math.min(allowed.length(), LONGEST_COLUMN - mark.length())) + mark;
  }

  @Override
  public String schema(String schema) {
    return quote(project) + "." + quote(schema);
  }

  @Override
  public String table(TableName table) {
    return schema(table.schema()) + "." + quote(table.table());
  }

  @Override
  public DataType stored(DataType type) {
    return Schemas.stored(type);
  }

  /** A load job cannot fill a JSON column from Parquet. */
  @Override
  public DataType uploaded(DataType stored) {
    return stored == Scalar.VARIANT ? Scalar.STRING : stored;
  }

  @Override
  public boolean alters(DataType before, DataType after) {
    return Schemas.onlyGainsFields(before, after)
        || (after instanceof DataType.Decimal && before.widensTo(after));
  }

  /** In one statement, since a table takes five changes in ten seconds. */
  @Override
  public List<String> addColumns(TableName table, List<Column> columns) {
    return together(table, Dialect.super.addColumns(table, columns));
  }

  @Override
  public List<String> dropColumns(TableName table, List<String> columns) {
    return together(table, Dialect.super.dropColumns(table, columns));
  }

  @Override
  public boolean canDrop(Target target, String column) {
    return target.design().rls().isEmpty() && !isInLayout(target, column);
  }

  /** A table has one partition column, a date or a timestamp. Any other serves for clustering. */
  @Override
  public String createTable(TableName table, List<Column> columns, TableDesign design) {
    Sink sink = design.sink();
    List<Column> defined =
        columns.stream()
            .map(
                each ->
                    each.type() instanceof DataType.Array
                        ? new Column(each.name(), each.type())
                        : each)
            .toList();
    StringBuilder sql = new StringBuilder(Dialect.super.createTable(table, defined, design));
    Optional<Column> partition = partition(columns, design);
    partition.ifPresent(
        by -> sql.append(" PARTITION BY ").append(partitionOf(quote(by.name()), by.type())));
    List<Column> clustering =
        named(columns, design.layout().stream())
            .filter(
                column ->
                    !partition.equals(Optional.of(column))
                        || sink.clustering().contains(column.name()))
            .distinct()
            .limit(MOST_CLUSTERING_COLUMNS)
            .toList();
    if (!clustering.isEmpty()) {
      sql.append(" CLUSTER BY ").append(list(clustering));
    }
    List<String> options = new ArrayList<>();
    if (sink.days() != null) {
      options.add("partition_expiration_days = " + sink.days());
    }
    if (Boolean.TRUE.equals(sink.requirePartitionFilter())) {
      options.add("require_partition_filter = TRUE");
    }
    if (partition.isPresent() && !options.isEmpty()) {
      sql.append(" OPTIONS (").append(String.join(", ", options)).append(')');
    }
    return sql.toString();
  }

  /** CAST takes the fields of a struct by position, and no array to another type. */
  @Override
  public String cast(String value, DataType from, DataType to) {
    if (from instanceof DataType.Struct before && to instanceof DataType.Struct after) {
      String fields =
          after.fields().stream()
              .map(
                  field ->
                      Column.find(before.fields(), field.name())
                              .map(
                                  old ->
                                      cast(
                                          value + "." + quote(old.name()),
                                          old.type(),
                                          field.type()))
                              .orElse("CAST(NULL AS " + plainType(field.type()) + ")")
                          + " AS "
                          + quote(field.name()))
              .collect(joining(", "));
      return "IF(%s IS NULL, NULL, STRUCT(%s))".formatted(value, fields);
    }
    if (from instanceof DataType.Array before && to instanceof DataType.Array after) {
      return each(value, after, item -> cast(item, before.element(), after.element()));
    }
    if (from == Scalar.DATE && to == Scalar.TIMESTAMP) {
      return "TIMESTAMP(%s, %s)"
          .formatted(value, text(zone.normalized().getId().replaceFirst("^Z$", "UTC")));
    }
    return from == Scalar.STRING && to == Scalar.VARIANT
        ? "PARSE_JSON(" + value + ")"
        : "CAST(" + value + " AS " + plainType(to) + ")";
  }

  @Override
  public String tryCast(String value, DataType from, DataType to) {
    return "SAFE_CAST(" + value + " AS " + plainType(to) + ")";
  }

  /** A NULL array is stored as an empty one. */
  @Override
  public String isMissing(String value, DataType type) {
    return type instanceof DataType.Array
        ? "COALESCE(ARRAY_LENGTH(" + value + "), 0) = 0"
        : value + " IS NULL";
  }

  @Override
  public String dayBefore(String timestamp) {
    return "TIMESTAMP_SUB(" + timestamp + ", INTERVAL 24 HOUR)";
  }

  @Override
  public String matches(String value, String regex) {
    return "REGEXP_CONTAINS(" + value + ", " + text("^(?:" + regex + ")$") + ")";
  }

  @Override
  public String jsonText(String object, String key) {
    return "JSON_VALUE(" + object + ", " + text("$." + key) + ")";
  }

  @Override
  public String jsonValue(String object, String key, DataType type) {
    String value = parsed(object, "$." + key, type);
    return type == Scalar.VARIANT ? cast(value, Scalar.STRING, type) : value;
  }

  @Override
  public String partitionOf(String value, DataType type) {
    return type == Scalar.TIMESTAMP ? "DATE(" + value + ")" : value;
  }

  @Override
  public String everyRow(String alias, List<Column> columns, TableDesign design) {
    return partition(columns, design)
        .filter(column -> Boolean.TRUE.equals(design.sink().requirePartitionFilter()))
        .map(
            column ->
                "(%1$s.%2$s IS NULL OR %1$s.%2$s >= '0001-01-01')"
                    .formatted(alias, quote(column.name())))
        .orElse("TRUE");
  }

  /** What JSON text has at a path. A variant stays text, as it does within a struct or an array. */
  private String parsed(String json, String path, DataType type) {
    String place = "(" + json + ", " + text(path) + ")";
    if (type instanceof DataType.Struct struct) {
      String fields =
          struct.fields().stream()
              .map(
                  field ->
                      parsed(json, path + "." + field.name(), field.type())
                          + " AS "
                          + quote(field.name()))
              .collect(joining(", "));
      return "IF(JSON_QUERY%s IS NULL, NULL, STRUCT(%s))".formatted(place, fields);
    }
    if (type instanceof DataType.Array array) {
      return each("JSON_QUERY_ARRAY" + place, array, item -> parsed(item, "$", array.element()));
    }
    return type == Scalar.VARIANT
        ? "JSON_QUERY" + place
        : cast("JSON_VALUE" + place, Scalar.STRING, type);
  }

  /** An array of some type, with a value for each item of another. */
  private static String each(String items, DataType.Array type, UnaryOperator<String> value) {
    // An array within it has a shorter type, and so another name for its items.
    String item = "item" + type.toString().length();
    return "ARRAY(SELECT %1$s FROM UNNEST(%2$s) AS %3$s WITH OFFSET AS %3$s_at ORDER BY %3$s_at)"
        .formatted(value.apply(item), items, item);
  }

  private List<String> together(TableName table, List<String> alterations) {
    String start = "ALTER TABLE " + table(table) + " ";
    return alterations.isEmpty()
        ? alterations
        : List.of(
            alterations.stream()
                .map(each -> each.substring(start.length()))
                .collect(joining(", ", start, "")));
  }

  /** An expression's type has no parameters. */
  private String plainType(DataType type) {
    return type(type).replaceAll("BIGNUMERIC\\(\\d+, \\d+\\)", "BIGNUMERIC");
  }

  private static Optional<Column> partition(List<Column> columns, TableDesign design) {
    return named(columns, design.sink().partition().stream())
        .filter(column -> column.type() == Scalar.DATE || column.type() == Scalar.TIMESTAMP)
        .findFirst();
  }

  private static Stream<Column> named(List<Column> columns, Stream<String> names) {
    return names.flatMap(name -> Column.find(columns, name).stream());
  }

  private static String escaped(String text, char quote) {
    StringBuilder quoted = new StringBuilder().append(quote);
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      if (next < ' ') {
        quoted.append("\\u%04x".formatted((int) next));
      } else {
        quoted.append(next == quote || next == '\\' ? "\\" : "").append(next);
      }
    }
    return quoted.append(quote).toString();
  }
}
