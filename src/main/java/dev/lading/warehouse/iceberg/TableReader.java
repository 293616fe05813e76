package dev.lading.warehouse.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.storage.Storage;
import dev.lading.warehouse.Census;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Spells a table's rows as a DuckDB query on its Parquet files, whose columns it finds by id. */
final class TableReader {
  /** A column that {@link #withFiles} adds: the number of each row's file in the list. */
  static final String FILE = Sql.ownColumn("file");

  /** Another, which tells each row from all the others. */
  static final String NUMBER = Sql.ownColumn("stored");

  private static final String PATH = Sql.ownColumn("path");

  private static final String POSITION = "file_row_number";

  private final Session session;
  private final Storage storage;
  private final Scratch scratch;
  private final Map<String, Path> copies = new ConcurrentHashMap<>();

  /** What files must have in common to be read as one. */
  private record Shape(Map<Integer, String> names, List<String> types, String condition) {
    boolean hidesPositions() {
      return names.values().stream().anyMatch(POSITION::equalsIgnoreCase);
    }
  }

  TableReader(Session session, Storage storage, Scratch scratch) {
    this.session = session;
    this.storage = storage;
    this.scratch = scratch;
  }

  /** The files that may have rows that meet a filter. */
  static List<FileScanTask> files(Table table, Expression filter) {
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().filter(filter).includeColumnStats().planFiles()) {
      List<FileScanTask> files = new ArrayList<>();
      tasks.forEach(files::add);
      return files;
    } catch (IOException e) {
      throw LadingException.failure("Cannot read the manifests of " + table.name(), e);
    }
  }

  /** DuckDB takes a path for a glob. */
  static String literal(List<Path> files) {
    return files.stream()
        .map(file -> Sql.text(file.toString().replaceAll("[\\[*?]", "[$0]")))
        .collect(joining(", ", "[", "]"));
  }

  String rows(Schema schema, List<FileScanTask> files) {
    return "SELECT * EXCLUDE (%s, %s) FROM (%s)".formatted(FILE, NUMBER, withFiles(schema, files));
  }

  String withFiles(Schema schema, List<FileScanTask> files) {
    if (files.isEmpty()) {
      return "SELECT %s, 0 AS %s, 0::BIGINT AS %s WHERE false"
          .formatted(columns(schema, Map.of()), FILE, NUMBER);
    }
    List<Path> paths = Workers.map(files, task -> fetch(task.file()));
    Map<Path, Shape> shapes = shapes(paths);
    Map<Shape, List<Integer>> groups = new LinkedHashMap<>();
    for (int index = 0; index < files.size(); index++) {
      FileScanTask task = files.get(index);
      Shape shape = shapes.get(paths.get(index));
      if (shape == null) {
        throw unreadable(task.file(), "has no field ids");
      }
      groups
          .computeIfAbsent(
              new Shape(shape.names(), shape.types(), notDeleted(task, shape)),
              unused -> new ArrayList<>())
          .add(index);
    }
    List<String> selects = new ArrayList<>();
    long rows = 0;
    for (Map.Entry<Shape, List<Integer>> group : groups.entrySet()) {
      List<Long> firstRows = new ArrayList<>();
      for (int file : group.getValue()) {
        firstRows.add(rows);
        rows += files.get(file).file().recordCount();
      }
      selects.add(select(schema, group.getKey(), group.getValue(), firstRows, paths));
    }
    return String.join(" UNION ALL ", selects);
  }

  long count(Schema schema, List<FileScanTask> files) {
    List<FileScanTask> thinned = files.stream().filter(task -> !task.deletes().isEmpty()).toList();
    return files.stream()
            .filter(task -> task.deletes().isEmpty())
            .mapToLong(task -> task.file().recordCount())
            .sum()
        + session.count("SELECT count(*) FROM (" + rows(schema, thinned) + ")");
  }

  /** Takes the NULLs from the files' statistics, so that it need not download them. */
  Census census(Table table) {
    List<FileScanTask> files = files(table, Expressions.alwaysTrue());
    NestedField source = table.schema().findField(Column.SOURCE_FILE.name());
    long nameless =
        files.stream()
            .map(task -> task.file().nullValueCounts())
            .filter(nulls -> nulls != null && source != null)
            .mapToLong(nulls -> nulls.getOrDefault(requireNonNull(source).fieldId(), 0L))
            .sum();
    return new Census(count(table.schema(), files), nameless);
  }

  private static String select(
      Schema schema, Shape shape, List<Integer> numbers, List<Long> firstRows, List<Path> all) {
    List<Path> paths = numbers.stream().map(all::get).toList();
    String file = "list_position([" + Sql.texts(paths) + "], " + PATH + ")";
    // Counting the rows takes a single thread.
    String row =
        shape.hidesPositions()
            ? firstRows.get(0) + " + row_number() OVER () - 1"
            : "%s[%s] + %s".formatted(firstRows, file, POSITION);
    return """
        SELECT %s, %s[%s] AS %s, %s AS %s
        FROM read_parquet(%s, hive_partitioning = false, filename = '%s') AS stored
        WHERE %s"""
        .formatted(
            columns(schema, shape.names()),
            numbers,
            file,
            FILE,
            row,
            NUMBER,
            literal(paths),
            PATH,
            shape.condition());
  }

  private static String columns(Schema schema, Map<Integer, String> names) {
    return schema.columns().stream()
        .map(column -> field("stored", column, names, 0) + " AS " + Sql.name(column.name()))
        .collect(joining(", "));
  }

  private static String field(
      String parent, NestedField field, Map<Integer, String> names, int depth) {
    String name = names.get(field.fieldId());
    if (name == null) {
      Object initial = field.initialDefaultLiteral();
      if (initial != null && !names.isEmpty()) {
        throw LadingException.configuration(
            "Lading cannot read column " + field.name() + ", which has an initial default.");
      }
      return Conversion.cast("NULL", field.type());
    }
    String value = depth == 0 ? parent + "." + Sql.name(name) : Conversion.part(parent, name);
    return value(value, field.type(), names, depth + 1);
  }

  private static String value(String value, Type type, Map<Integer, String> names, int depth) {
    String item = "lading_item_" + depth;
    return switch (type.typeId()) {
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(each -> Sql.name(each.name()) + " := " + field(value, each, names, depth))
              .collect(
                  joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END"));
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(
                  value, item, value(item, type.asListType().elementType(), names, depth + 1));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: {key: %s, value: %s}))"
              .formatted(
                  value,
                  item,
                  value(item + ".key", type.asMapType().keyType(), names, depth + 1),
                  value(item + ".value", type.asMapType().valueType(), names, depth + 1));
      default -> Conversion.cast(value, type);
    };
  }

  private Map<Path, Shape> shapes(List<Path> files) {
    Map<Path, Shape> shapes = new HashMap<>();
    session.query(
        """
        SELECT file_name, field_id, name, concat_ws(' ', field_id, type, converted_type, precision)
        FROM parquet_schema(%s) WHERE field_id IS NOT NULL"""
            .formatted(literal(files)),
        row -> {
          Shape shape =
              shapes.computeIfAbsent(
                  Path.of(row.getString(1)),
                  file -> new Shape(new HashMap<>(), new ArrayList<>(), ""));
          shape.names().put(row.getInt(2), row.getString(3));
          return shape.types().add(row.getString(4));
        });
    return shapes;
  }

  /** Other engines delete rows by listing their positions in a file of its own. */
  private String notDeleted(FileScanTask task, Shape shape) {
    if (task.deletes().isEmpty()) {
      return "true";
    }
    if (shape.hidesPositions()) {
      throw unreadable(task.file(), "has both deleted rows and a column file_row_number");
    }
    return "file_row_number NOT IN (SELECT pos FROM read_parquet(%s, hive_partitioning = false) WHERE file_path = %s)"
        .formatted(
            literal(task.deletes().stream().map(this::fetch).toList()),
            Sql.text(task.file().location()));
  }

  private Path fetch(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET || file.content() == FileContent.EQUALITY_DELETES) {
      throw unreadable(file, "is neither Parquet data nor Parquet position deletes");
    }
    return copies.computeIfAbsent(
        file.location(),
        location -> storage.fetch(StorageFileIO.require(storage, location), scratch.folder()));
  }

  private static LadingException unreadable(ContentFile<?> file, String reason) {
    return LadingException.configuration(
        "Lading cannot read %s, which %s. Have another engine compact the table first."
            .formatted(file.location(), reason));
  }
}
