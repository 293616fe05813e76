package dev.lading.load;

import dev.lading.schema.TableName;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Which files the rows of each replay file were rejected from. Mended rows belong where their own
 * file stands in the ledger, however much later they load.
 */
final class Lineage {
  private final List<LedgerEntry> entries;

  /** By a replay file's id, the places of the files that its rows first came in. */
  private final Map<String, List<Integer>> origins = new HashMap<>();

  /** By the same id, the commit that rejected them. */
  private final Map<String, Long> commits = new HashMap<>();

  /** False if rejects lead back to a file that is not among the entries. */
  private boolean complete = true;

  record Company(List<LedgerEntry> own, List<LedgerEntry> later) {}

  Lineage(List<LedgerEntry> entries) {
    this.entries = entries;
    Map<String, Integer> read = new HashMap<>();
    boolean reloaded = entries.stream().anyMatch(Reloads::isMark);
    for (int place = 0; place < entries.size(); place++) {
      LedgerEntry entry = entries.get(place);
      if (reloaded && !Reloads.isMark(entry)) {
        read.put(entry.path(), place);
        read.put(Reloads.nameOfEarlier(entry), place);
      }
      String id = entry.effect().replay();
      if (id != null) {
        int source = Reloads.isMark(entry) ? read.getOrDefault(Reloads.fileOf(entry), -1) : place;
        List<Integer> first = source < 0 ? List.of() : originsOf(source);
        complete &= !first.isEmpty();
        commits.put(id, entry.sequence());
        origins.computeIfAbsent(id, unused -> new ArrayList<>()).addAll(first);
      }
    }
  }

  /** Reads no more of a table's ledger than some replay files need. */
  static Lineage of(List<String> ids, Warehouse warehouse, TableName table) {
    if (ids.isEmpty()) {
      return new Lineage(List.of());
    }
    Lineage recent = new Lineage(warehouse.ledger(table, Excerpt.sinceRejectsOf(ids)));
    return recent.complete ? recent : new Lineage(warehouse.ledger(table, Excerpt.ALL));
  }

  /** The loads that a replay file has the rejects of. None if its name does not say. */
  List<LedgerEntry> sourcesOf(String replay) {
    return originsOf(replay).stream().map(entries::get).toList();
  }

  /** For a replay file that has sources. */
  long commitOf(String replay) {
    return Replays.idOf(replay).map(commits::get).orElseThrow();
  }

  /**
   * The loads whose rows came with those of a replay file that has sources, and those after them.
   *
   * @param grouped whether the files of a commit count as one
   */
  Company companyOf(String replay, boolean grouped) {
    IntToLongFunction rank = turn -> grouped && turn >= 0 ? entries.get(turn).sequence() : turn;
    long own = rank.applyAsLong(Collections.min(originsOf(replay)));
    Company company = new Company(new ArrayList<>(), new ArrayList<>());
    for (int place = 0; place < entries.size(); place++) {
      long theirs = rank.applyAsLong(turnOf(place));
      if (theirs >= own && !Reloads.isMark(entries.get(place))) {
        (theirs == own ? company.own() : company.later()).add(entries.get(place));
      }
    }
    return company;
  }

  /** The replay files that were loaded, by each path that they have rows of. */
  Map<String, List<String>> replaysByPath() {
    Map<String, List<String>> replays = new HashMap<>();
    for (LedgerEntry entry : entries) {
      for (LedgerEntry source : sourcesOf(entry.path())) {
        replays.computeIfAbsent(source.path(), unused -> new ArrayList<>()).add(entry.path());
      }
    }
    return replays;
  }

  /** The entries, with each replay file straight after its own. */
  List<LedgerEntry> inTurns() {
    return IntStream.range(0, entries.size())
        .boxed()
        .sorted(Comparator.comparing(place -> turnOf(place) < 0 ? place : turnOf(place)))
        .map(entries::get)
        .toList();
  }

  /** Below 0 for a replay file whose rows are older than all the entries. */
  private int turnOf(int place) {
    return originsOf(place).stream().min(Comparator.naturalOrder()).orElse(-1);
  }

  private List<Integer> originsOf(int place) {
    String path = entries.get(place).path();
    return Replays.idOf(path).isPresent() ? originsOf(path) : List.of(place);
  }

  private List<Integer> originsOf(String replay) {
    return Replays.idOf(replay).map(origins::get).orElse(List.of());
  }
}
