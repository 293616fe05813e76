package dev.lading.load;

import java.util.List;

/**
 * Where a run takes its files from.
 *
 * @param incoming whether from the incoming folders too, and not only from the stage area
 * @param files if there are any, the only ones to load
 * @param leavesFiles whether they stay where they are, whatever {@code afterLoad} says
 * @param reloads whether they are those that a table has loaded, to build it again
 * @param sparesRows whether such a reload stops at rows that came from none of them
 */
public record Origin(
    boolean incoming,
    List<String> files,
    boolean leavesFiles,
    boolean reloads,
    boolean sparesRows) {
  public static final Origin EVERYWHERE = new Origin(true, List.of(), false, false, false);

  public static Origin stageOr(List<String> files, boolean leavesFiles) {
    return new Origin(false, files, leavesFiles, false, false);
  }

  public static Origin ledger(boolean sparesRows) {
    return new Origin(false, List.of(), true, true, sparesRows);
  }
}
