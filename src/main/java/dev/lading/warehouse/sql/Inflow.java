package dev.lading.warehouse.sql;

import dev.lading.engine.Rows;
import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Pivots;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a load's rows to where its strategy reads them, or straight into its table. */
final class Inflow {
  private static final String RUNNING = "run the query";

  private final Backend backend;
  private final Dialect dialect;
  private final Stages stages;
  private final Target target;
  private final TableWrite write;
  private final Fitting fitting;
  private final List<Column> stored;
  private @Nullable TableName stage;
  private @Nullable String source;
  private long added;
  private Rows.@Nullable Stored inPlace;

  /**
   * Rows that wait for the strategy.
   *
   * @param source a table's name or a query in brackets, with the stored columns
   * @param stored null unless the source reads them where the engine has stored them
   */
  record Waiting(String source, Rows.@Nullable Stored stored) {
    List<String> carried() {
      return stored == null ? List.of() : List.of(Rows.NUMBER);
    }
  }

  Inflow(Backend backend, Stages stages, Target target, TableWrite write) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.stages = stages;
    this.target = target;
    this.write = write;
    this.fitting = write.fitting();
    this.stored = fitting.stored().columns();
  }

  @Nullable Waiting rows() {
    return source == null ? null : new Waiting(source, inPlace);
  }

  long added() {
    return added;
  }

  /** How many of the rows are in {@link #rows}. */
  long waiting() {
    return source == null ? 0 : added;
  }

  /** Only the engine's own database can read them where they are. */
  boolean wantsStoredRows() {
    return backend.mode() == Backend.Mode.EXCLUSIVE && !write.takesRowsStraight();
  }

  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    if (write.takesRowsStraight()) {
      write.clear();
    } else if (wantsStoredRows() && rows.stored().isPresent()) {
      return rows.writeWith(query -> readInPlace(query, rows.stored().get()));
    } else if (stage == null) {
      stage = newStage(uploaded(stored));
      source = retyped(dialect, dialect.table(stage), uploaded(stored), stored);
    }
    long count =
        upload(rows, target.columns(), fitting, stage == null ? target.table() : stage, progress);
    added += count;
    return count;
  }

  /** The query must see its target as it was, so then its rows wait in a stage. */
  void select(TaskQuery query) {
    String rows =
        "SELECT %s FROM %s"
            .formatted(
                fitting.select(dialect, column -> query.value(dialect, column)), query.relation());
    if (write.takesRowsStraight()
        && (!query.mayReadTarget() || target.strategy().type() == WriteStrategy.Type.APPEND)) {
      write.clear();
      fill(target.table(), rows);
      return;
    }
    TableName waiting = newStage(stored);
    if (runsLocally()) {
      stageLocally(waiting, rows);
    } else {
      fill(waiting, rows);
      source = "(" + new Winners(dialect, fitting.stored()).of(dialect.table(waiting)) + ")";
    }
  }

  private void fill(TableName table, String rows) {
    added = backend.run(new Step(Step.Kind.ADDS, filling(table, rows), RUNNING));
  }

  private String filling(TableName table, String rows) {
    try {
      return dialect.filling(
          table, stored, runsLocally() ? Pivots.settled(backend.session(), rows) : rows);
    } catch (StatementException e) {
      throw backend.failure(RUNNING, e);
    }
  }

  private boolean runsLocally() {
    return backend.mode() == Backend.Mode.EXCLUSIVE && !backend.rehearses();
  }

  private void stageLocally(TableName waiting, String rows) {
    Session session = backend.session();
    String filling = filling(waiting, rows);
    String numbered =
        "SELECT *, %s AS %s FROM %s AS n(%s)"
            .formatted(
                DuckDbDialect.ROW_NUMBER,
                Rows.NUMBER,
                dialect.table(waiting),
                dialect.list(Local.byPosition(stored)));
    try {
      added = Confinement.staging(session, () -> session.update(filling, share -> {}));
      QueryRows winners =
          QueryRows.winning(session, fitting.stored(), Local.renamed(numbered, stored), added);
      source = "(" + winners.query() + ")";
      inPlace = winners.stored();
    } catch (StatementException e) {
      throw backend.failure(RUNNING, e);
    }
  }

  TableLoad.Kept handOver(Originals originals, Recipe recipe) throws Originals.UnfitException {
    NativeRows files = new NativeRows(backend, stages, originals, recipe);
    try {
      RecipeRows read = files.read();
      RecipeRows rows = read.computed();
      if (rows.repeatKeys()) {
        throw new Originals.UnfitException(
            "a key comes twice, and the warehouse does not keep the order of rows");
      }
      return new TableLoad.Kept(read.count(), take(rows.relation(), rows.count()));
    } catch (LadingException e) {
      if (e.fault() == Fault.REFUSED_FILE) {
        // Its own words may quote a private value, and the engine will name the line.
        throw new Originals.UnfitException("the warehouse refused one of their values");
      }
      throw originals.isPrivate() ? Errors.withoutReason(e) : e;
    }
  }

  long compute(Rows rows, Recipe recipe) throws Rows.UnprovedException {
    List<Column> sent = Stream.concat(recipe.inputs().stream(), Recipe.ORDER.stream()).toList();
    Fitting asSent = Fitting.unbound(backend, Target.appending(target.table(), sent, 0));
    List<Column> columns = asSent.stored().columns();
    TableName inputs = stages.create(uploaded(columns));
    long count = upload(rows, sent, asSent, inputs, share -> {});
    String relation = retyped(dialect, dialect.table(inputs), uploaded(columns), columns);
    RecipeRows made =
        new RecipeRows(backend, stages, recipe, Recipe.ORDER, relation, count).computed();
    return take(made.winners(), made.count());
  }

  /** They are the whole of the load. Text that the strategy compares gets its column's type. */
  private long readInPlace(String query, Rows.Stored rows) {
    Target into = fitting.stored();
    Set<String> compared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    compared.addAll(into.strategy().key());
    compared.addAll(into.design().sink().partition());
    Optional.ofNullable(into.strategy().timestamp()).ifPresent(compared::add);
    List<String> select = new ArrayList<>();
    for (Column column : stored) {
      String name = dialect.quote(column.name());
      select.add(
          column.type() == Scalar.STRING && compared.contains(column.name())
              ? DuckDbDialect.typedLike(name, dialect.table(target.table()), name) + " AS " + name
              : name);
    }
    source =
        "(SELECT %1$s, %2$s FROM (SELECT %3$s, %2$s FROM (%4$s)) AS n)"
            .formatted(
                String.join(", ", select),
                Rows.NUMBER,
                fitted(),
                Local.renamed(query, target.columns()));
    inPlace = rows;
    added = rows.count();
    return added;
  }

  private String fitted() {
    return fitting.select(dialect, column -> dialect.column(column.name()));
  }

  private long take(String relation, long count) {
    source = "(SELECT %s FROM %s AS n)".formatted(fitted(), relation);
    added = count;
    return count;
  }

  private long upload(
      Rows rows, List<Column> given, Fitting fit, TableName into, DoubleConsumer progress)
      throws Rows.UnprovedException {
    Dialect local = DuckDbDialect.TEMPORARY;
    String select = fit.select(local, column -> local.quote(column.name()));
    List<Column> columns = fit.stored().columns();
    try {
      return rows.writeWith(
          query -> {
            String fitted = "(SELECT %s FROM (%s))".formatted(select, Local.renamed(query, given));
            String stored = "SELECT * FROM " + retyped(local, fitted, columns, uploaded(columns));
            return backend.upload(into, uploaded(columns), stored, progress);
          });
    } catch (StatementException e) {
      throw backend.explain(target.table(), e);
    }
  }

  private TableName newStage(List<Column> columns) {
    return backend.mode() == Backend.Mode.STAGED
        ? stages.create(columns)
        : stages.createLike(target.table(), columns, write.coarse());
  }

  private List<Column> uploaded(List<Column> columns) {
    return columns.stream()
        .map(each -> new Column(each.name(), dialect.uploaded(each.type())))
        .toList();
  }

  /** A table or a query in brackets, with other types for its columns. */
  private static String retyped(
      Dialect spelling, String source, List<Column> from, List<Column> to) {
    List<String> list = new ArrayList<>();
    boolean differs = false;
    for (int index = 0; index < from.size(); index++) {
      String name = spelling.quote(from.get(index).name());
      differs |= !from.get(index).type().equals(to.get(index).type());
      list.add(
          Fitting.cast(spelling, name, from.get(index).type(), to.get(index).type())
              + " AS "
              + name);
    }
    return differs ? "(SELECT %s FROM %s AS u)".formatted(String.join(", ", list), source) : source;
  }
}
