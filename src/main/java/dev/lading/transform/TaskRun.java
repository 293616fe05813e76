package dev.lading.transform;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import dev.lading.load.Premises;
import dev.lading.project.Project;
import dev.lading.report.TaskReport;
import dev.lading.report.TaskReport.Outcome;
import dev.lading.report.Text;
import dev.lading.warehouse.AuditTrail;
import dev.lading.warehouse.Collected;
import dev.lading.warehouse.Expectations;
import dev.lading.warehouse.History;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Receipt.Finding;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.Workbench.Filled;
import dev.lading.warehouse.Workbench.Selection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of one task: whether it is due, and its steps in their order. */
final class TaskRun {
  private final Premises premises;
  private final Project project;
  private final Catalog catalog;
  private final Compiled task;
  private final Consumer<String> warn;

  private final @Nullable FileSink files;
  private final Warehouse source;

  /** Where the rows and the ledger's entry go. */
  private final Warehouse home;

  private final Instant startedAt = Instant.now();

  TaskRun(Premises premises, Catalog catalog, Compiled task, Consumer<String> warn) {
    this.premises = premises;
    this.project = premises.project();
    this.catalog = catalog;
    this.task = task;
    this.warn = warn;
    boolean toFiles = Sinks.writesFiles(project, task.declared()) && task.query() != null;
    this.files = toFiles ? new FileSink(premises, task, warn) : null;
    this.source = premises.warehouse(project.connection(task.declared()));
    this.home = hasTable() ? premises.warehouse(project.sinkConnection(task.declared())) : source;
  }

  private boolean hasTable() {
    return files == null && task.query() != null;
  }

  /** Counts the query's rows, if it can run before anything is written. */
  TaskReport rehearse(boolean canCount) {
    String query = task.query();
    if (query == null || !canCount || !task.setUp().isEmpty()) {
      return report(Outcome.PLANNED, null, 0);
    }
    Collected shape = new Collected();
    source.query("SELECT * FROM " + Selection.relation(query) + " LIMIT 0", shape);
    if (hasTable()) {
      table(expectations(home)).check(shape.names());
    }
    Collected count = new Collected();
    source.query("SELECT COUNT(*) FROM " + Selection.relation(query), count);
    return report(Outcome.PLANNED, Hooks.Check.count(count.rows().get(0).get(0)), 0);
  }

  /** Runs it, unless it is to run only when due and has already run on these inputs. */
  TaskReport run(boolean onlyIfDue) {
    Stamp stamp = Stamp.of(task, source, catalog);
    Expectations expectations = expectations(hasTable() ? home : source);
    Expectations ofTable = hasTable() ? expectations : new Expectations(List.of(), List.of());
    TaskAudit audit = new TaskAudit(premises, task, home, ofTable, startedAt, warn);
    try {
      audit.catchUp();
      if (onlyIfDue && hasRun(stamp)) {
        return report(Outcome.CURRENT, null, 0);
      }
      execute(task.setUp());
      return hasTable()
          ? Retries.withBackoff(() -> writeTable(stamp, audit, onlyIfDue))
          : runWithoutTable(stamp, audit, expectations);
    } catch (Hooks.UnmetException unmet) {
      String message = "Nothing was written, since " + unmet.getMessage() + ".";
      audit.failure(message, expectations.upTo(unmet));
      throw LadingException.refusal(message);
    } catch (LadingException e) {
      audit.failure(e.getMessage(), List.of());
      throw e;
    }
  }

  private boolean hasRun(Stamp stamp) {
    return hasTable()
        ? stamp.isLatestIn(home.history(task.table(), List.of(stamp.path())))
        : new LastAttempt(project, home, stamp).isCurrent();
  }

  private TaskReport writeTable(Stamp stamp, TaskAudit audit, boolean onlyIfDue) {
    Expectations expectations = audit.expectations();
    History history = home.history(task.table(), List.of(stamp.path()));
    // Another run may have won the race that this attempt follows.
    if (onlyIfDue && stamp.isLatestIn(history)) {
      return report(Outcome.CURRENT, null, 0);
    }
    try (Scratch scratch = premises.scratch().part()) {
      Filled filled = table(expectations).fill(history.sequence(), scratch);
      long removed;
      Receipt receipt;
      try (TableLoad load = filled.load()) {
        load.apply();
        receipt =
            audit.success(UUID.randomUUID().toString(), stamp, filled.rows(), expectations.held());
        removed = load.commit(audit.auditTrail().within(receipt));
        load.warnings().forEach(warn);
      }
      audit.afterCommit(receipt);
      return report(Outcome.SUCCEEDED, filled.rows(), removed);
    }
  }

  /** Files and bare statements have no commit, so a kill before the ledger's entry repeats them. */
  private TaskReport runWithoutTable(Stamp stamp, TaskAudit audit, Expectations expectations) {
    String batchId = new LastAttempt(project, home, stamp).begin();
    execute(task.presql());
    Long rows = null;
    List<Finding> findings = List.of();
    if (files != null) {
      findings = expectations.ahead(source);
      rows = Retries.withBackoff(() -> files.write(source, batchId));
    }
    execute(task.postsql());
    if (files == null) {
      findings = expectations.ahead(source);
    }
    Receipt receipt = audit.success(batchId, stamp, rows == null ? -1 : rows, findings);
    new AuditTrail(home, home, task.table()).record(audit.auditTrail().within(receipt));
    audit.afterCommit(receipt);
    if (files != null) {
      files.finish();
    }
    return report(Outcome.SUCCEEDED, rows, 0);
  }

  private void execute(List<String> statements) {
    for (String statement : statements) {
      source
          .workbench()
          .execute(statement, "run " + Text.shorten(statement.split("\\s", 2)[0], 20));
    }
  }

  private Expectations expectations(Warehouse warehouse) {
    String rows =
        files == null
            ? warehouse.sqlName(task.table())
            : Selection.relation(requireNonNull(task.query()));
    return Expectations.of(project, task.declared().task().expectations(), rows);
  }

  private TableSink table(Expectations expectations) {
    return TableSink.of(task, source, home, expectations, project.settings());
  }

  private TaskReport report(Outcome outcome, @Nullable Long rows, long removed) {
    String target = files == null ? task.table().toString() : files.location();
    long millis = Duration.between(startedAt, Instant.now()).toMillis();
    return new TaskReport(task.id(), target, outcome, rows, removed, millis, null);
  }
}
