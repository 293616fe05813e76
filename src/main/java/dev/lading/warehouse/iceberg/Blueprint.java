package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.toSet;

import dev.lading.error.LadingException;
import dev.lading.warehouse.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table as it will be after a load. Files carry field ids, so these are settled before the first
 * is written, though the table changes only with the commit.
 */
final class Blueprint {
  private final Target target;
  private final Evolution.Aim aim;
  private final Evolution evolution;
  private final Schema before;
  private final Schema schema;
  private final PartitionSpec spec;
  private final Map<String, String> properties;

  /** For a table as it stands, or for null if it is still to be made. */
  Blueprint(Target target, Evolution.Aim aim, @Nullable Table table) {
    this.aim = aim;
    this.target = target;
    this.before = table == null ? IcebergTypes.schema(target.tableColumns()) : table.schema();
    this.evolution =
        new Evolution(
            target.table(),
            before,
            table == null ? Set.of() : anchored(table),
            target.tableColumns(),
            aim);
    this.properties = declaredProperties(target);
    if (table == null) {
      properties.putAll(Lake.withDefaults(properties));
      this.schema = before;
      this.spec = Partitions.specFor(schema, target.design().sink().partition());
    } else {
      Transaction trial = Commits.trial(table);
      reshape(trial);
      this.schema = trial.table().schema();
      this.spec = trial.table().spec();
      table.properties().forEach(properties::putIfAbsent);
    }
    requireTimeForRetention();
    requireNumber(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES);
    requireNumber(TableProperties.MAX_SNAPSHOT_AGE_MS);
  }

  /** Starlake's own sink options, such as a CSV delimiter, have no dot in their names. */
  static Map<String, String> declaredProperties(Target target) {
    Map<String, String> declared = new HashMap<>(target.design().sink().options());
    declared.keySet().removeIf(key -> !key.contains(".") || key.startsWith("lading."));
    if (target.design().comment() != null) {
      declared.put("comment", target.design().comment());
    }
    return declared;
  }

  /** For the table in a later state. */
  Blueprint redrawnFor(Table table) {
    return new Blueprint(target, aim, table);
  }

  Schema before() {
    return before;
  }

  Schema schema() {
    return schema;
  }

  PartitionSpec spec() {
    return spec;
  }

  Map<String, String> properties() {
    return properties;
  }

  Evolution evolution() {
    return evolution;
  }

  /** Whether files written for the other one are right for this one too. */
  boolean isLaidOutAs(Blueprint other) {
    return IcebergTypes.fieldIds(schema.asStruct())
            .equals(IcebergTypes.fieldIds(other.schema.asStruct()))
        && IcebergTypes.sql(schema.asStruct()).equals(IcebergTypes.sql(other.schema.asStruct()))
        && spec.equals(other.spec);
  }

  /** Makes the changes to the table that this was drawn for. */
  void reshape(Transaction transaction) {
    if (!evolution.changes().isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      evolution.changes().forEach(change -> change.accept(update));
      update.commit();
    }
    comment(transaction);
    repartition(transaction);
  }

  private void comment(Transaction transaction) {
    Schema now = transaction.table().schema();
    Map<String, String> changed = new HashMap<>();
    target
        .design()
        .columnComments()
        .forEach(
            (name, comment) -> {
              NestedField column = now.caseInsensitiveFindField(name);
              if (column != null && !comment.equals(column.doc())) {
                changed.put(now.findColumnName(column.fieldId()), comment);
              }
            });
    if (!changed.isEmpty()) {
      UpdateSchema update = transaction.updateSchema();
      changed.forEach(update::updateColumnDoc);
      update.commit();
    }
  }

  /** A table keeps its own partitioning unless the YAML names other columns. */
  private void repartition(Transaction transaction) {
    List<String> columns = target.design().sink().partition();
    List<PartitionField> live = transaction.table().spec().fields();
    PartitionSpec wanted = Partitions.specFor(transaction.table().schema(), columns);
    List<PartitionField> gone = without(live, wanted.fields());
    List<PartitionField> added = without(wanted.fields(), live);
    if (columns.isEmpty() || (gone.isEmpty() && added.isEmpty())) {
      return;
    }
    UpdatePartitionSpec update = transaction.updateSpec();
    gone.forEach(field -> update.removeField(field.name()));
    for (PartitionField field : added) {
      String column = wanted.schema().findColumnName(field.sourceId());
      update.addField(field.name(), Expressions.transform(column, field.transform()));
    }
    update.commit();
  }

  private void requireTimeForRetention() {
    Integer days = target.design().sink().days();
    if (days != null && (days < 1 || new Partitions(schema, spec).timeColumn().isEmpty())) {
      throw LadingException.configuration(
          "sink.days must be 1 or more, and needs a date or a timestamp in sink.partition.");
    }
  }

  private void requireNumber(String property) {
    if (!properties.getOrDefault(property, "0").matches("\\d{1,18}")) {
      throw LadingException.configuration(
          "The table's property %s must be digits alone, with no unit. Set it in sink.options."
              .formatted(property));
    }
  }

  private static List<PartitionField> without(List<PartitionField> all, List<PartitionField> some) {
    return all.stream()
        .filter(field -> !field.transform().isVoid())
        .filter(field -> some.stream().noneMatch(other -> other.sourceId() == field.sourceId()))
        .toList();
  }

  private static Set<Integer> anchored(Table table) {
    return Stream.of(
            table.specs().values().stream()
                .flatMap(spec -> spec.fields().stream().map(PartitionField::sourceId)),
            table.sortOrder().fields().stream().map(SortField::sourceId),
            table.schema().identifierFieldIds().stream())
        .flatMap(ids -> ids)
        .collect(toSet());
  }
}
