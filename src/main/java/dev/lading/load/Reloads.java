package dev.lading.load;

import dev.lading.schema.TableName;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.LedgerEntry.Effect;
import dev.lading.warehouse.LedgerEntry.Reach;
import dev.lading.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;

/**
 * The marks that reloads leave in a table's ledger. They have no path, since no file was loaded
 * that the ledger lacks.
 */
record Reloads(List<LedgerEntry> marks) {
  private static final String PATH = "";
  private static final String OF_FILE = "reload of ";

  static Reloads of(Warehouse warehouse, TableName table) {
    return new Reloads(warehouse.history(table, List.of(PATH)).of(PATH));
  }

  /** One for the commit, and one for each file that had rejects. */
  static List<LedgerEntry> marking(List<LedgerEntry> files) {
    Effect first = files.get(0).effect();
    List<LedgerEntry> marks = new ArrayList<>();
    marks.add(
        mark(
            "reload",
            new Effect(
                Reach.NOTHING, first.namesSource(), null, first.traits(), first.commitRows())));
    for (LedgerEntry file : files) {
      String replay = file.effect().replay();
      if (replay != null) {
        marks.add(
            mark(
                OF_FILE + file.path(),
                new Effect(Reach.NOTHING, first.namesSource(), replay, null, 0)));
      }
    }
    return marks;
  }

  static boolean isMark(LedgerEntry entry) {
    return entry.path().equals(PATH);
  }

  /** The name under which the file was read whose rejects a mark stands for. */
  static String fileOf(LedgerEntry mark) {
    return mark.version().substring(OF_FILE.length());
  }

  /**
   * A batch knows its files by name, so an earlier version of a path takes its hash for a folder.
   */
  static String nameOfEarlier(LedgerEntry entry) {
    return entry.hash().substring(0, 8) + "/" + entry.path();
  }

  boolean haveFollowed(long sequence) {
    return !marks.isEmpty() && latest().sequence() > sequence;
  }

  /** Whether a load has left rows that have no {@code _source_file} today. */
  boolean leaveNameless(LedgerEntry load) {
    return !load.empty()
        && !(haveFollowed(load.sequence()) ? latest() : load).effect().namesSource();
  }

  private LedgerEntry latest() {
    return marks.get(marks.size() - 1);
  }

  private static LedgerEntry mark(String version, Effect effect) {
    return new LedgerEntry(PATH, "", 0, version, false, null, effect, 0);
  }
}
