package dev.lading.workbook;

import dev.lading.format.BrokenFileException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The sheets of an .xlsx or .xls file as CSV, the same in every locale and zone. A file that is
 * truncated, encrypted or no workbook throws {@link BrokenFileException}.
 */
public final class Sheets {
  /** In the CSV, a number that is spelled so has no quotes, and a text has them. */
  public static final Pattern LIKE_THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private Sheets() {}

  /** The visible sheets that hold a value, in the workbook's order. */
  public static List<String> names(Path workbook) throws IOException {
    List<String> names = new ArrayList<>();
    try (Book book = Book.open(workbook)) {
      for (Book.Tab tab : book.tabs()) {
        if (tab.visible()) {
          try (Book.Cursor rows = book.rows(tab.name())) {
            if (rows.next() != null) {
              names.add(tab.name());
            }
          }
        }
      }
    }
    return names;
  }

  /**
   * Writes one record for each row from the first to the last that has a value. Each is as wide as
   * the widest, so a blank row is a line of commas. Lines end in a line feed.
   *
   * @return whether any number is {@link #LIKE_THOUSANDS}
   */
  public static boolean writeCsv(Path workbook, String sheet, Writer csv) throws IOException {
    boolean pointed = false;
    try (Book book = Book.open(workbook)) {
      if (book.tabs().stream().noneMatch(tab -> tab.name().equals(sheet))) {
        throw new BrokenFileException("the workbook has no sheet named " + sheet);
      }
      int width = width(book, sheet);
      try (Book.Cursor rows = book.rows(sheet)) {
        int number = 0;
        for (Book.Line line = rows.next(); line != null; line = rows.next()) {
          while (++number < line.number()) {
            csv.write(record(List.of(), new BitSet(), width));
          }
          csv.write(record(line.cells(), line.numbers(), width));
          for (int column = 0; column < line.cells().size() && !pointed; column++) {
            pointed = line.numbers().get(column) && isLikeThousands(line.cells().get(column));
          }
        }
      }
    }
    return pointed;
  }

  /** The declared width counts cells that are only formatted, so a value has to confirm it. */
  private static int width(Book book, String sheet) throws IOException {
    int width = 0;
    try (Book.Cursor rows = book.rows(sheet)) {
      for (Book.Line line = rows.next(); line != null; line = rows.next()) {
        width = Math.max(width, line.cells().size());
        if (width == rows.declaredWidth()) {
          break;
        }
      }
    }
    return width;
  }

  private static String record(List<String> cells, BitSet numbers, int width) {
    StringBuilder record = new StringBuilder();
    for (int column = 0; column < Math.max(width, cells.size()); column++) {
      String cell = column < cells.size() ? cells.get(column) : "";
      record.append(column == 0 ? "" : ",");
      boolean quoted = needsQuotes(cell) || (!numbers.get(column) && isLikeThousands(cell));
      record.append(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
    }
    return record.append('\n').toString();
  }

  private static boolean isLikeThousands(String cell) {
    return cell.length() > 4
        && cell.charAt(cell.length() - 4) == '.'
        && LIKE_THOUSANDS.matcher(cell).matches();
  }

  private static boolean needsQuotes(String cell) {
    return cell.contains(",") || cell.contains("\"") || cell.contains("\n") || cell.contains("\r");
  }
}
