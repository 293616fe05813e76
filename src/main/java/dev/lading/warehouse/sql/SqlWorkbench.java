package dev.lading.warehouse.sql;

import dev.lading.engine.Forecast;
import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.Extract;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Workbench;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Runs tasks on any warehouse that speaks SQL. */
record SqlWorkbench(Backend backend, String auditSchema, Errors errors) implements Workbench {
  private static final String RUNNING = "run the query";

  @Override
  public void execute(String sql, String purpose) {
    // Elsewhere a statement that fails may have committed, or have ended its user's transaction.
    if (isLocal() && !backend.session().isInTransaction()) {
      Retries.withBackoff(() -> backend.run(new Step(Step.Kind.PLAIN, sql, purpose)));
    } else {
      backend.execute(sql, purpose);
    }
  }

  @Override
  public Extract extract(TableName owner, String query, Scratch scratch) {
    return isLocal()
        ? locally(RUNNING, () -> Extract.of(backend.session(), query, scratch))
        : Extract.ofText(
            describe(owner, query), sink -> backend.stream(query, RUNNING, sink), scratch);
  }

  @Override
  public long read(
      TableName owner, String query, Scratch scratch, String purpose, ToLongFunction<String> work) {
    String rows =
        isLocal()
            ? locally(RUNNING, () -> Extract.exact(backend.session(), query))
            : extract(owner, query, scratch).query();
    return locally(purpose, () -> work.applyAsLong(rows));
  }

  @Override
  public Optional<Filled> fill(Selection selection) {
    List<Column> columns = describe(selection.table(), selection.query());
    Target target = selection.target().apply(columns);
    TaskQuery query = new TaskQuery(selection.query(), mayReadTarget(selection));
    if (!isLocal() || !target.onlyInserts()) {
      return Optional.of(SqlLoad.fill(backend, auditSchema, target, query));
    }
    Session session = backend.session();
    LongRows rows = LongRows.in(Forecast.of(session, "FROM " + query.relation()), columns);
    try (Overrides unused = rows.giveUpOrder(session)) {
      return Optional.of(
          SqlLoad.fill(backend, auditSchema, target.withGroupRows(rows.groupRows()), query));
    }
  }

  /** A view or a function may lead to the target, where a table cannot. */
  private boolean mayReadTarget(Selection selection) {
    return selection.names().stream()
        .anyMatch(
            name ->
                AuditRows.key(name).equals(AuditRows.key(selection.table()))
                    || name.schema().isEmpty()
                    || backend.tables(name.schema()).stream()
                        .noneMatch(name.table()::equalsIgnoreCase));
  }

  /** An empty table is the one way that all remote warehouses have of telling nested types. */
  private List<Column> describe(TableName owner, String query) {
    String all = "SELECT * FROM " + Selection.relation(query);
    if (isLocal()) {
      return locally(RUNNING, () -> Extract.describe(backend.session(), all));
    }
    Ledger ledger = new Ledger(backend, auditSchema);
    ledger.create();
    TableName shape = ledger.guard(owner).newStage(ledger.sequence(owner));
    backend.execute(
        "CREATE TABLE IF NOT EXISTS %s AS %s LIMIT 0"
            .formatted(backend.dialect().table(shape), all),
        RUNNING);
    try {
      return backend.columns(shape).orElseThrow(() -> Retries.conflict(owner)).stream()
          .map(column -> new Column(column.name(), column.type()))
          .toList();
    } finally {
      backend.dropStage(shape);
    }
  }

  private boolean isLocal() {
    return backend.mode() == Backend.Mode.EXCLUSIVE;
  }

  private <T> T locally(String purpose, Supplier<T> work) {
    try {
      return work.get();
    } catch (StatementException e) {
      Errors.Verdict verdict = e.isEnvironmental() ? Errors.Verdict.OTHER : Errors.Verdict.SETUP;
      throw errors.of(verdict, purpose, e.getMessage());
    }
  }
}
