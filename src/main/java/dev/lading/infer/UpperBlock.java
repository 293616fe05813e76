package dev.lading.infer;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import dev.lading.format.RowSplitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A run of rows above a wider header, which may be a table rather than remarks on the one below.
 *
 * @param start the index of its first row
 * @param names its header's filled cells, or none if it starts with a record
 * @param lower the index of the wider header
 */
record UpperBlock(Grid grid, int start, List<String> names, List<List<String>> records, int lower) {
  /** So few rows may be of one kind by chance. */
  private static final int FEW_ROWS = 3;

  private static final int MOST_SUMMARY_ROWS = 12;

  /** The longest block above a header that cannot be passed over as its details or its summary. */
  static Optional<UpperBlock> above(Grid grid, int lower) {
    List<UpperBlock> blocks = new ArrayList<>();
    for (int row = 0; row < lower; row++) {
      List<String> cells = grid.rows().get(row);
      if (!Cells.isBlank(cells) && !Cells.isComment(cells) && !Cells.isLabel(cells)) {
        blocks.add(startingAt(grid, row, lower));
      }
    }
    // Each of a table's own rows starts a block too, which must not be judged apart from it.
    List<UpperBlock> tables = new ArrayList<>();
    int end = 0;
    for (UpperBlock block : blocks) {
      if (block.start >= end && block.isTable()) {
        tables.add(block);
        end = block.start + 1 + grid.block(block.start).size();
      }
    }
    return tables.stream()
        .filter(block -> !block.isSummary())
        .max(comparingInt(block -> block.records.size()));
  }

  private static UpperBlock startingAt(Grid grid, int start, int lower) {
    List<String> first = grid.rows().get(start);
    boolean headed = Cells.hasOnlyWords(first);
    int end = Math.min(lower, start + 1 + grid.block(start).size());
    List<List<String>> records = recordsIn(grid.rows().subList(start + (headed ? 1 : 0), end));
    return new UpperBlock(grid, start, headed ? Cells.filled(first) : List.of(), records, lower);
  }

  private static List<List<String>> recordsIn(List<List<String>> rows) {
    return rows.stream()
        .filter(row -> !Cells.isBlank(row) && !Cells.isRule(row) && !Cells.isComment(row))
        .toList();
  }

  /** Whether this is the file's table, and what stands below a second one. */
  boolean isMainTable() {
    return grid.rows().subList(start, lower).stream().anyMatch(Cells::isBlank)
        && !couldBeDetails()
        && !(records.size() <= MOST_SUMMARY_ROWS && hasTheOnlyAggregates())
        && (records.size() > below().size()
            || (standsOverSummary() && 2 * records.size() > below().size()));
  }

  private boolean isTable() {
    if (records.isEmpty()) {
      return false;
    }
    List<String> first = records.get(0);
    if (names.isEmpty()) {
      return records.size() > FEW_ROWS && Cells.areMostly(labels(), Cells::isTyped);
    }
    if (Cells.filled(first).size() > names.size() + 1
        || (names.size() == 1 && (records.size() <= FEW_ROWS || Cells.filled(first).size() > 1))) {
      return false;
    }
    if (Cells.hasOnlyWords(first) && standsOverSummary()) {
      return records.size() > Math.max(FEW_ROWS, below().size());
    }
    if (couldBeDetails() && names.get(1).matches(".*\\d.*")) {
      return false;
    }
    // Among details, a number or two may stand by chance, and so may a few dates.
    boolean labelled = Cells.hasOnlyWords(labels());
    return IntStream.range(0, RowSplitter.extent(grid.rows().get(start)))
        .mapToObj(column -> Cells.column(records, column))
        .anyMatch(
            values ->
                areLargely(values, Cells::isNumber)
                    ? !labelled || records.size() > 1
                    : Cells.areMostly(values, cell -> Cells.isTyped(cell) && !Cells.isNumber(cell))
                        && (!labelled || records.size() > FEW_ROWS));
  }

  /** Leaves room for a bad value in a short column. */
  private static boolean areLargely(List<String> values, Predicate<String> kind) {
    return 3 * values.stream().filter(kind).count() > 2L * values.size();
  }

  /** Whether its rows are pairs of a label and a value, with nothing to show a header over them. */
  private boolean couldBeDetails() {
    return names.size() == 2
        && Cells.hasOnlyWords(labels())
        && names.stream().noneMatch(Wording.USUAL_NAME::isIn)
        && !standsOverSummary();
  }

  private boolean isSummary() {
    if (records.size() <= MOST_SUMMARY_ROWS
        && (isWordedAsDetails() || (hasTheOnlyAggregates() && hasLabelsFromBelow()))) {
      return true;
    }
    if (records.size() > below().size() || standsOverSummary()) {
      return false;
    }
    if (aggregates(names) > aggregates(lowerNames())
        || (hasLabelsFromBelow() && records.size() < below().size())) {
      return true;
    }
    // With only the lower one's names, it may be the same export from before a column was added.
    return (records.size() <= MOST_SUMMARY_ROWS || couldBeDetails())
        && 2 * records.size() <= below().size()
        && (records.size() <= FEW_ROWS || Cells.hasOnlyWords(labels()) || sharesALabel())
        && (names.isEmpty() || !folded(lowerNames()).containsAll(folded(names)));
  }

  private boolean isWordedAsDetails() {
    long worded =
        labels().stream()
            .filter(label -> Wording.DETAIL.isIn(label) || Wording.AGGREGATE.isIn(label))
            .count();
    return Cells.hasOnlyWords(labels())
        && (2 * worded > records.size()
            || (!names.isEmpty() && headsFacts() && !standsOverSummary()));
  }

  private boolean headsFacts() {
    return Wording.SUMMARY.isIn(names.get(0)) || folded(names).equals(Set.of("name", "value"));
  }

  /** Whether its rows are the groups of one of the lower table's columns. */
  private boolean hasLabelsFromBelow() {
    Set<String> labels = Set.copyOf(labels());
    return Cells.hasOnlyWords(labels())
        && labels.size() == records.size()
        && IntStream.range(0, grid.rows().get(lower).size())
            .anyMatch(column -> Cells.areMostly(Cells.column(below(), column), labels::contains));
  }

  /** A summary by day or by month is of a table that has such a date. */
  private boolean sharesALabel() {
    List<String> labels = labels();
    return below().stream()
        .flatMap(List::stream)
        .anyMatch(cell -> labels.stream().anyMatch(cell::startsWith));
  }

  private boolean hasTheOnlyAggregates() {
    return aggregates(names) > 0 && aggregates(lowerNames()) == 0;
  }

  private boolean standsOverSummary() {
    return below().size() <= MOST_SUMMARY_ROWS
        && aggregates(lowerNames()) > aggregates(names)
        && 2 * aggregates(lowerNames()) >= lowerNames().size();
  }

  private static long aggregates(List<String> names) {
    return names.stream().filter(Wording.AGGREGATE::isIn).count();
  }

  private static Set<String> folded(List<String> names) {
    return names.stream().map(FieldMatcher::fold).collect(toSet());
  }

  private List<String> labels() {
    return records.stream().map(Cells::label).toList();
  }

  private List<String> lowerNames() {
    return Cells.filled(grid.rows().get(lower));
  }

  private List<List<String>> below() {
    return recordsIn(grid.block(lower));
  }
}
