package dev.lading.warehouse.sql;

import dev.lading.engine.Rows;
import dev.lading.engine.StatementException;
import dev.lading.schema.Column;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a load does to its table: the DDL and access rules, and then the hooks and the strategy. */
final class TableWrite {
  private final Backend backend;
  private final Fitting fitting;
  private final Target stored;
  private final HookSteps hooks;
  private final Strategies strategies;
  private final Statements statements;
  private final Supplier<Transaction> transaction;
  private final CoarseColumns coarse;
  private final Stages stages;
  private final boolean mayReinsert;
  private final List<Condition> conditions = new ArrayList<>();
  private boolean cleared;
  private boolean written;

  TableWrite(
      Backend backend,
      Fitting fitting,
      HookSteps hooks,
      Stages stages,
      Supplier<Transaction> transaction) {
    Dialect dialect = backend.dialect();
    this.backend = backend;
    this.fitting = fitting;
    this.stored = fitting.stored();
    this.hooks = hooks;
    this.transaction = transaction;
    this.coarse = CoarseColumns.of(backend, stored, fitting.unchanged());
    this.stages = stages;
    this.mayReinsert =
        Winners.keepsOnePerKey(stored.strategy()) && backend.prefersReinserting(stored.table());
    this.strategies = new Strategies(dialect, stored, mayReinsert && fitting.fillsTable());
    this.statements = new Statements(dialect, stored.table(), step -> transaction.get().run(step));
  }

  Fitting fitting() {
    return fitting;
  }

  CoarseColumns coarse() {
    return coarse;
  }

  /** The condition of this write's own that a step tests, if it does. */
  Optional<Condition> conditionOf(Step step) {
    return conditions.stream().filter(condition -> condition.check().equals(step)).findFirst();
  }

  /** Whether rows can go into the table as they come, once it is cleared. */
  boolean takesRowsStraight() {
    return backend.mode() != Backend.Mode.STAGED && stored.onlyInserts() && coarse.isEmpty();
  }

  void prepare() {
    fitting.apply();
    govern();
  }

  /** Runs DDL that had to wait for the commit's outcome. A filtering view must then follow suit. */
  void amend(List<String> statements) {
    if (!statements.isEmpty()) {
      statements.forEach(statement -> backend.execute(statement, "change " + stored.table()));
      govern();
    }
  }

  private void govern() {
    backend.label(stored);
    for (String statement : backend.governance(stored)) {
      backend.execute(statement, "set the comments and access rules of " + stored.table());
    }
  }

  /** Runs, once, what comes before the first new row. */
  void clear() {
    if (!cleared) {
      cleared = true;
      run(fitting.backfills());
      for (Retraction retraction : strategies.retractions()) {
        Optional<String> identity = backend.dialect().rowIdentity();
        require(retraction.condition(statements.table(), identity));
        statements.delete(retraction.theRow(statements.table(), identity));
      }
      run(hooks.beforeWrite());
      strategies.clear(statements);
    }
  }

  /**
   * Runs, once, all the rest.
   *
   * @param rows those that have not gone straight into the table, if there are any
   */
  void write(Inflow.@Nullable Waiting rows) {
    clear();
    if (!written) {
      written = true;
      if (rows != null) {
        coarse.conditions(rows.source()).forEach(this::require);
        try {
          strategies.write(edits(rows.stored()), coarse.asStored(rows.source(), rows.carried()));
        } catch (StatementException e) {
          throw backend.failure("write to " + stored.table(), e);
        }
      }
      run(hooks.afterWrite());
      run(hooks.checks());
    }
  }

  private Edits edits(Rows.@Nullable Stored rows) {
    if (rows == null || backend.rehearses()) {
      return statements;
    }
    boolean marksTable =
        rows.isLarge()
            && Column.find(backend.columns(stored.table()).orElseThrow(), DuckDbDialect.ROW_NUMBER)
                .isEmpty();
    return new MarkedStatements(
        statements,
        new Marker(backend.session(), rows.isLarge()),
        marksTable,
        rows.isLarge() && mayReinsert ? new Reinsertion(backend, stages, statements) : null);
  }

  private void require(Condition condition) {
    conditions.add(condition);
    run(List.of(condition.check()));
  }

  private void run(List<Step> steps) {
    steps.forEach(transaction.get()::run);
  }
}
