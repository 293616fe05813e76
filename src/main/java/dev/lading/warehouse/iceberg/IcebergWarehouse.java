package dev.lading.warehouse.iceberg;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.project.Connection;
import dev.lading.project.Project;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.routing.Stores;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.Census;
import dev.lading.warehouse.DuckDbQuery;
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
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Erasure;
import dev.lading.warehouse.sql.Errors;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.iceberg.Table;

/** Iceberg tables in a Glue, REST or JDBC catalog, or in a folder with no server at all. */
public final class IcebergWarehouse implements Warehouse {
  /**
   * The sink option by which the expectations after a commit see only the files that it added, and
   * so download no others.
   */
  public static final String CHECKS_OWN_ROWS = "lading.checks-own-rows";

  private final Lake lake;
  private final Closeable connections;
  private final Failures failures;
  private final Scratch scratch;
  private final Ledger ledger;
  private final Journal journal;
  private final boolean readOnly;
  private final Map<String, String> checkedBatches = new HashMap<>();

  private IcebergWarehouse(Opening opening) {
    Connection connection = opening.connection();
    Project project = opening.project();
    Map<String, String> variables = new HashMap<>(project.environment());
    variables.putAll(Catalogs.storageVariables(connection));
    Storage storage =
        variables.equals(project.environment()) ? project.storage() : new Stores(variables);
    this.failures = new Failures(new Errors(connection));
    Catalogs.Opened opened = failures.call(() -> Catalogs.open(opening, storage));
    this.connections = opened.connections();
    this.lake =
        new Lake(
            opened.catalog(),
            opened.placesNamespaces(),
            storage,
            opening.newSession(),
            opening.settings().auditDomain());
    this.scratch = opening.scratch().part();
    this.ledger = new Ledger(lake, lake.reader(scratch));
    this.journal = new Journal(lake, ledger, scratch);
    this.readOnly = opening.readOnly();
  }

  public static Warehouse open(Opening opening) {
    return new IcebergWarehouse(opening);
  }

  @Override
  public Session session() {
    return lake.session();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return failures.call(
        () -> lake.find(table).map(found -> IcebergTypes.columns(found.schema().asStruct())));
  }

  @Override
  public History history(TableName table, Collection<String> paths) {
    return failures.call(
        () -> {
          Table found = lake.find(table).orElse(null);
          if (found == null) {
            return new History(0, Map.of());
          }
          refuseItsOwnFiles(found, paths);
          Mark mark = Mark.of(found);
          return new History(
              mark.sequence(),
              mark.hasBatch()
                  ? read(
                      table,
                      mark,
                      (files, waiting) -> ledger.entries(files, mark.tableId(), paths, waiting))
                  : Map.of());
        });
  }

  @Override
  public String identity(TableName table) {
    return failures.call(() -> lake.find(table).map(found -> Mark.of(found).tableId()).orElse(""));
  }

  @Override
  public List<LedgerEntry> latelyArchived(String domain) {
    return failures.call(
        () -> settledLedger().map(files -> ledger.latelyArchived(files, domain)).orElse(List.of()));
  }

  @Override
  public List<String> privatePaths(String domain) {
    return failures.call(
        () -> settledLedger().map(files -> ledger.privatePaths(files, domain)).orElse(List.of()));
  }

  @Override
  public boolean hasCommitted(String batchId) {
    return failures.call(() -> settledLedger().isPresent() && ledger.has(batchId));
  }

  @Override
  public TableLoad begin(Target target) {
    return begin(target, Evolution.Aim.HOLD);
  }

  @Override
  public List<LedgerEntry> ledger(TableName table, Excerpt excerpt) {
    return failures.call(
        () ->
            lake.find(table)
                .map(Mark::of)
                .filter(Mark::hasBatch)
                .map(
                    mark ->
                        read(
                            table,
                            mark,
                            (files, waiting) ->
                                ledger.entries(files, mark.tableId(), excerpt, waiting)))
                .orElse(List.of()));
  }

  @Override
  public Census census(TableName table, TableDesign design) {
    return failures.call(
        () -> lake.find(table).map(lake.reader(scratch)::census).orElse(Census.NONE));
  }

  @Override
  public TableLoad rebuild(Target target) {
    return begin(target, Evolution.Aim.MATCH);
  }

  @Override
  public void withhold(TableName table, Instant before) {
    for (Erasure erasure : Erasure.of(DuckDbDialect.TEMPORARY, table, before)) {
      failures.run(
          () ->
              ledger
                  .find(erasure.table())
                  .ifPresent(audit -> new Upkeep(lake, audit).erase(erasure, scratch)));
    }
  }

