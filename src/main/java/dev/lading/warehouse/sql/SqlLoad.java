package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.Rows;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The commit protocol. One transaction takes the target's turn, writes the rows and records their
 * files. Where it can hold DDL and uploads too it opens at once, and plain inserts go straight into
 * the table. Elsewhere the rows are staged and the table is made ready before it opens.
 */
final class SqlLoad implements TableLoad {
  private final Backend backend;
  private final Target target;
  private final boolean staged;
  private final Ledger ledger;
  private final Turn turn;
  private final Stages stages;
  private final HookSteps hooks;
  private final List<String> warnings = new ArrayList<>();

  /** Both are null if the load has no rows for the table. */
  private @Nullable TableWrite write;

  private @Nullable Inflow inflow;
  private @Nullable Transaction transaction;

  private SqlLoad(Backend backend, String auditSchema, Target target) {
    this.backend = backend;
    this.target = target;
    this.staged = backend.mode() == Backend.Mode.STAGED;
    this.ledger = new Ledger(backend, auditSchema);
    this.turn = new Turn(backend, auditSchema, ledger, target);
    this.stages =
        new Stages(backend, () -> ledger.guard(target.table()).newStage(target.sequence()));
    this.hooks = new HookSteps(target.hooks(), target.table(), backend.mode());
  }

  static TableLoad begin(Backend backend, String auditSchema, Target target) {
    return start(backend, auditSchema, target, load -> load.fit(Fitting.widening(backend, target)));
  }

  static TableLoad rebuild(Backend backend, String auditSchema, Target target) {
    return start(backend, auditSchema, target, load -> load.fit(Fitting.remaking(backend, target)));
  }

  /** Begins a load whose rows the warehouse computes itself. */
  static Workbench.Filled fill(
      Backend backend, String auditSchema, Target target, TaskQuery query) {
    SqlLoad load = start(backend, auditSchema, target, started -> started.select(query));
    return new Workbench.Filled(load, load.inflow().added());
  }

  private static SqlLoad start(
      Backend backend, String auditSchema, Target target, Consumer<SqlLoad> ready) {
    if (!target.columns().isEmpty()) {
      backend.prepareFor(target);
    }
    SqlLoad load = new SqlLoad(backend, auditSchema, target);
    try {
      if (!load.staged) {
        load.transaction = backend.begin();
      }
      load.ledger.create();
      if (!target.columns().isEmpty()) {
        if (!load.staged) {
          // First, so that the table is seen as the writer before this one left it.
          load.turn.take(load.transaction());
        }
        ready.accept(load);
      }
      return load;
    } catch (RuntimeException e) {
      load.close();
      throw load.explain(e);
    }
  }

  private void select(TaskQuery query) {
    if (!staged && backend.columns(target.table()).isEmpty()) {
      turn.forgetDroppedTable(transaction);
      query.createTable(backend, target);
    }
    fit(Fitting.widening(backend, target));
    inflow().select(query);
  }

  private void fit(Fitting fitting) {
    TableWrite writing = new TableWrite(backend, fitting, hooks, stages, this::transaction);
    write = writing;
    inflow = new Inflow(backend, stages, target, writing);
    if (!staged) {
      prepareTable(writing);
    }
  }

  private void prepareTable(TableWrite writing) {
    if (writing.fitting().isNew()) {
      turn.forgetDroppedTable(transaction);
    }
    writing.prepare();
    warnings.addAll(writing.fitting().warnings());
  }

