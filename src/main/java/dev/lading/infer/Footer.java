package dev.lading.infer;

import dev.lading.format.DelimitedShape;
import dev.lading.format.RowSplitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What stands below the records of delimited text.
 *
 * @param asides the text of each row that is no record, and what it is
 * @param totals the last rows, from one that could be of totals, or none
 * @param secondTable the text of the row that heads another table
 */
public record Footer(
    Map<String, String> asides, List<List<String>> totals, @Nullable String secondTable) {
  public static final Footer NONE = new Footer(Map.of(), List.of(), null);

  /** How far above the end a row of totals is looked for. */
  public static final int MOST_CLOSING_ROWS = Closing.MOST_ROWS;

  /** How SQL clients sign off, and the mark with which DOS programs end a file. */
  private static final Pattern SIGN_OFF =
      Pattern.compile(
          "\\(\\d+ (rows?|row\\(s\\))( affected)?\\)|\\d+ rows? (selected\\.|in set \\(.*\\))|\\x1a");

  /** Whether a file's last row could be anything but a record. */
  public static boolean couldEndWith(List<String> row) {
    return Cells.filled(row).size() == 1 || Cells.isRule(row) || Closing.isWorded(row);
  }

  /**
   * Looks at the last rows of a file, of which none is its header, and at the text of each.
   *
   * @param firstGap the first row at which the table could end
   */
  public static Footer of(
      List<List<String>> rows, List<String> texts, List<String> names, int firstGap) {
    int second = secondTable(rows, names, firstGap);
    Map<String, String> asides = new HashMap<>();
    Map<String, String> notes = new HashMap<>();
    int end = second < 0 ? rows.size() : second;
    for (int last = end - 1; last >= 0; last--) {
      List<String> row = rows.get(last);
      List<String> filled = Cells.filled(row);
      if (filled.isEmpty()) {
        if (isGap(rows, last)) {
          asides.putAll(notes);
        }
      } else if (SIGN_OFF.matcher(texts.get(last).strip()).matches()
          || (row.size() < names.size() && Cells.isRule(row))) {
        asides.put(texts.get(last), DelimitedShape.DECORATION);
      } else if (names.size() > 1 && filled.size() == 1 && isNote(row, names)) {
        notes.put(texts.get(last), "a note below the table");
      } else {
        break;
      }
    }
    Closing closing =
        new Closing(rows, end, names.size(), row -> asides.containsKey(texts.get(row)));
    closing.summaries().forEach(row -> asides.put(texts.get(row), "a summary below the table"));
    return new Footer(asides, closing.totals(), second < 0 ? null : texts.get(second));
  }

  /** Whether only blank rows stand between a row and the end of a run of rows. */
  static boolean isBelowGap(List<List<String>> rows, int row) {
    int blank = row;
    while (blank > 0 && Cells.isBlank(rows.get(blank - 1))) {
      blank--;
    }
    return isGap(rows, blank);
  }

  private static boolean isNote(List<String> row, List<String> names) {
    return row.size() < names.size()
        || (Cells.hasOnlyWords(row) && Cells.filled(row).get(0).strip().contains(" "));
  }

  /** Whether a blank row ends a run of rows, which it does not where every other row is blank. */
  private static boolean isGap(List<List<String>> rows, int row) {
    return row > 0
        && Cells.isBlank(rows.get(row))
        && !Cells.isBlank(rows.get(row - 1))
        && (row == 1 || !Cells.isBlank(rows.get(row - 2)));
  }

  /** The first row after a gap that has names where the rows above have values, or -1. */
  static int secondTable(List<List<String>> rows, List<String> names, int firstGap) {
    for (int gap = Math.max(2, firstGap); gap < rows.size(); gap++) {
      if (isGap(rows, gap)) {
        int row = gap;
        while (row < rows.size() && Cells.filled(rows.get(row)).size() < 2) {
          row++;
        }
        if (row + 1 < rows.size()
            && heads(rows.get(row), rows.get(row + 1), rows.subList(0, gap), names)) {
          return row;
        }
      }
    }
    return -1;
  }

  /** One word among numbers may be a bad value, so it takes a second sign. */
  private static boolean heads(
      List<String> row, List<String> next, List<List<String>> above, List<String> names) {
    long known = row.stream().map(String::strip).filter(names::contains).count();
    List<String> filled = Cells.filled(row);
    if (!Cells.hasOnlyWords(row)
        || Cells.isBlank(next)
        || known == filled.size()
        || filled.stream().distinct().count() < filled.size()) {
      return false;
    }
    int words = 0;
    int wordsBelow = 0;
    for (int column = 0; column < RowSplitter.extent(row); column++) {
      String below = column < next.size() ? next.get(column) : "";
      List<String> values = Cells.column(above, column);
      boolean beyond = column >= names.size() && values.isEmpty() && Cells.isTyped(below);
      if (!Cells.isEmpty(row.get(column)) && (beyond || Cells.areMostly(values, Cells::isTyped))) {
        words++;
        wordsBelow +=
            Cells.isEmpty(below) || Cells.isTyped(below) || below.equals(row.get(column)) ? 0 : 1;
      }
    }
    return words > 0 && words + wordsBelow + known > 1;
  }
}
