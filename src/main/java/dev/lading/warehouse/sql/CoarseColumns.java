package dev.lading.warehouse.sql;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.Target;
import java.util.List;
import java.util.Map;

/**
 * The columns that someone else made with less precision than any type of Lading's, such as {@code
 * real} or {@code timestamp(0)}. A warehouse rounds to them without a word, so a batch's rows first
 * wait at full precision, and are refused if one would change.
 *
 * @param types as the warehouse spells them, by the columns' stored names
 */
record CoarseColumns(Dialect dialect, Target stored, Map<String, String> types) {
  /** Asks the warehouse only if the batch has values that it could round. */
  static CoarseColumns of(Backend backend, Target stored, boolean exists) {
    boolean asks =
        exists && stored.columns().stream().map(Column::type).anyMatch(CoarseColumns::mayRound);
    return new CoarseColumns(
        backend.dialect(), stored, asks ? backend.coarseTypes(stored.table()) : Map.of());
  }

  boolean contains(Column column) {
    return types.containsKey(column.name());
  }

  boolean isEmpty() {
    return stored.columns().stream().noneMatch(this::contains);
  }

  /** For the rows of a table, or of a query in brackets. */
  List<Condition> conditions(String source) {
    return stored.columns().stream()
        .filter(this::contains)
        .map(column -> condition(column, source))
        .toList();
  }

  private Condition condition(Column column, String source) {
    String name = dialect.quote(column.name());
    String type = types.get(column.name());
    String rounded = "CAST(%s AS %s)".formatted(name, type);
    DataType full = column.type();
    String changes = dialect.cast(rounded, full, full) + " <> " + name;
    if (full != Scalar.TIMESTAMP) {
      // No binary fraction is 0.1, which is kept if it reads as that.
      String printed = dialect.cast(rounded, full, Scalar.STRING);
      changes += " AND " + dialect.cast(printed, Scalar.STRING, full) + " <> " + name;
    }

    return new Condition(
        new Step(
            Step.Kind.CHECK,
            "SELECT COUNT(*) FROM %s AS c WHERE %s".formatted(source, changes),
            "try the values of column %s of %s".formatted(column.name(), stored.table())),
        "column %s of %s is a %s, which would round some of its values. Make the column a %s, or round them in a script"
            .formatted(column.name(), stored.table(), type, dialect.type(full)));
  }

  private static boolean mayRound(DataType type) {
    return type == Scalar.DOUBLE
        || type == Scalar.TIMESTAMP
        || type instanceof DataType.Struct
        || type instanceof DataType.Array;
  }
}
