package dev.lading.warehouse;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.LongRows;
import dev.lading.error.LadingException;
import dev.lading.project.Settings;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.TableName;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a table is written, whatever its rows come from. */
public record Writing(TableName table, WriteStrategy strategy, TableDesign design, Hooks hooks) {
  private static final Pattern WORKING_NAME = Pattern.compile("(?i)lading_(turn|file|first|lasts)");

  /** Fills in what the project decides, and refuses a strategy that lacks what it needs. */
  public static Writing of(
      TableName table, WriteStrategy declared, TableDesign design, Hooks hooks, Settings settings) {
    if (table.schema().equalsIgnoreCase(settings.auditDomain())
        && Stream.of(AuditTables.values())
            .map(AuditTables::table)
            .anyMatch(table.table()::equalsIgnoreCase)) {
      throw LadingException.configuration(
          "Lading keeps its own records in that table. Choose another name, or set audit.domain.");
    }
    WriteStrategy strategy =
        declared.withPeriod(
            requireNonNullElse(declared.startTs(), settings.scd2StartTimestamp()),
            requireNonNullElse(declared.endTs(), settings.scd2EndTimestamp()));
    Writing writing = new Writing(table, strategy, design, hooks);
    writing.require(!writing.isKeyed() || !strategy.key().isEmpty(), "writeStrategy.key");
    writing.require(!writing.isTimed() || strategy.timestamp() != null, "writeStrategy.timestamp");
    writing.require(
        !writing.isPartitioned() || !design.sink().partition().isEmpty(), "sink.partition");
    return writing;
  }

  public Writing by(WriteStrategy other) {
    return new Writing(table, other, design, hooks);
  }

  /** For rows with these columns, among which those that the strategy names must be. */
  public Target target(List<Column> columns, Replaced replaced, long sequence) {
    if (strategy.type() != WriteStrategy.Type.APPEND) {
      columns.forEach(Writing::refuseWorkingName);
    }
    if (!columns.isEmpty() && isKeyed()) {
      strategy.key().forEach(name -> require(columns, name, "writeStrategy.key"));
      if (strategy.timestamp() != null) {
        require(columns, strategy.timestamp(), "writeStrategy.timestamp");
      }
    }
    if (!columns.isEmpty() && isPartitioned()) {
      design.sink().partition().forEach(name -> require(columns, name, "sink.partition"));
    }
    return new Target(
        table, columns, strategy, design, hooks, replaced, LongRows.GROUP_ROWS, sequence);
  }

  /** Those of a live table's columns that come from its rows' source. */
  public List<Column> withoutPeriod(List<Column> live) {
    return live.stream()
        .filter(
            column ->
                strategy.type() != WriteStrategy.Type.SCD2
                    || !(column.name().equalsIgnoreCase(strategy.startTs())
                        || column.name().equalsIgnoreCase(strategy.endTs())))
        .toList();
  }

  private static void refuseWorkingName(Column column) {
    if (WORKING_NAME.matcher(column.name()).matches()) {
      throw LadingException.configuration(
          "Lading uses the name %s while it chooses rows. Give that column a rename."
              .formatted(column.name()));
    }
  }

  private boolean isKeyed() {
    return isTimed()
        || strategy.type() == WriteStrategy.Type.UPSERT_BY_KEY
        || strategy.type() == WriteStrategy.Type.DELETE_THEN_INSERT;
  }

  private boolean isTimed() {
    return strategy.type() == WriteStrategy.Type.UPSERT_BY_KEY_AND_TIMESTAMP
        || strategy.type() == WriteStrategy.Type.SCD2;
  }

  private boolean isPartitioned() {
    return strategy.type() == WriteStrategy.Type.OVERWRITE_BY_PARTITION;
  }

  private void require(boolean given, String key) {
    if (!given) {
      throw LadingException.configuration(
          strategy.type() + " needs " + key + ". Add it to the YAML.");
    }
  }

  private static void require(List<Column> columns, String name, String key) {
    DataType type = Column.find(columns, name).map(Column::type).orElse(null);
    if (type == null) {
      throw LadingException.configuration(
          "%s names '%s', which is no stored column. After any rename, those are %s."
              .formatted(
                  key, name, String.join(", ", columns.stream().map(Column::name).toList())));
    }
    if (type instanceof DataType.Struct
        || type instanceof DataType.Array
        || type == DataType.Scalar.VARIANT) {
      throw LadingException.configuration(
          "%s names '%s', whose nested values cannot be compared. Name a plain column."
              .formatted(key, name));
    }
  }
}
