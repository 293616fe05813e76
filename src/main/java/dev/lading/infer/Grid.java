package dev.lading.infer;

import static dev.lading.infer.Cells.isBlank;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The first rows of a sheet, and how each compares with those below it. */
record Grid(List<List<String>> rows) {
  /** Whether a header is underlined. Where names are short, the dashes are as few. */
  boolean hasRuleUnder(int header) {
    return header + 1 < rows.size()
        && (Cells.isRule(rows.get(header + 1))
            || rows.get(header).stream()
                .map(name -> "-".repeat(name.length()))
                .toList()
                .equals(rows.get(header + 1)));
  }

  /**
   * Whether the row under a header has only words, such as "kg", and has them over typed columns.
   * Over a single one, a word is more likely a bad value, unless it is in brackets or is a sign.
   */
  boolean hasUnitsUnder(int header) {
    if (header + 3 >= rows.size() || !Cells.hasOnlyWords(rows.get(header + 1))) {
      return false;
    }
    List<String> cells = rows.get(header + 1);
    List<String> units =
        IntStream.range(0, cells.size())
            .filter(column -> differsFromBelow(header + 1, column))
            .mapToObj(column -> cells.get(column).strip())
            .toList();
    return units.stream().filter(unit -> !unit.matches(".*\\d.*")).count() > 1
        || units.stream().anyMatch(unit -> unit.matches("\\[.+]|\\(.+\\)|\\p{Sc}|%|°[CF]"));
  }

  boolean hasBalanceUnder(int header) {
    return header + 2 < rows.size()
        && Closing.isOpeningBalance(rows.get(header + 1), block(header + 1));
  }

  int nextFilled(int row) {
    return row + 1 + (int) rows.stream().skip(row + 1L).takeWhile(Cells::isBlank).count();
  }

  /** Whether a blank row is above, as it is above every row of a file that is double-spaced. */
  boolean isSetOff(int row) {
    return row > 0
        && row + 1 < rows.size()
        && isBlank(rows.get(row - 1))
        && !isBlank(rows.get(row + 1));
  }

  boolean isHeader(int row) {
    List<String> cells = rows.get(row);
    long typed = cells.stream().filter(Cells::isTyped).count();
    if (typed == 0 || isNumbering(row)) {
      return true;
    }
    long names =
        IntStream.range(0, cells.size()).filter(column -> differsFromBelow(row, column)).count();
    long years =
        IntStream.range(0, cells.size())
            .filter(column -> isYear(cells.get(column)))
            .filter(column -> !Cells.areMostly(Cells.column(block(row), column), Grid::isYear))
            .count();
    // After a value in the first cell, a word among numbers is a bad value.
    boolean startsAsRecord =
        Cells.isTyped(cells.get(0)) && !isYear(cells.get(0)) && !differsFromBelow(row, 0);
    return names > (startsAsRecord ? typed : 0) || (years == typed && years > 1);
  }

  /** Whether a row has only words, over words that start in the same way. */
  boolean looksLikeThoseBelow(int row) {
    List<String> cells = rows.get(row);
    return Cells.hasOnlyWords(cells)
        && !differsFromBelow(row)
        && !hasRuleUnder(row)
        && !Cells.column(block(row), 0).isEmpty()
        && IntStream.range(0, cells.size())
            .filter(column -> !cells.get(column).isBlank())
            .allMatch(
                column ->
                    Cells.column(block(row), column).stream()
                        .anyMatch(value -> startKind(value) == startKind(cells.get(column))));
  }

  /** Whether such a row is a record, since several have one of its values. One may by chance. */
  boolean isRecordOfWords(int row) {
    List<String> cells = rows.get(row);
    // One that starts as it does, or as a file does, may be the header again.
    List<List<String>> others =
        block(row).stream()
            .filter(
                other -> !other.get(0).equals(cells.get(0)) && !other.get(0).startsWith("\uFEFF"))
            .toList();
    return looksLikeThoseBelow(row)
        && IntStream.range(1, cells.size())
            .anyMatch(
                column ->
                    Collections.frequency(Cells.column(others, column), cells.get(column)) > 1);
  }

  private static int startKind(String cell) {
    return Character.getType(cell.strip().codePointAt(0));
  }

  /** Whether a row is ",0,1,2", as pandas heads an index and columns that have no names. */
  private boolean isNumbering(int row) {
    List<String> cells = rows.get(row);
    return row + 1 < rows.size()
        && rows.get(row + 1).get(0).equals("0")
        && IntStream.range(0, cells.size())
            .allMatch(
                place -> cells.get(place).equals(place == 0 ? "" : String.valueOf(place - 1)));
  }

  boolean differsFromBelow(int row) {
    return IntStream.range(0, rows.get(row).size())
        .anyMatch(column -> differsFromBelow(row, column));
  }

  /** Whether a cell is of another kind than nearly all the values in its column. */
  private boolean differsFromBelow(int row, int column) {
    String cell = rows.get(row).get(column).strip();
    return !Cells.isEmpty(cell)
        && !Cells.isNumber(cell)
        && !Numeral.isNonFinite(cell)
        && Cells.areMostly(
            Cells.column(block(row), column),
            Cells.isTyped(cell) ? Cells::isNumber : Cells::isTyped);
  }

  /** The rows below one, down to a blank row that something else may follow. */
  List<List<String>> block(int row) {
    int end = row + 2;
    while (end < rows.size()
        && !(isBlank(rows.get(end))
            && !isBlank(rows.get(end - 1))
            && !isBlank(rows.get(end - 2)))) {
      end++;
    }
    return rows.subList(row + 1, Math.min(end, rows.size()));
  }

  private static boolean isYear(String cell) {
    return cell.strip().matches("(19|20)\\d\\d");
  }
}
