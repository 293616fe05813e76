package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditLayout;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.TableDesign;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger of a SQL warehouse, and the other tables of Lading's own that stand beside it. */
final class Ledger {
  /** Well within the shortest limit on a statement, which is 1 MB. */
  private static final int MOST_CHARACTERS = 300_000;

  /** More than a lot's are a folder of kept files, and naming them costs more than reading all. */
  private static final int MOST_PATHS = 20_000;

  private static final String READING = "read the ledger";

  private final Backend backend;
  private final Dialect dialect;
  private final String schema;
  private final String files;
  private final Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** Whether there was a ledger to read when this was made. */
  private final boolean exists;

  /** Sees the tables as they are now. */
  Ledger(Backend backend, String schema) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.schema = schema;
    this.files = dialect.table(nameOf(AuditTables.FILES));
    tables.addAll(backend.tables(schema));
    AuditLayout.refuseNewer(
        new Migrations(backend, schema, tables).layout(), "the schema " + schema);
    this.exists = has(nameOf(AuditTables.FILES));
  }

  TableName nameOf(AuditTables table) {
    return new TableName(schema, table.table());
  }

  Guard guard(TableName target) {
    return new Guard(dialect, schema, target);
  }

  /** The number of a target's last commit. */
  long sequence(TableName target) {
    if (has(guard(target).table())) {
      return backend.count(guard(target).reading(), READING);
    }
    String last = "SELECT COALESCE(MAX(%s), 0) FROM %s WHERE %s";
    return exists
        ? backend.count(last.formatted(column("sequence"), files, isFor(target)), READING)
        : 0;
  }

  Map<String, List<LedgerEntry>> entries(TableName target, Collection<String> paths) {
    Map<String, List<LedgerEntry>> entries = new HashMap<>();
    List<String> conditions =
        paths.size() > MOST_PATHS
            ? List.of(isFor(target))
            : lists(paths).stream()
                .map(some -> "%s AND %s IN (%s)".formatted(isFor(target), column("path"), some))
                .toList();
    for (String condition : exists ? conditions : List.<String>of()) {
      for (LedgerEntry entry : read(condition + " ORDER BY " + column("sequence"))) {
        entries.computeIfAbsent(entry.path(), unused -> new ArrayList<>()).add(entry);
      }
    }
    return entries;
  }

  List<LedgerEntry> entries(TableName target, Excerpt excerpt) {
    return exists
        ? read(excerpt.sql(files, isFor(target), this::column, dialect::text))
        : List.of();
  }

  /** Those of the last day before the domain's last load, and so always that load's own. */
  List<LedgerEntry> latelyArchived(String domain) {
    if (!exists) {
      return List.of();
    }
    String archived =
        "%s IS NOT NULL AND %s = %s"
            .formatted(column("archive_path"), column("domain"), dialect.text(domain));
    // A bound on the bare column lets the warehouse skip the blocks of older entries.
    String time = column("timestamp");
    String condition =
        "%1$s AND %2$s > (SELECT %3$s FROM %4$s WHERE %1$s) ORDER BY %2$s DESC LIMIT 10000"
            .formatted(archived, time, dialect.dayBefore("MAX(" + time + ")"), files);
    Set<@Nullable String> seen = new HashSet<>();
    return read(condition).stream().filter(entry -> seen.add(entry.archivePath())).toList();
  }

  List<String> privatePaths(String domain) {
    String query = Excerpt.privatePaths(files, domain, this::column, dialect::text);
    return exists
        ? backend.rows(query, READING).stream().map(row -> requireNonNull(row.get(0))).toList()
        : List.of();
  }

  boolean hasCommitted(String batchId) {
    String query =
        "SELECT COUNT(*) FROM %s WHERE %s = %s"
            .formatted(files, column("batch_id"), dialect.text(batchId));
    return exists && backend.count(query, READING) > 0;
  }

  /** For a target that was dropped. */
  Step forgetting(TableName target) {
    return new Step(
        Step.Kind.PLAIN,
        "DELETE FROM %s WHERE %s".formatted(files, isFor(target)),
        "start a fresh ledger for " + target);
  }

  void erase(Erasure erasure) {
    TableName table = nameOf(erasure.table());
    if (has(table)) {
      backend.execute(erasure.statement(dialect, table), "take private values out of " + table);
    }
  }

  /** Makes the tables that every project has, if they are missing, and migrates older ones. */
  void create() {
    if (tables.isEmpty()) {
      backend.createSchema(schema);
    }
    new Migrations(backend, schema, tables).run();
    Stream.of(AuditTables.FILES, AuditTables.REJECTED, AuditTables.AUDIT).forEach(this::create);
  }

  void create(AuditTables table) {
    TableName name = nameOf(table);
    create(name, dialect.createTable(name, dialect.stored(table.columns()), TableDesign.NONE));
  }

  void createGuard(TableName target, long sequence) {
    create(guard(target).table(), guard(target).creation(sequence));
  }

  /** Drops the stages that killed runs left, once no run can commit them. */
  void sweep(TableName target, long sequence) {
    for (String table : List.copyOf(tables)) {
      if (guard(target).isStaleStage(table, sequence)) {
        backend.dropStage(new TableName(schema, table));
        tables.remove(table);
      }
    }
  }

  private void create(TableName table, String statement) {
    if (!has(table)) {
      backend.execute(statement, "create " + table);
      tables.add(table.table());
    }
  }

  private boolean has(TableName table) {
    return tables.contains(table.table());
  }

  private List<String> lists(Collection<String> paths) {
    List<StringBuilder> lists = new ArrayList<>();
    for (String path : paths) {
      if (lists.isEmpty() || lists.get(lists.size() - 1).length() > MOST_CHARACTERS) {
        lists.add(new StringBuilder(dialect.text(path)));
      } else {
        lists.get(lists.size() - 1).append(", ").append(dialect.text(path));
      }
    }
    return lists.stream().map(StringBuilder::toString).toList();
  }

  private List<LedgerEntry> read(String condition) {
    String columns = LedgerEntry.COLUMNS.stream().map(this::column).collect(joining(", "));
    return backend
        .rows("SELECT %s FROM %s WHERE %s".formatted(columns, files, condition), READING)
        .stream()
        .map(LedgerEntry::of)
        .toList();
  }

  private String isFor(TableName target) {
    return column("target") + " = " + dialect.text(AuditRows.key(target));
  }

  private String column(String name) {
    return dialect.column(name);
  }
}