  private TableLoad begin(Target target, Evolution.Aim aim) {
    refuseWhatIcebergLacks(target);
    return failures.call(
        () -> {
          Optional<Table> table = lake.find(target.table());
          Optional<Mark> mark = table.map(Mark::of);
          if (mark.map(Mark::sequence).orElse(0L) != target.sequence()) {
            throw Retries.conflict(target.table());
          }
          Optional<Table> files =
              mark.flatMap(
                  last ->
                      last.hasBatch()
                          ? Optional.of(ledgerUpTo(target.table(), last))
                          : ledger.find(AuditTables.FILES));
          return new IcebergLoad(
              lake,
              journal,
              failures,
              target,
              aim,
              table.orElse(null),
              files.map(journal::intents).orElse(List.of()),
              batch -> committed(target, batch));
        });
  }

  @Override
  public Workbench workbench() {
    return new IcebergWorkbench(lake, scratch, failures);
  }

  @Override
  public void query(String sql, ResultSink sink) {
    try (Views views = new Views(lake, scratch)) {
      failures.run(() -> views.showTablesOf(sql, checkedBatches));
      DuckDbQuery.send(lake.session(), sql, sink);
    } catch (StatementException e) {
      throw failures.ofUsersSql("run the query", e);
    }
  }

  @Override
  public void close() {
    try (scratch;
        connections) {
      lake.session().close();
    } catch (IOException e) {
      // Nothing that was committed depends on how a connection ends.
    }
  }

  private void committed(Target target, String batch) {
    if (Boolean.parseBoolean(target.design().sink().options().get(CHECKS_OWN_ROWS))) {
      checkedBatches.put(AuditRows.key(target.table()), batch);
    }
  }

  /** Gives a reader the ledger, and queries for what a run that only reads cannot publish. */
  private <T> T read(TableName table, Mark mark, BiFunction<Table, List<String>, T> reader) {
    try (Scratch copies = scratch.part()) {
      Optional<Table> behind =
          readOnly
              ? ledger.find(AuditTables.FILES).filter(files -> !Publisher.hasPublished(files, mark))
              : Optional.empty();
      Optional<String> waiting =
          behind.flatMap(files -> journal.unpublished(files, table, mark, copies));
      Table files = waiting.isPresent() ? behind.orElseThrow() : ledgerUpTo(table, mark);
      return reader.apply(files, waiting.stream().toList());
    }
  }

  /** The ledger, once it has every batch that the table has. */
  private Table ledgerUpTo(TableName table, Mark mark) {
    Optional<Table> files = ledger.find(AuditTables.FILES);
    if (files.isPresent() && !readOnly) {
      journal.settle(files.get(), table, mark);
    }
    return files
        .filter(found -> Publisher.hasPublished(found, mark))
        .or(
            () ->
                ledger.find(AuditTables.FILES).filter(found -> Publisher.hasPublished(found, mark)))
        .orElseThrow(
            () ->
                LadingException.configuration(
                    ("%s has no record of the last load of %s, so files could load twice. Restore"
                            + " it or set audit.domain back, or unset the table's property %s to"
                            + " load on without it.")
                        .formatted(lake.nameOf(AuditTables.FILES), table, Mark.BATCH)));
  }

  private Optional<Table> settledLedger() {
    Optional<Table> files = ledger.find(AuditTables.FILES);
    if (files.isPresent() && !readOnly) {
      journal.settle(files.get());
      files.get().refresh();
    }
    return files;
  }

  /** A job names its files by bucket and key. Each run would load again what the last one wrote. */
  private static void refuseItsOwnFiles(Table table, Collection<String> paths) {
    String folder = Locations.join(table.location(), "").replaceFirst("^\\w+://", "");
    if (paths.stream().anyMatch(path -> path.startsWith(folder))) {
      throw LadingException.configuration(
          "The table is kept in %s, among the files that it loads. Choose a prefix that leaves it out."
              .formatted(table.location()));
    }
  }

  private static void refuseWhatIcebergLacks(Target target) {
    TableDesign design = target.design();
    if (!design.acl().isEmpty() || !design.rls().isEmpty() || !design.policyTags().isEmpty()) {
      throw LadingException.configuration(
          "An Iceberg table has no acl, rls or accessPolicy. Set access in the catalog, and take them out of the YAML.");
    }
  }
}
