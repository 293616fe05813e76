package dev.lading.warehouse.sql;

import static java.util.Comparator.comparingInt;

import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.ColumnChange;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Plans the DDL by which a live table comes to hold the wanted columns. */
final class Alterations {
  private final Backend backend;
  private final Dialect dialect;
  private final Target target;
  private final TableName table;
  private final List<Column> live;
  private final NavigableMap<String, Column> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Runnable> changes = new ArrayList<>();

  Alterations(Backend backend, Target target, List<Column> live) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.table = target.table();
    this.live = live;
    live.forEach(column -> byName.putIfAbsent(column.name(), column));
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  void apply() {
    changes.forEach(Runnable::run);
  }

  /**
   * In place of {@link #place}, where all rows are to be replaced: one column, of the wanted type.
   */
  List<Column> remake(Column wanted, List<Column> allWanted) {
    List<Column> candidates = candidates(wanted, allWanted);
    if (candidates.isEmpty()) {
      return place(wanted, allWanted);
    }
    Column own = candidates.get(0);
    DataType type = wanted.type() == Scalar.UNDECIDED ? own.type() : wanted.type();
    if (!own.type().equals(type)) {
      if (own.type().widensTo(type) && dialect.alters(own.type(), type)) {
        changes.add(() -> backend.alter(table, own.name(), own.type(), type));
      } else {
        replace(own, type);
      }
    }
    candidates.stream()
        .skip(1)
        .forEach(sibling -> alter("DROP COLUMN " + dialect.quote(sibling.name())));
    return List.of(new Column(own.name(), type));
  }

  /** A new decimal column may get room to grow, but one that holds the values needs no sibling. */
  Column noRoomierThanNeeded(Column stored, Column declared) {
    return Optional.ofNullable(byName.get(stored.name()))
        .filter(own -> own.type() instanceof Decimal && declared.type().widensTo(own.type()))
        .map(own -> new Column(stored.name(), own.type(), stored.required()))
        .orElse(stored);
  }

  /** The stored columns that take a wanted one's values. The last is the complete one. */
  List<Column> place(Column wanted, List<Column> allWanted) {
    List<Column> older = new ArrayList<>();
    List<Column> candidates = candidates(wanted, allWanted);
    DataType type = wanted.type();
    for (Column candidate : candidates) {
      List<ColumnChange> change =
          ColumnChange.between(
              table, List.of(candidate), List.of(new Column(candidate.name(), wanted.type())));
      type = change.isEmpty() ? candidate.type() : change.get(0).after();
      if (change.isEmpty()
          || widens(candidate, change.get(0), older.size() == candidates.size() - 1)) {
        older.add(new Column(candidate.name(), type, candidate.required()));
        return older;
      }
      if (candidate.required()) {
        alter("ALTER COLUMN " + dialect.quote(candidate.name()) + " DROP NOT NULL");
      }
      older.add(new Column(candidate.name(), candidate.type()));
    }
    older.forEach(this::refuseIfProtected);
    Column added = new Column(older.isEmpty() ? wanted.name() : sibling(wanted, allWanted), type);
    add(added);
    older.add(added);
    return older;
  }

  private boolean widens(Column column, ColumnChange change, boolean isLast) {
    String name = dialect.quote(column.name());
    DataType before = column.type();
    if (dialect.alters(before, change.after())) {
      String again =
          dialect.tryCast(dialect.tryCast(name, before, change.after()), change.after(), before);
      if (change.needsTrial() && anyRow(again + " IS DISTINCT FROM " + name)) {
        throw change.impossible(table);
      }
      changes.add(() -> backend.alter(table, column.name(), before, change.after()));
      return true;
    }
    if (!isLast || !change.needsTrial()) {
      return false;
    }
    if (!anyRow("NOT (" + dialect.isMissing(name, before) + ")")) {
      // It was made before any value had decided its type.
      replace(column, change.after());
      return true;
    }
    if (before == Scalar.STRING) {
      throw change.impossible(table);
    }
    return false;
  }

  /** The column itself, and then its siblings from the oldest on. */
  private List<Column> candidates(Column wanted, List<Column> allWanted) {
    Column own = byName.get(wanted.name());
    if (own == null) {
      return List.of();
    }
    String stem = wanted.name() + "_";
    Stream<Column> siblings =
        byName.subMap(stem, stem + Character.MAX_VALUE).values().stream()
            .filter(
                other ->
                    other
                        .name()
                        .substring(stem.length())
                        .replaceFirst("\\d+$", "")
                        .equalsIgnoreCase(kind(other.type())))
            .filter(other -> Column.find(allWanted, other.name()).isEmpty())
            .sorted(comparingInt(live::indexOf));
    return Stream.concat(Stream.of(own), siblings).toList();
  }

  private String sibling(Column wanted, List<Column> allWanted) {
    for (int turn = 1; ; turn++) {
      String name =
          dialect.spelling(wanted.name() + "_" + kind(wanted.type()) + (turn == 1 ? "" : turn));
      if (Column.find(live, name).isEmpty() && Column.find(allWanted, name).isEmpty()) {
        return name;
      }
    }
  }

  private static String kind(DataType type) {
    return type instanceof DataType.Array ? "array" : type.toString().split("\\(", 2)[0];
  }

  private void add(Column column) {
    changes.add(() -> backend.execute(dialect.addColumn(table, column), "widen " + table));
  }

  private void alter(String action) {
    String sql = "ALTER TABLE " + dialect.table(table) + " " + action;
    changes.add(() -> backend.execute(sql, "widen " + table));
  }

  private boolean anyRow(String condition) {
    String query =
        "SELECT COUNT(*) FROM %s AS t WHERE (%s) AND %s"
            .formatted(
                dialect.table(table), condition, dialect.everyRow("t", live, target.design()));
    return backend.count(query, "try the new type of a column of " + table) > 0;
  }

  private void replace(Column column, DataType type) {
    refuseIfProtected(column);
    changes.add(() -> backend.replace(table, new Column(column.name(), type)));
  }

  /** A new column that took its values would show them to those from whom they are hidden. */
  private void refuseIfProtected(Column column) {
    boolean declared =
        target.design().policyTags().keySet().stream()
            .anyMatch(
                path ->
                    dialect
                        .spelling(path.split(TableDesign.FIELD, 2)[0])
                        .equalsIgnoreCase(column.name()));
    if (!declared && backend.isProtected(table, column.name())) {
      throw LadingException.configuration(
          "Column %s of %s needs a new column for its new type, which would lack its masking policy or policy tag. Change the table by hand, or declare the accessPolicy."
              .formatted(column.name(), table));
    }
  }
}
