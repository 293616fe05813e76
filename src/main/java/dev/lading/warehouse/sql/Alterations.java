package dev.lading.warehouse.sql;

import static java.util.Comparator.comparingInt;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.ColumnChange;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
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
  private final List<String> dropped = new ArrayList<>();
  private final List<Column> added = new ArrayList<>();
  private final List<String> relaxed = new ArrayList<>();
  private final List<String> renewed = new ArrayList<>();
  private final List<String> outdated = new ArrayList<>();
  private final Deque<String> afterFailure = new ArrayDeque<>();

  Alterations(Backend backend, Target target, List<Column> live) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.table = target.table();
    this.live = live;
    live.forEach(column -> byName.putIfAbsent(column.name(), column));
  }

  boolean isEmpty() {
    return changes.isEmpty() && added.isEmpty();
  }

  void apply() {
    changes.forEach(Runnable::run);
    dialect.dropColumns(table, dropped).forEach(this::execute);
    dialect
        .addColumns(table, added)
        .forEach(sql -> backend.rewriteColumn(table, sql, "change " + table));
    dialect.dropColumns(table, renewed).forEach(afterFailure::push);
  }

  /** The columns that are no longer NOT NULL. */
  List<String> relaxed() {
    return relaxed;
  }

  /** Drops the columns whose values a staged reload has replaced. */
  List<String> afterCommit() {
    return dialect.dropColumns(table, outdated);
  }

  /** Puts back the columns that a staged reload has set aside. */
  List<String> afterFailure() {
    return List.copyOf(afterFailure);
  }

  /**
   * In place of {@link #place}, where all rows are to be replaced: one column, of the wanted type.
   */
  List<Column> remake(Column wanted, List<Column> allWanted) {
    kin(wanted, allWanted, column -> Siblings.SET_ASIDE).forEach(this::drop);
    List<Column> candidates = candidates(wanted, allWanted);
    if (candidates.isEmpty()) {
      return place(wanted, allWanted);
    }
    Column own = candidates.get(0);
    DataType type = wanted.type() == Scalar.UNDECIDED ? own.type() : wanted.type();
    if (!own.type().equals(type)) {
      if (own.type().widensTo(type) && dialect.alters(own.type(), type)) {
        changes.add(() -> backend.alter(table, own.name(), own.type(), type));
      } else if (backend.mode() == Backend.Mode.STAGED) {
        setAside(
            own,
            new Column(freeName(own.name() + "_" + Siblings.SET_ASIDE, allWanted), own.type()));
        added.add(new Column(own.name(), type));
        renewed.add(own.name());
      } else {
        changes.add(() -> backend.replace(table, new Column(own.name(), type)));
      }
    }
    candidates.stream().skip(1).forEach(this::drop);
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
      if (wanted.required()) {
        // The engine keeps that rule for the sibling. Any other NOT NULL is someone else's.
        allowNull(candidate);
      }
      older.add(new Column(candidate.name(), candidate.type()));
    }
    older.forEach(this::refuseIfProtected);
    String name =
        older.isEmpty()
            ? wanted.name()
            : freeName(wanted.name() + "_" + Siblings.suffix(wanted.type()), allWanted);
    added.add(new Column(name, type));
    older.add(new Column(name, type));
    return older;
  }

  private boolean widens(Column column, ColumnChange change, boolean isLast) {
    String name = dialect.quote(column.name());
    DataType before = column.type();
    if (dialect.alters(before, change.after())) {
      if (change.needsTrial() && !allSurvive(name, before, change.after())) {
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
      boolean replaceable = dialect.canDrop(target, column.name());
      if (replaceable) {
        replace(column, change.after());
      }
      return replaceable;
    }
    if (before == Scalar.STRING) {
      throw change.impossible(table);
    }
    return false;
  }

  private boolean allSurvive(String column, DataType before, DataType after) {
    String again = dialect.tryCast(dialect.tryCast(column, before, after), after, before);
    try {
      return !anyRow(again + " IS DISTINCT FROM " + column);
    } catch (LadingException e) {
      // A warehouse with no cast that gives NULL fails on the value instead.
      if (e.fault() == Fault.REFUSED_FILE) {
        return false;
      }
      throw e;
    }
  }

  /** The column itself, and then its siblings from the oldest on. */
  private List<Column> candidates(Column wanted, List<Column> allWanted) {
    Column own = byName.get(wanted.name());
    return own == null
        ? List.of()
        : Stream.concat(
                Stream.of(own), kin(wanted, allWanted, other -> Siblings.suffix(other.type())))
            .toList();
  }

  /** The live columns that {@link #freeName} has named after a wanted one, with this suffix. */
  private Stream<Column> kin(
      Column wanted, List<Column> allWanted, Function<Column, String> suffix) {
    String stem = wanted.name() + "_";
    return byName.subMap(stem, stem + Character.MAX_VALUE).values().stream()
        .filter(other -> Siblings.isNamedAfter(other.name(), wanted.name(), suffix.apply(other)))
        .filter(other -> Column.find(allWanted, other.name()).isEmpty())
        .sorted(comparingInt(live::indexOf));
  }

  private String freeName(String stem, List<Column> allWanted) {
    for (int turn = 1; ; turn++) {
      String name = dialect.spelling(stem + (turn == 1 ? "" : turn));
      if (!byName.containsKey(name) && Column.find(allWanted, name).isEmpty()) {
        return name;
      }
    }
  }

  /** No rollback undoes a staged warehouse's DDL, so there a column outlasts the commit. */
  private void drop(Column column) {
    (backend.mode() == Backend.Mode.STAGED ? outdated : dropped).add(column.name());
  }

  private void setAside(Column column, Column aside) {
    if (!dialect.canDrop(target, column.name())) {
      throw LadingException.configuration(
          "Column %s of %s cannot get another type, since the table's partitions, clustering or rls keep the warehouse from replacing it. Drop the table, and deliver its files again."
              .formatted(column.name(), table));
    }
    refuseIfProtected(column);
    allowNull(column);
    plan(dialect.renameColumn(table, column.name(), aside.name()));
    changes.add(() -> afterFailure.push(dialect.renameColumn(table, aside.name(), column.name())));
    drop(aside);
  }

  private void allowNull(Column column) {
    if (column.required()) {
      relaxed.add(column.name());
      plan(
          "ALTER TABLE %s ALTER COLUMN %s DROP NOT NULL"
              .formatted(dialect.table(table), dialect.quote(column.name())));
    }
  }

  private void plan(String statement) {
    changes.add(() -> execute(statement));
  }

  private void execute(String statement) {
    backend.execute(statement, "change " + table);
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
    dropped.add(column.name());
    added.add(new Column(column.name(), type));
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
