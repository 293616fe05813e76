package dev.lading.warehouse.sql;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a batch's columns meet those of the live table. Making one only reads; {@link #apply} makes
 * or widens the table.
 *
 * <p>Where a column cannot be widened in place it gets a sibling, such as {@code id_string}, which
 * from then on is the complete one. The older column still gets each value that it can hold.
 */
final class Fitting {
  private final Backend backend;
  private final Dialect dialect;
  private final Target target;
  private final TableName table;
  private final Optional<List<Column>> live;
  private final Alterations alterations;
  private final boolean drops;
  private final boolean mayLoseRows;
  private long rowsLost;

  /** For each wanted column, the stored ones that take its values. The last is the complete one. */
  private final Map<String, List<Column>> homes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Fitting(Backend backend, Target target, Optional<List<Column>> live, boolean remakes) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.table = target.table();
    this.live = live;
    // Where a table has nothing else to lose, it also gets the order of its YAML.
    this.drops = remakes && backend.isDisposable(table);
    this.mayLoseRows =
        remakes && backend.mode() != Backend.Mode.STAGED && !live.orElseThrow().isEmpty();
    this.alterations = new Alterations(backend, target, drops ? List.of() : live.orElse(List.of()));
    List<Column> columns = target.tableColumns();
    List<Column> wanted = dialect.stored(columns);
    for (int index = 0; index < wanted.size(); index++) {
      Column declared = columns.get(index);
      Column column = alterations.noRoomierThanNeeded(wanted.get(index), declared);
      homes.put(
          declared.name(),
          creates()
              ? List.of(column)
              : remakes ? alterations.remake(column, wanted) : alterations.place(column, wanted));
    }
  }

  /** Keeps each value that the table has. */
  static Fitting widening(Backend backend, Target target) {
    return new Fitting(backend, target, backend.columns(target.table()), false);
  }

  /** For a load that replaces all rows, and so may give the columns any type. */
  static Fitting remaking(Backend backend, Target target) {
    return new Fitting(
        backend, target, Optional.of(backend.columns(target.table()).orElse(List.of())), true);
  }

  /** To a table that is made for the batch. */
  static Fitting unbound(Backend backend, Target target) {
    return new Fitting(backend, target, Optional.empty(), false);
  }

  private boolean creates() {
    return drops || live.orElse(List.of()).isEmpty();
  }

  /** The stored columns that the table has already, and whose types stay as they are. */
  List<Column> unchanged() {
    Map<String, DataType> before = new TreeMap<>();
    if (!creates()) {
      live.orElseThrow().forEach(column -> before.put(column.name(), column.type()));
    }
    return stored().columns().stream()
        .filter(column -> column.type().equals(before.get(column.name())))
        .toList();
  }

  /** Whether there is no table, and no reload to bring back the rows that its ledger tells of. */
  boolean isNew() {
    return live.isEmpty();
  }

  /** Whether the batch has a value for each of the table's columns. */
  boolean fillsTable() {
    Set<String> filled = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    stored().columns().forEach(column -> filled.add(column.name()));
    return drops
        || live.orElse(List.of()).stream().allMatch(column -> filled.contains(column.name()));
  }

  Alterations alterations() {
    return alterations;
  }

  void apply() {
    long before = countRows();
    if (drops) {
      backend.execute("DROP TABLE IF EXISTS " + dialect.table(table), "rebuild " + table);
    }
    if (creates()) {
      Target stored = stored();
      if (backend.tables(table.schema()).isEmpty()) {
        backend.createSchema(table.schema());
      }
      backend.execute(
          dialect.createTable(table, stored.tableColumns(), stored.design()), "create " + table);
    }
    alterations.apply();
    rowsLost = before - countRows();
  }

  /** The rows that went with a reload's DDL, which no statement has counted. */
  long rowsLost() {
    return rowsLost;
  }

  private long countRows() {
    return mayLoseRows && (drops || !alterations.isEmpty())
        ? backend.count("SELECT COUNT(*) FROM " + dialect.table(table), "rebuild " + table)
        : 0;
  }

  /** The target, with the names and types that its columns have in the table. */
  Target stored() {
    return target.renamed(
        target.columns().stream().flatMap(column -> homesOf(column).stream()).toList(),
        name ->
            homes.containsKey(name)
                ? homes.get(name).stream().map(Column::name).toList()
                : List.of(dialect.spelling(name)));
  }

  /**
   * The select list that turns a batch's rows into those of {@link #stored}.
   *
   * @param spelling the dialect of the place where the rows are
   * @param value gives a column of the batch there
   */
  String select(Dialect spelling, Function<Column, String> value) {
    List<String> list = new ArrayList<>();
    for (Column column : target.columns()) {
      List<Column> all = homesOf(column);
      for (int index = 0; index < all.size(); index++) {
        String stored =
            index == all.size() - 1
                ? cast(spelling, value.apply(column), column.type(), all.get(index).type())
                : ifItFits(spelling, value.apply(column), column.type(), all.get(index).type());
        list.add(stored + " AS " + spelling.quote(all.get(index).name()));
      }
    }
    return String.join(", ", list);
  }

  /** Each load fills the siblings, since a run may have been killed just after adding one. */
  List<Step> backfills() {
    List<Step> steps = new ArrayList<>();
    Target stored = stored();
    for (List<Column> all : homes.values()) {
      Column complete = all.get(all.size() - 1);
      for (Column older : all.subList(0, all.size() - 1)) {
        String value = "t." + dialect.quote(older.name());
        String sql =
            "UPDATE %1$s AS t SET %2$s = %3$s WHERE %4$s AND NOT (%5$s) AND %6$s"
                .formatted(
                    dialect.table(table),
                    dialect.quote(complete.name()),
                    dialect.cast(value, older.type(), complete.type()),
                    dialect.isMissing("t." + dialect.quote(complete.name()), complete.type()),
                    dialect.isMissing(value, older.type()),
                    dialect.everyRow("t", stored.columns(), stored.design()));
        steps.add(new Step(Step.Kind.PLAIN, sql, "fill " + complete.name() + " of " + table));
      }
    }
    return steps;
  }

  List<String> warnings() {
    Stream<String> siblings =
        homes.values().stream()
            .filter(all -> all.size() > 1)
            .map(
                all ->
                    "The warehouse cannot widen column %s in place. Read %s, which has all its values."
                        .formatted(all.get(0).name(), all.get(all.size() - 1).name()));
    Stream<String> relaxed =
        alterations.relaxed().stream().map(name -> "Column " + name + " is no longer NOT NULL.");
    return Stream.concat(siblings, relaxed).toList();
  }

  /** A decimal wider than the engine's takes the batch's values as they are. */
  private List<Column> homesOf(Column column) {
    return homes.getOrDefault(column.name(), List.of()).stream()
        .map(
            home ->
                home.type() instanceof Decimal wide && wide.precision() > Decimal.MAX_PRECISION
                    ? new Column(home.name(), column.type(), home.required())
                    : home)
        .toList();
  }

  static String cast(Dialect spelling, String value, DataType from, DataType to) {
    return from.equals(to) ? value : spelling.cast(value, from, to);
  }

  private static String ifItFits(Dialect spelling, String value, DataType from, DataType to) {
    if (!(to instanceof Scalar || to instanceof Decimal)) {
      return spelling.cast("NULL", to, to);
    }
    String narrow = spelling.tryCast(value, from, to);
    return "CASE WHEN %s = %s THEN %s END"
        .formatted(spelling.tryCast(narrow, to, from), value, narrow);
  }
}