  @Override
  public long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    return staging(() -> inflow().add(rows, progress));
  }

  @Override
  public boolean wantsStoredRows() {
    return inflow().wantsStoredRows();
  }

  @Override
  public Kept handOver(Originals originals, Recipe recipe) throws Originals.UnfitException {
    return staging(() -> inflow().handOver(originals, recipe));
  }

  @Override
  public long compute(Rows rows, Recipe recipe) throws Rows.UnprovedException {
    return staging(() -> inflow().compute(rows, recipe));
  }

  @Override
  public void apply() {
    try {
      if (!staged && write != null) {
        write.write(inflow().rows());
      }
    } catch (Step.UnmetException e) {
      throw explain(e);
    }
  }

  @Override
  public long commit(Receipt receipt) {
    List<AuditRows> records = AuditRows.of(receipt, target.table(), target.sequence() + 1);
    Bookkeeping books = new Bookkeeping(backend, ledger, stages);
    // With no file in the ledger, only its own rows can tell that a receipt has come before.
    Step absence =
        write == null && receipt.files().isEmpty() && !records.isEmpty()
            ? books.absence(records.get(0))
            : null;
    long removed = 0;
    try {
      removed = transact(books, records, absence);
    } catch (LadingException | Step.UnmetException e) {
      rollBack();
      if (e instanceof Step.UnmetException unmet && unmet.step.equals(absence)) {
        return 0;
      }
      if (!turn.hasLanded(receipt, e)) {
        restoreColumns(e);
        throw explain(e);
      }
      warnings.add(
          "The answer to a commit was lost. It did happen, but the rows that it removed are not counted.");
    }
    afterwards();
    return removed;
  }

  private long transact(Bookkeeping books, List<AuditRows> records, @Nullable Step absence) {
    records.forEach(rows -> ledger.create(rows.table()));
    List<Step> inserts = staged ? stageAndBegin(books, records) : List.of();
    if (absence == null) {
      turn.take(transaction());
    } else {
      turn.hold(transaction());
      transaction().run(absence);
    }
    if (write != null) {
      write.write(inflow().rows());
    }
    if (!staged) {
      records.forEach(books::upload);
    }
    inserts.forEach(transaction()::run);
    stages.dropTemporary();
    long lost = write == null ? 0 : write.fitting().rowsLost();
    return lost + (inflow == null ? 0 : inflow.waiting()) - transaction().commit();
  }

  /** Does all that the transaction cannot hold, and returns its inserts into the audit tables. */
  private List<Step> stageAndBegin(Bookkeeping books, List<AuditRows> records) {
    List<Step> inserts = records.stream().map(books::insertion).toList();
    turn.prepare();
    if (write != null) {
      if (!write.fitting().alterations().isEmpty()) {
        // They were planned before the upload, and another writer may have made them since.
        turn.failIfOvertaken();
      }
      prepareTable(write);
      if (write.fitting().isNew() && !Fitting.widening(backend, target).alterations().isEmpty()) {
        // Another writer made the table first, with columns that would not hold these rows.
        throw Retries.conflict(target.table());
      }
      hooks.beforeTransaction().forEach(backend::run);
    }
    transaction = backend.begin();
    return inserts;
  }

  /** Not after a transient failure, when the commit may yet land in the new columns. */
  private void restoreColumns(RuntimeException failure) {
    if (write == null
        || (failure instanceof LadingException known && known.fault() == Fault.TRANSIENT)) {
      return;
    }
    try {
      write.amend(write.fitting().alterations().afterFailure());
    } catch (LadingException e) {
      // The values stay in the columns that were set aside, and the first failure is the news.
    }
  }

  /** The rows are committed, so a failure here must not make the batch look failed. */
  private void afterwards() {
    try {
      if (write != null) {
        write.amend(write.fitting().alterations().afterCommit());
        hooks.afterTransaction().forEach(backend::run);
      }
      ledger.sweep(target.table(), target.sequence() + (turn.isTaken() ? 1 : 0));
    } catch (LadingException e) {
      warnings.add("After the commit: " + e.getMessage());
    }
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void close() {
    rollBack();
    stages.dropLasting();
  }

  private void rollBack() {
    if (transaction != null) {
      transaction.close();
    }
  }

  @FunctionalInterface
  private interface Staging<T, E extends Exception> {
    T run() throws E;
  }

  private <T, E extends Exception> T staging(Staging<T, E> work) throws E {
    try {
      return work.run();
    } catch (Step.UnmetException e) {
      throw explain(e);
    } catch (LadingException e) {
      if (staged) {
        turn.failIfOvertaken();
      }
      throw e;
    }
  }

  private RuntimeException explain(RuntimeException failure) {
    if (!(failure instanceof Step.UnmetException unmet)) {
      return failure;
    }
    if (unmet.step.kind() == Step.Kind.GUARD) {
      return Retries.conflict(target.table());
    }
    return Optional.ofNullable(write)
        .flatMap(writing -> writing.conditionOf(unmet.step))
        .<RuntimeException>map(Condition::unmet)
        .orElseGet(() -> hooks.explain(unmet));
  }

  private Inflow inflow() {
    return requireNonNull(inflow);
  }

  private Transaction transaction() {
    return requireNonNull(transaction);
  }
}
