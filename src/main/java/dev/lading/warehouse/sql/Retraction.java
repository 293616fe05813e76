package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.Replaced.Cell;
import dev.lading.warehouse.Replaced.CutRow;
import dev.lading.warehouse.Target;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes one row out of a table that has no key to find it by, but only its values. Its methods take
 * the table's name or a query in brackets, and the table's {@link Dialect#rowIdentity}.
 */
public record Retraction(Dialect dialect, Target target, CutRow row) {
  /** Where other rows have the same values, or none has, any guess might be wrong. */
  public Condition condition(String table, Optional<String> identity) {
    return new Condition(
        new Step(
            Step.Kind.CHECK,
            "SELECT COUNT(*) - 1 FROM %s AS t WHERE %s".formatted(table, theRow(table, identity)),
            "find an unfinished row of " + target.table()),
        "it was loaded while its writer had stalled within a record, and the row of that record"
            + " cannot be told from others. Delete the file's earlier rows, take the file out of"
            + " the incoming folder, and deliver it under a new name");
  }

  /** A condition that each row with the same values meets. */
  public String isLike(String alias) {
    return Stream.concat(
            row.cells().stream().map(cell -> has(alias, cell)),
            Stream.of(dialect.everyRow(alias, target.tableColumns(), target.design())))
        .collect(joining(" AND "));
  }

  /** The condition by which to delete it. */
  public String theRow(String table, Optional<String> identity) {
    return identity
        .filter(unused -> row.whole())
        .map(
            which ->
                "%1$s AND (%2$s) = (SELECT %2$s FROM %3$s AS t WHERE %1$s LIMIT 1)"
                    .formatted(isLike("t"), which, table))
        .orElse(isLike("t"));
  }

  private String has(String alias, Cell cell) {
    String column = alias + "." + dialect.quote(cell.column().name());
    String value = cell.value();
    DataType type = cell.column().type();
    if (value == null) {
      return column + " IS NULL";
    }
    String loaded =
        type == Scalar.TIMESTAMP
            ? dialect.instant(Instant.parse(value))
            : Fitting.cast(dialect, dialect.text(value), Scalar.STRING, type);
    // This very batch may have widened the column.
    DataType now =
        Column.find(target.columns(), cell.column().name()).map(Column::type).orElse(type);
    return column + " = " + Fitting.cast(dialect, loaded, type, now);
  }
}
