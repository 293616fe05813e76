package dev.lading.load;

import dev.lading.project.WriteStrategy;
import dev.lading.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files for one commit, in the order in which they load.
 *
 * @param grouped whether they count as one file. If not, the commit gives what one for each would
 * @param hasHooks whether their table has SQL or expectations that run for each commit
 * @param refusal why no strategy takes them, if none does
 */
record Lot(
    List<Arrival> files,
    WriteStrategy strategy,
    boolean grouped,
    boolean hasHooks,
    @Nullable String refusal) {
  Lot withFiles(List<Arrival> others) {
    return new Lot(others, strategy, grouped, hasHooks, refusal);
  }

  /** In their order, with at most so many files each. */
  List<Lot> inPartsOf(int most) {
    List<Lot> parts = new ArrayList<>();
    for (int from = 0; from < files.size(); from += most) {
      parts.add(withFiles(files.subList(from, Math.min(from + most, files.size()))));
    }
    return parts;
  }

  List<StoredFile> storedFiles() {
    return files.stream().map(Arrival::file).toList();
  }

  boolean appends() {
    return strategy.type() == WriteStrategy.Type.APPEND;
  }

  /** Whether it must not take several commits, each of which would run hooks meant for all. */
  boolean needsOneCommit() {
    return isIndivisible() || (grouped && hasHooks);
  }

  /** Whether one file that cannot load stops all the others: half a snapshot is a wrong one. */
  boolean isIndivisible() {
    return grouped && !appends();
  }
}
