package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Replaced.Cell;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Retraction;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Finds the files of a table that a load must write again. Statistics spare it reading the rest.
 */
record TouchedFiles(Session session, TableReader reader, Table table, Blueprint blueprint) {
  /** Those that may have values in a field. */
  List<FileScanTask> withValuesIn(NestedField field) {
    MetricsConfig config = MetricsConfig.forTable(table);
    return TableReader.files(table, Expressions.alwaysTrue()).stream()
        .filter(task -> !isEmptyIn(task.file(), field, config))
        .toList();
  }

  /** Those with rows from files that the batch takes the place of. */
  List<FileScanTask> loadedFrom(List<String> paths) {
    String column = Column.SOURCE_FILE.name();
    if (paths.isEmpty() || table.schema().findField(column) == null) {
      return List.of();
    }
    return having(
        Expressions.in(column, paths), "lading_t.%s IN (%s)".formatted(column, Sql.texts(paths)));
  }

  /** Those with a row that has the values of one to take out. */
  List<FileScanTask> like(Retraction retraction) {
    return having(
        retraction.row().cells().stream()
            .map(this::equalTo)
            .reduce(Expressions.alwaysTrue(), Expressions::and),
        retraction.isLike("lading_t"));
  }

  private Expression equalTo(Cell cell) {
    NestedField column = table.schema().caseInsensitiveFindField(cell.column().name());
    String value = cell.value();
    if (column == null || value == null) {
      return Expressions.alwaysTrue();
    }
    return switch (column.type().typeId()) {
      case STRING -> Expressions.equal(column.name(), value);
      case INTEGER, LONG -> Expressions.equal(column.name(), new BigDecimal(value).longValue());
      default -> Expressions.alwaysTrue();
    };
  }

  /**
   * Those with rows that a batch's keys or partitions match.
   *
   * @param target in terms of the table's own columns
   */
  List<FileScanTask> matching(Target target, String batch) {
    WriteStrategy strategy = target.strategy();
    boolean byPartition = strategy.type() == WriteStrategy.Type.OVERWRITE_BY_PARTITION;
    List<String> names = byPartition ? target.design().sink().partition() : strategy.key();
    String same =
        names.stream()
            .map(Sql::name)
            .map(
                name ->
                    "lading_t."
                        + name
                        + (byPartition ? " IS NOT DISTINCT FROM lading_s." : " = lading_s.")
                        + name)
            .collect(joining(" AND "));
    String isOpen =
        strategy.type() == WriteStrategy.Type.SCD2
            ? " AND lading_t." + Sql.name(Objects.requireNonNull(strategy.endTs())) + " IS NULL"
            : "";
    return having(
        names.stream()
            .map(name -> range(name, batch, byPartition))
            .reduce(Expressions.alwaysTrue(), Expressions::and),
        "EXISTS (FROM %s AS lading_s WHERE %s)%s".formatted(batch, same, isOpen));
  }

  private List<FileScanTask> having(Expression mayHave, String condition) {
    List<FileScanTask> files = TableReader.files(table, mayHave);
    String rows =
        Conversion.query(
            reader.withFiles(blueprint.before(), files),
            blueprint.before().asStruct(),
            blueprint.schema().asStruct(),
            TableReader.FILE);
    return session.query(
        "SELECT DISTINCT %s FROM (%s) AS lading_t WHERE %s ORDER BY 1"
            .formatted(TableReader.FILE, rows, condition),
        row -> files.get(row.getInt(1)));
  }

  /** A filter that the batch's values of a column all meet. */
  private Expression range(String name, String batch, boolean nullsMatch) {
    NestedField column = Partitions.column(blueprint.schema(), name);
    if (table.schema().findField(column.fieldId()) == null) {
      return Expressions.alwaysTrue();
    }
    String value =
        switch (column.type().typeId()) {
          case INTEGER, LONG, STRING -> "%s";
          case DATE -> "%s - DATE '1970-01-01'";
          case TIMESTAMP -> "epoch_us(%s)";
          default -> "";
        };
    if (value.isEmpty()) {
      return Expressions.alwaysTrue();
    }
    String query =
        "SELECT min(v), max(v), count(v) < count(*) FROM (SELECT %s AS v FROM %s)"
            .formatted(value.formatted(Sql.name(column.name())), batch);
    return session
        .query(
            query,
            row ->
                Expressions.or(
                    row.getObject(1) == null
                        ? Expressions.alwaysFalse()
                        : Expressions.and(
                            Expressions.greaterThanOrEqual(column.name(), row.getObject(1)),
                            Expressions.lessThanOrEqual(column.name(), row.getObject(2))),
                    nullsMatch && row.getBoolean(3)
                        ? Expressions.isNull(column.name())
                        : Expressions.alwaysFalse()))
        .get(0);
  }

  private boolean isEmptyIn(DataFile file, NestedField field, MetricsConfig config) {
    if (field.type().isNestedType()) {
      return field.type().asNestedType().fields().stream()
          .allMatch(child -> isAbsentFrom(file, child, config));
    }
    Long nulls =
        Objects.requireNonNullElse(file.nullValueCounts(), Map.<Integer, Long>of())
            .get(field.fieldId());
    Long values =
        Objects.requireNonNullElse(file.valueCounts(), Map.<Integer, Long>of())
            .get(field.fieldId());
    return (nulls != null && nulls.equals(values)) || isAbsentFrom(file, field, config);
  }

  /** A writer gives the size of each column that it has, unless the table tells it not to. */
  private boolean isAbsentFrom(DataFile file, NestedField field, MetricsConfig config) {
    Map<Integer, Long> sizes = file.columnSizes();
    return field.type().isPrimitiveType()
        && sizes != null
        && !sizes.isEmpty()
        && !sizes.containsKey(field.fieldId())
        && !(config.columnMode(table.schema().findColumnName(field.fieldId()))
            instanceof MetricsModes.None);
  }
}
