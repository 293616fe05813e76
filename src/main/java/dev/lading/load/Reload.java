package dev.lading.load;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import dev.lading.project.Domain;
import dev.lading.project.OnChange;
import dev.lading.project.Sink;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.DataType.Scalar;
import dev.lading.storage.Locations;
import dev.lading.storage.StoredFile;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.LedgerEntry.Reach;
import dev.lading.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a table's rows came from, for it to be built again under its YAML. */
record Reload(Context context, Domain domain, Table table) {
  private record Found(LedgerEntry entry, StoredFile file) {}

  static Reload of(Context context, Domain domain, List<Table> known) {
    return known.stream()
        .filter(table -> context.request().wants(domain.name(), table.name()))
        .findFirst()
        .map(table -> new Reload(context, domain, table))
        .orElseThrow(() -> LadingException.configuration("There is no YAML for that table."));
  }

  Consignment consignment() {
    Definition definition = new Definition(context.project(), domain, table.name(), table, false);
    WriteStrategy strategy = definition.strategy();

    boolean appends = strategy.type() == WriteStrategy.Type.APPEND;
    List<LedgerEntry> needed = needed(definition);
    String obstacle = obstacle(definition, needed);
    if (obstacle != null) {
      throw LadingException.configuration(
          "%s cannot be reloaded, since %s. Drop it, and deliver its files again."
              .formatted(definition.target(), obstacle));
    }
    List<Found> found =
        appends
            ? appended(needed, definition.metadata().onChange() == OnChange.REPLACE)
            : needed.stream().map(entry -> new Found(entry, find(entry))).toList();
    Set<String> names = new HashSet<>();
    Deque<Arrival> files = new ArrayDeque<>();
    for (int index = found.size() - 1; index >= 0; index--) {
      LedgerEntry entry = found.get(index).entry();
      String name = names.add(entry.path()) ? entry.path() : Reloads.nameOfEarlier(entry);
      files.addFirst(new Arrival(name, found.get(index).file(), null, null));
    }
    return new Consignment(domain, table.name(), table, List.copyOf(files));
  }

  /** The loads that no later one has taken the rows of, with each replay file after its own. */
  static List<LedgerEntry> standing(List<LedgerEntry> ledger) {
    Lineage lineage = new Lineage(ledger);
    List<LedgerEntry> entries = lineage.inTurns();
    Set<String> replaced = new HashSet<>();
    Deque<LedgerEntry> standing = new ArrayDeque<>();
    for (int index = entries.size() - 1; index >= 0; index--) {
      LedgerEntry entry = entries.get(index);
      if (!Reloads.isMark(entry) && !replaced.contains(entry.path())) {
        standing.addFirst(entry);
      }
      if (entry.effect().replaced() == Reach.TABLE) {
        break;
      }
      if (entry.effect().replaced() == Reach.FILE) {
        replaced.add(entry.path());
      }
    }
    Set<LedgerEntry> kept = new HashSet<>(standing);
    return standing.stream()
        .filter(entry -> kept.containsAll(lineage.sourcesOf(entry.path())))
        .toList();
  }

  /**
   * Fails if a file gave no records, or another run has loaded one since these were chosen. The
   * commit itself fails for any that is loaded after this.
   */
  void requireComplete(Definition definition, List<LedgerEntry> taken) {
    for (LedgerEntry entry : taken) {
      if (entry.empty()) {
        throw LadingException.configuration(
            "%s had records, and has none as the YAML reads it now, so its rows would be lost."
                .formatted(entry.path()));
      }
    }
    List<LedgerEntry> needed = needed(definition);
    Map<String, String> latest = new HashMap<>();
    needed.forEach(entry -> latest.put(entry.path(), entry.hash()));
    taken.forEach(entry -> latest.remove(entry.path(), entry.hash()));
    boolean inOrder =
        definition.strategy().type() == WriteStrategy.Type.APPEND
            || needed.stream()
                .map(LedgerEntry::hash)
                .toList()
                .equals(taken.stream().map(LedgerEntry::hash).toList());
    if (!latest.isEmpty() || !inOrder) {
      throw LadingException.failure(
          "Another run has just loaded " + definition.target() + ". Reload it again.");
    }
  }

  private List<LedgerEntry> needed(Definition definition) {
    Warehouse warehouse = context.warehouses().of(context.project().connection(domain, table));
    List<LedgerEntry> entries = standing(warehouse.ledger(definition.target(), Excerpt.ALL));
    return definition.strategy().type() == WriteStrategy.Type.APPEND
        ? entries.stream().filter(entry -> !entry.empty()).toList()
        : inTurns(entries, definition);
  }

