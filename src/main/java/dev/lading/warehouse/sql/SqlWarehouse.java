package dev.lading.warehouse.sql;

import dev.lading.engine.Session;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Census;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.History;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.Workbench;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Any warehouse that speaks SQL. */
public final class SqlWarehouse implements Warehouse {
  private final Backend backend;
  private final Opening opening;
  private final String auditSchema;

  public SqlWarehouse(Backend backend, Opening opening) {
    this.backend = backend;
    this.opening = opening;
    this.auditSchema = opening.settings().auditDomain();
  }

  @Override
  public Session session() {
    return backend.session();
  }

  @Override
  public String sqlName(TableName table) {
    return backend.dialect().table(table);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return Retries.withBackoff(() -> backend.columns(table));
  }

  @Override
  public List<Column> asKnown(List<Column> live, List<String> names) {
    return Siblings.merged(backend.dialect(), live, names);
  }

  /** The sequence is read first, so that a commit in between makes it stale and not the entries. */
  @Override
  public History history(TableName table, Collection<String> paths) {
    return Retries.withBackoff(
        () -> {
          Ledger ledger = ledger();
          long sequence = ledger.sequence(table);
          if (!opening.readOnly()) {
            ledger.sweep(table, sequence);
          }
          boolean hasEntries =
              sequence > 0 && !paths.isEmpty() && backend.columns(table).isPresent();
          return new History(sequence, hasEntries ? ledger.entries(table, paths) : Map.of());
        });
  }

  @Override
  public List<LedgerEntry> latelyArchived(String domain) {
    return Retries.withBackoff(() -> ledger().latelyArchived(domain));
  }

  @Override
  public List<String> privatePaths(String domain) {
    return Retries.withBackoff(() -> ledger().privatePaths(domain));
  }

  @Override
  public boolean hasCommitted(String batchId) {
    return Retries.withBackoff(() -> ledger().hasCommitted(batchId));
  }

  @Override
  public TableLoad begin(Target target) {
    return SqlLoad.begin(backend, auditSchema, target);
  }

  /** It is read within a load too, whose transaction a retry on a new connection would leave. */
  @Override
  public List<LedgerEntry> ledger(TableName table, Excerpt excerpt) {
    return ledger().entries(table, excerpt);
  }

  @Override
  public Census census(TableName table, TableDesign design) {
    List<Column> live = columns(table).orElse(List.of());
    if (live.isEmpty()) {
      return Census.NONE;
    }
    Dialect dialect = backend.dialect();
    String rows =
        "SELECT COUNT(*) FROM %s AS t WHERE %s"
            .formatted(dialect.table(table), dialect.everyRow("t", live, design));
    ToLongFunction<String> count =
        query -> Retries.withBackoff(() -> backend.count(query, "count the rows of " + table));
    return new Census(
        count.applyAsLong(rows),
        Column.find(live, Column.SOURCE_FILE.name())
            .map(
                source ->
                    count.applyAsLong(rows + " AND t." + dialect.quote(source.name()) + " IS NULL"))
            .orElse(0L));
  }

  @Override
  public TableLoad rebuild(Target target) {
    return SqlLoad.rebuild(backend, auditSchema, target);
  }

  @Override
  public void withhold(TableName table, Instant before) {
    Erasure.of(backend.dialect(), table, before).forEach(ledger()::erase);
  }

  /** A local file's statements would only bury the report. */
  @Override
  public Optional<TableLoad> rehearse(Target target) {
    boolean remote = backend.mode() != Backend.Mode.EXCLUSIVE;
    Rehearsal rehearsal = new Rehearsal(backend, remote ? opening.announce() : statement -> {});
    return Optional.of(SqlLoad.begin(rehearsal, auditSchema, target));
  }

  @Override
  public boolean readsOriginals() {
    return backend.mode() != Backend.Mode.EXCLUSIVE;
  }

  @Override
  public void checkRights(String schema) {
    backend.checkRights(schema);
    if (schema.equals(auditSchema)) {
      // Refuses a layout that is too new.
      ledger();
    }
  }

  @Override
  public Workbench workbench() {
    return new SqlWorkbench(backend, auditSchema, new Errors(opening.connection()));
  }

  @Override
  public void query(String sql, ResultSink sink) {
    backend.stream(sql, "run the query", sink);
  }

  @Override
  public boolean awaitsClosing() {
    return backend.awaitsClosing();
  }

  @Override
  public void close() {
    backend.close();
  }

  private Ledger ledger() {
    return new Ledger(backend, auditSchema);
  }
}
