package dev.lading.infer;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the rows that close a report: totals, what is worked out from them, and balances. */
final class Closing {
  static final int MOST_ROWS = 12;

  private final List<List<String>> rows;

  /** The indexes of the last rows that could be such, in their order. */
  private final List<Integer> run = new ArrayList<>();

  /** Looks at the rows above an end, but for those that are known to be no records. */
  Closing(List<List<String>> rows, int end, int width, Predicate<Integer> isAside) {
    this.rows = rows;
    for (int row = end - 1; row > 0 && run.size() < MOST_ROWS; row--) {
      List<String> cells = rows.get(row);
      if (!Cells.isBlank(cells) && !isAside.test(row)) {
        if (!isWorded(cells) && Cells.filled(cells).size() >= width) {
          break;
        }
        run.add(0, row);
      }
    }
  }

  /** Whether a row starts as one that closes a report does. */
  static boolean isWorded(List<String> row) {
    return Totals.couldBe(row) || Totals.couldFollow(row);
  }

  /** The rows from the first that could be totals, if no plain record follows it. Else none. */
  List<List<String>> totals() {
    for (int first = 0; first < run.size(); first++) {
      List<List<String>> rest = run.subList(first, run.size()).stream().map(rows::get).toList();
      List<List<String>> records = recordsAbove(run.get(first));
      // With no label a sum may be chance, and a gap in the next row is no more than that.
      boolean labelled = !Cells.isNumber(Cells.label(rest.get(0)));
      if (Totals.couldBe(rest.get(0))
          && rest.stream()
              .skip(1)
              .allMatch(row -> isWorded(row) || (labelled && hasGap(row, records)))) {
        return rest;
      }
    }
    return List.of();
  }

  /**
   * The indexes of the rows that no sum can prove, such as a balance, but that are plainly none of
   * the records.
   */
  List<Integer> summaries() {
    List<Integer> found = new ArrayList<>();
    for (int first = 0; first < run.size() && found.isEmpty(); first++) {
      List<Integer> rest = run.subList(first, run.size());
      List<List<String>> records = recordsAbove(rest.get(0));
      boolean setOff = Footer.isBelowGap(rows, rest.get(0));
      if (rest.stream()
          .map(rows::get)
          .allMatch(row -> isSummary(row, records, setOff) || isRemark(row, rest))) {
        rest.stream().filter(row -> isSummary(rows.get(row), records, setOff)).forEach(found::add);
        if (!found.isEmpty()) {
          rest.stream()
              .filter(row -> row > found.get(0) && Cells.filled(rows.get(row)).size() == 1)
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /** Whether a row is a balance whose words stand where the records have dates or numbers. */
  static boolean isOpeningBalance(List<String> row, List<List<String>> below) {
    return Wording.BALANCE.isIn(Cells.label(row))
        && Cells.isFigures(row)
        && isTypedIn(records(below), row.indexOf(Cells.label(row)));
  }

  private boolean isRemark(List<String> row, List<Integer> rest) {
    return isWorded(row)
        || (!row.equals(rows.get(rest.get(0)))
            && Cells.filled(row).size() == 1
            && Cells.hasOnlyWords(row));
  }

  private static boolean isSummary(List<String> row, List<List<String>> records, boolean setOff) {
    String label = Cells.label(row);
    if (Cells.filled(row).size() < 2 || !Cells.isFigures(row) || Wording.TOTAL.isIn(label)) {
      return false;
    }
    boolean misplaced = !Cells.isTyped(label) && isTypedIn(records, row.indexOf(label));
    if (Wording.BALANCE.isIn(label)) {
      return misplaced
          || (setOff && hasGap(row, records))
          || (row.get(0).isBlank() && isTypedIn(records, 0));
    }
    // A code in a column of numbers has digits, and a marker of no value is a value too.
    return setOff
        && misplaced
        && hasGap(row, records)
        && !Cells.isEmpty(label)
        && (isWorded(row) || label.strip().matches("\\D+ \\D+"));
  }

  private static boolean isTypedIn(List<List<String>> records, int column) {
    return isFilledIn(records, column)
        && Cells.areMostly(Cells.column(records, column), Cells::isTyped);
  }

  /** Whether a row lacks a cell that every record fills. */
  private static boolean hasGap(List<String> row, List<List<String>> records) {
    return !records.isEmpty()
        && IntStream.range(0, records.get(0).size())
            .anyMatch(column -> !isFilled(row, column) && isFilledIn(records, column));
  }

  private static boolean isFilledIn(List<List<String>> records, int column) {
    return records.stream().allMatch(row -> isFilled(row, column));
  }

  private static boolean isFilled(List<String> row, int column) {
    return column < row.size() && !row.get(column).isBlank();
  }

  private List<List<String>> recordsAbove(int row) {
    return records(rows.subList(Math.max(0, row - 2 * MOST_ROWS), row));
  }

  private static List<List<String>> records(List<List<String>> rows) {
    return rows.stream()
        .filter(row -> Cells.filled(row).size() > 1 && !Cells.isRule(row) && !isWorded(row))
        .toList();
  }
}