  /** What would make one write of the files differ from the loads that they had. */
  private @Nullable String obstacle(Definition definition, List<LedgerEntry> needed) {
    WriteStrategy strategy = definition.strategy();
    if (needed.isEmpty()) {
      return "its ledger has no file with rows";
    }
    if (strategy.type() == WriteStrategy.Type.SCD2 || !strategy.types().isEmpty()) {
      return "its strategy depends on when each file was loaded";
    }
    if (needed.size() > 1 && table.hasStatements()) {
      return "its presql or postsql ran for each file";
    }
    if (strategy.type() != WriteStrategy.Type.APPEND && context.project().settings().grouped()) {
      return "its files were loaded in groups";
    }
    // A replayed row may now pass in its own file too, and only an upsert makes one row of the two.
    if (strategy.type() != WriteStrategy.Type.UPSERT_BY_KEY
        && strategy.type() != WriteStrategy.Type.UPSERT_BY_KEY_AND_TIMESTAMP
        && needed.stream().map(LedgerEntry::path).anyMatch(Replays::isReplay)) {
      return "a replay file has added rows to it";
    }
    Sink sink = requireNonNullElse(definition.metadata().sink(), Sink.NONE);
    boolean byTime =
        definition.columns().stream()
            .anyMatch(
                column ->
                    column.type() == Scalar.TIMESTAMP
                        && sink.partition().stream().anyMatch(column.name()::equalsIgnoreCase));
    return byTime && strategy.type() == WriteStrategy.Type.OVERWRITE_BY_PARTITION
        ? "it is overwritten by a timestamp"
        : null;
  }

  /**
   * The files that have a say in the table's rows, in their order. One that came twice has one
   * turn.
   */
  private List<LedgerEntry> inTurns(List<LedgerEntry> entries, Definition definition) {
    WriteStrategy.Type type = definition.strategy().type();
    boolean empties = type == WriteStrategy.Type.OVERWRITE && definition.mayEmpty();
    Map<List<String>, LedgerEntry> turns = new LinkedHashMap<>();
    for (LedgerEntry entry : entries) {
      List<String> content = List.of(entry.path(), entry.hash());
      if (type == WriteStrategy.Type.OVERWRITE
          && (empties || !entry.empty())
          && !Replays.isReplay(entry.path())) {
        turns.clear();
      }
      if (!entry.empty()) {
        // Of equally new rows the first stays, and otherwise the last.
        if (type != WriteStrategy.Type.UPSERT_BY_KEY_AND_TIMESTAMP) {
          turns.remove(content);
        }
        turns.put(content, entry);
      }
    }
    return List.copyOf(turns.values());
  }

  /** The versions of each path whose rows are in the table, less those that a later one holds. */
  private List<Found> appended(List<LedgerEntry> entries, boolean onlyLatest) {
    Map<String, List<Found>> byPath = new HashMap<>();
    Deque<Found> all = new ArrayDeque<>();
    for (int index = entries.size() - 1; index >= 0; index--) {
      LedgerEntry entry = entries.get(index);
      List<Found> later = byPath.computeIfAbsent(entry.path(), unused -> new ArrayList<>());
      if (later.stream().noneMatch(each -> onlyLatest || startsWith(each.file(), entry))) {
        Found found = new Found(entry, find(entry));
        later.add(found);
        all.addFirst(found);
      }
    }
    return List.copyOf(all);
  }

  private StoredFile find(LedgerEntry entry) {
    String archive = Archive.folderOf(context, domain);
    String archived =
        Locations.join(archive, requireNonNullElse(entry.archivePath(), entry.path()));
    String kept = Locations.join(context.project().directory(domain), entry.path());
    return Stream.of(archived, kept)
        .flatMap(path -> context.storage().find(path).stream())
        .filter(file -> file.size() == entry.size() && startsWith(file, entry))
        .findFirst()
        .orElseThrow(
            () ->
                LadingException.configuration(
                    "%s is missing or has changed, so its rows would be lost. Put it back, or drop the table and deliver its files again."
                        .formatted(entry.archivePath() == null ? kept : archived)));
  }

  private boolean startsWith(StoredFile file, LedgerEntry entry) {
    if (!Locations.isUrl(file.path())) {
      // It is read in place, and a folder for each file would double the time of small ones.
      return startsWith(file, entry, context.scratch());
    }
    try (Scratch scratch = context.scratch().part()) {
      return startsWith(file, entry, scratch);
    }
  }

  private boolean startsWith(StoredFile file, LedgerEntry entry, Scratch scratch) {
    Path content = context.storage().fetch(file, scratch.sealed().folder());
    return Hashes.of(content, entry.size()).equals(entry.hash());
  }
}
