package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns that someone else made with less precision than any type of Lading's, such as {@code
 * real} or {@code timestamp(0)}. A warehouse rounds to them without a word, so a batch's rows first
 * wait at full precision, and are refused if one would change.
 *
 * @param types as the warehouse spells them, by the columns' stored names
 */
record CoarseColumns(Dialect dialect, Target stored, Map<String, String> types) {
  /**
   * Asks the warehouse only if the batch has values that it could round.
   *
   * @param unchanged the columns that this load neither makes nor gives a type of its own
   */
  static CoarseColumns of(Backend backend, Target stored, List<Column> unchanged) {
    Set<String> names =
        unchanged.stream()
            .filter(column -> mayRound(column.type()))
            .map(Column::name)
            .collect(toSet());
    Map<String, String> types =
        new HashMap<>(names.isEmpty() ? Map.of() : backend.coarseTypes(stored.table()));
    types.keySet().retainAll(names);
    return new CoarseColumns(backend.dialect(), stored, types);
  }

  boolean contains(Column column) {
    return types.containsKey(column.name());
  }

  boolean isEmpty() {
    return types.isEmpty();
  }

  /** For the rows of a table, or of a query in brackets. */
  List<Condition> conditions(String source) {
    return stored.columns().stream()
        .filter(this::contains)
        .map(column -> condition(column, source))
        .toList();
  }

  /**
   * Rows that have met the conditions, with numbers that equal the table's, as keys must.
   *
   * @param carried the columns that they have besides
   */
  String asStored(String source, List<String> carried) {
    if (isEmpty()) {
      return source;
    }
    List<String> select = new ArrayList<>();
    for (Column column : stored.columns()) {
      String name = dialect.quote(column.name());
      select.add(
          contains(column) && column.type() == Scalar.DOUBLE
              ? cast(name, requireNonNull(types.get(column.name()))) + " AS " + name
              : name);
    }
    select.addAll(carried);
    return "(SELECT %s FROM %s AS c)".formatted(String.join(", ", select), source);
  }

  private Condition condition(Column column, String source) {
    String name = dialect.quote(column.name());
    String type = requireNonNull(types.get(column.name()));
    String exact = dialect.unrounded(type, column.type());
    String rounded = cast(name, type);
    String differs = " <> " + cast(name, exact);
    String changes = cast(rounded, exact) + differs;
    if (column.type() != Scalar.TIMESTAMP) {
      // No binary fraction is 0.1, which is kept if it reads as that.
      String printed = dialect.cast(rounded, column.type(), Scalar.STRING);
      changes += " AND " + cast(printed, exact) + differs;
    }
    return new Condition(
        new Step(
            Step.Kind.CHECK,
            "SELECT COUNT(*) FROM %s AS c WHERE %s".formatted(source, changes),
            "try the values of column %s of %s".formatted(column.name(), stored.table())),
        "column %s of %s is a %s, which would round some of its values. Make the column a %s, or round them in a script"
            .formatted(column.name(), stored.table(), type, exact));
  }

  private static String cast(String value, String type) {
    return "CAST(%s AS %s)".formatted(value, type);
  }

  private static boolean mayRound(DataType type) {
    return type == Scalar.DOUBLE
        || type == Scalar.TIMESTAMP
        || type == Scalar.VARIANT
        || type instanceof DataType.Struct
        || type instanceof DataType.Array;
  }
}
