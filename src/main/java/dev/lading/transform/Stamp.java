package dev.lading.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import dev.lading.project.DeclaredTask;
import dev.lading.project.Sink;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.History;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.Warehouse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What a task ran on: its SQL, how it writes, and the last change of each table that it reads. It
 * goes into the ledger with the task's rows, so a task that failed or was killed is still due.
 */
record Stamp(Compiled task, String digest) {
  /** Of a view or of another tool's table nothing is known, so any load counts as its change. */
  static Stamp of(Compiled task, Warehouse source, Catalog catalog) {
    Map<TableName, Long> sequences = new TreeMap<>(comparing(AuditRows::key));
    Consumer<TableName> note = table -> sequences.put(table, lastChange(source, table));
    task.reads().stream().filter(table -> !table.schema().isEmpty()).forEach(note);
    if (sequences.size() < Math.max(1, task.reads().size()) || sequences.containsValue(0L)) {
      catalog.loadTables().forEach(note);
      sequences.remove(task.table());
      sequences.values().removeIf(sequence -> sequence == 0);
    }
    Map<String, String> commits = new TreeMap<>();
    sequences.forEach(
        (table, sequence) -> commits.put(AuditRows.key(table), source.identity(table) + sequence));
    DeclaredTask declared = task.declared();
    Sink sink = declared.sink();
    // Records would do, but their text changes with each key that a later version adds.
    String text =
        List.of(
                task.id(),
                task.table(),
                task.script(),
                declared.strategy().type(),
                declared.strategy().key(),
                Arrays.asList(sink.path(), sink.format(), sink.extension(), sink.coalesce()),
                commits)
            .toString();
    return new Stamp(task, UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString());
  }

  /** A commit of empty files changes no row, and must not have a task append its rows again. */
  private static long lastChange(Warehouse source, TableName table) {
    return Retries.withBackoff(() -> source.ledger(table, Excerpt.LAST_CHANGE)).stream()
        .mapToLong(LedgerEntry::sequence)
        .findFirst()
        .orElse(0);
  }

  String path() {
    return "task:" + task.id();
  }

  LedgerEntry entry() {
    return new LedgerEntry(path(), digest, 0, "", false, null, LedgerEntry.Effect.NONE, 0);
  }

  /** For a task with a table, whose ledger starts afresh if that is dropped. */
  boolean isLatestIn(History history) {
    List<LedgerEntry> runs = history.of(path());
    return !runs.isEmpty() && runs.get(runs.size() - 1).hash().equals(digest);
  }
}
