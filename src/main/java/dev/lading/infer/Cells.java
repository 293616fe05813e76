package dev.lading.infer;

import dev.lading.format.RowSplitter;
import dev.lading.project.DecimalMark;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What cells and rows look like, to tell records from the names and remarks around them. */
final class Cells {
  /** Spellings that no type takes, and that nobody gives a column for its name. */
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i:true|false)|NaN|[\\w.+-]+@[\\w-]+\\.[\\w.-]+|https?://\\S+|\\d\\d?:\\d\\d(:\\d\\d)?"
              + "|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|[-(]?\\p{Sc} ?-?\\d[\\d.,]*\\)?|-?\\d[\\d.,]*\\h?\\p{Sc}");

  private static final Pattern LINE = Pattern.compile("[-=+:| ]*");

  private static final Pattern FIGURE =
      Pattern.compile("\\P{L}*((EUR|USD|GBP|CHF|CAD|AUD|JPY|INR|CR|DR)\\P{L}*)?");

  private Cells() {}

  static boolean isEmpty(String cell) {
    return cell.isBlank() || NullMarkers.contains(cell.strip());
  }

  static boolean isNumber(String cell) {
    return Numeral.parse(cell.strip(), DecimalMark.POINT) != null
        || Numeral.parse(cell.strip(), DecimalMark.COMMA) != null;
  }

  /** Whether a cell is plainly a value, such as a number, a date or an address, and no name. */
  static boolean isTyped(String cell) {
    String text = cell.strip();
    return isNumber(text) || Moment.parse(text) != null || VALUE.matcher(text).matches();
  }

  static boolean isBlank(List<String> row) {
    return RowSplitter.extent(row) == 0;
  }

  static List<String> filled(List<String> row) {
    return row.stream().filter(cell -> !cell.isBlank()).toList();
  }

  /** A row's first cell that is not blank, or else nothing. */
  static String label(List<String> row) {
    for (String cell : row) {
      if (!cell.isBlank()) {
        return cell;
      }
    }
    return "";
  }

  /** Whether a row has no words after its label, but for a currency's code. */
  static boolean isFigures(List<String> row) {
    return filled(row).stream().skip(1).allMatch(cell -> FIGURE.matcher(cell).matches());
  }

  static boolean hasOnlyWords(List<String> row) {
    return row.stream().noneMatch(Cells::isTyped);
  }

  /** Whether a row is a line drawn with dashes, as SQL clients put one under the names. */
  static boolean isRule(List<String> row) {
    return row.stream().allMatch(cell -> LINE.matcher(cell).matches())
        && row.stream().anyMatch(cell -> cell.contains("---") || cell.contains("==="));
  }

  static boolean isComment(List<String> row) {
    return row.get(0).startsWith("# ") || row.get(0).startsWith("##");
  }

  static boolean isLabel(List<String> row) {
    return row.get(0).strip().endsWith(":");
  }

  static boolean isProse(List<String> row) {
    return row.size() > 1 && row.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
  }

  /** The values that some rows have in one column. */
  static List<String> column(List<List<String>> rows, int column) {
    return rows.stream()
        .filter(row -> column < row.size() && !isEmpty(row.get(column)) && !isRule(row))
        .map(row -> row.get(column))
        .toList();
  }

  /** Whether there are values, and nine in ten of them are of a kind. */
  static boolean areMostly(List<String> values, Predicate<String> kind) {
    return !values.isEmpty() && values.stream().filter(kind).count() * 10 >= values.size() * 9L;
  }
}
