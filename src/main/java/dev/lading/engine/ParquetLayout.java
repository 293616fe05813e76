package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.JsonReader;
import dev.lading.format.JsonShape;
import dev.lading.format.RecordReader;
import dev.lading.format.Value;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Parquet, whose files declare their own types. */
record ParquetLayout(Session session, List<Session.Described> fields) implements Layout {
  static ParquetLayout of(Path file, Session session) throws IOException {
    try (ParquetFile parquet = new ParquetFile(file, session)) {
      return new ParquetLayout(
          session, parquet.ask(() -> session.describe("FROM " + parquet.relation())));
    }
  }

  @Override
  public Optional<DataType> declaredType() {
    // Every whole number is a long, as it is in text, so that a wider one changes no table.
    DataType type = new DataType.Struct(columns(DuckTypes::scalar));
    return Optional.of(
        DuckTypes.withLeaves(type, leaf -> leaf.widensTo(Scalar.LONG) ? Scalar.LONG : leaf));
  }

  /** Goes through JSON with every value as text, which keeps each digit. A line is then a row. */
  @Override
  public RecordReader open(Path file) throws IOException {
    List<Column> columns = columns(ParquetLayout::typeToRead);
    String select = select(columns, ParquetValues::asText, Column::name);
    ParquetFile parquet = new ParquetFile(file, session);
    String query =
        "SELECT to_json(\"lading row\")::VARCHAR FROM (SELECT %s FROM %s) AS \"lading row\""
            .formatted(select, relation(List.of(parquet.path())));
    DataType row = new DataType.Struct(columns);
    return new ForwardingReader(new JsonReader(parquet.lines(query), JsonShape.LINES, 0)) {
      @Override
      public Value.Fields fields() {
        return (Value.Fields) ParquetValues.typed(super.fields(), row);
      }
    };
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    List<Column> columns = columns(ParquetLayout::typeToRead);
    String select =
        select(columns, (value, type) -> value, column -> Scan.field(columns.indexOf(column)));
    String query =
        "SELECT %s, %s FROM (%s)".formatted(select, Scan.FILE, withInstants(files, rules));
    return Optional.of(new Scan(query, columns, false, () -> Rows.Audit.FAITHFUL));
  }

  long rows(Path file) throws IOException {
    try (ParquetFile parquet = new ParquetFile(file, session)) {
      return parquet.ask(() -> session.count("SELECT count(*) FROM " + parquet.relation()));
    }
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return Metadata.inferred(Format.PARQUET, "UTF-8", null, false, false, onChange, sourceFile);
  }

  private List<Column> columns(Function<String, DataType> scalars) {
    return fields.stream()
        .map(
            field ->
                new Column(
                    field.name(), withoutNestedArrays(DuckTypes.parse(field.type(), scalars))))
        .toList();
  }

  /** A table has no arrays of arrays, so the inner ones become JSON. */
  private static DataType withoutNestedArrays(DataType type) {
    if (type instanceof DataType.Array array) {
      boolean nested = array.element() instanceof DataType.Array;
      return new DataType.Array(nested ? Scalar.VARIANT : withoutNestedArrays(array.element()));
    }
    if (type instanceof DataType.Struct struct) {
      return new DataType.Struct(
          struct.fields().stream()
              .map(field -> new Column(field.name(), withoutNestedArrays(field.type())))
              .toList());
    }
    return type;
  }

  /** A cast would cut nanoseconds in silence; as text they are checked like any other. */
  private static DataType typeToRead(String name) {
    return name.startsWith("TIMESTAMP") && name.contains("_NS")
        ? Scalar.STRING
        : DuckTypes.scalar(name);
  }

  private static String select(
      List<Column> columns,
      BiFunction<String, DataType, String> then,
      Function<Column, String> name) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            index -> {
              DataType type = columns.get(index).type();
              String value = then.apply(Sql.cast("p" + Scan.field(index), type), type);
              return value + " AS " + Sql.name(name.apply(columns.get(index)));
            })
        .collect(joining(", "));
  }

  /** Places times that have no zone, which a cast would take a tenth of the load for. */
  private String withInstants(List<Path> files, Rules rules) {
    String columns =
        IntStream.range(0, fields.size())
            .mapToObj(
                index -> {
                  String field = "p" + Scan.field(index);
                  return fields.get(index).type().equals("TIMESTAMP")
                      ? "CASE WHEN isfinite(%1$s) THEN %2$s ELSE %1$s::TIMESTAMPTZ END AS %1$s"
                          .formatted(field, rules.instantOf(field))
                      : field;
                })
            .collect(joining(", "));
    return "SELECT %s, %s FROM %s".formatted(columns, Scan.FILE, relation(files));
  }

  private String relation(List<Path> files) {
    return Sql.parquet(files)
        + " AS records("
        + Scan.fields(fields.size()).replace("c", "pc")
        + ")";
  }
}
