package dev.lading.report;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Rows of printable text in aligned columns. */
public final class TextTable {
  private static final String GAP = "  ";

  /** Each character below it takes one cell, and so needs no lookup. */
  private static final int FIRST_ACCENT = 0x300;

  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;
  private final IntPredicate alignsRight;

  /** A table whose columns align left, except those whose index {@code alignsRight} accepts. */
  public TextTable(int columns, IntPredicate alignsRight) {
    this.widths = new int[columns];
    this.alignsRight = alignsRight;
  }

  public void add(List<String> cells) {
    List<String> row = new ArrayList<>(cells);
    row.replaceAll(Text::printable);
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Math.max(widths[column], width(row.get(column)));
    }
    rows.add(row);
  }

  /** Adds a line under each column. */
  public void rule() {
    rows.add(List.of());
  }

  public List<String> lines() {
    return rows.stream().map(this::line).toList();
  }

  /** Forgets the rows and keeps the widths, for a table that is printed in parts. */
  public void clear() {
    rows.clear();
  }

  private String line(List<String> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = row.isEmpty() ? "─".repeat(widths[column]) : row.get(column);
      String padding = " ".repeat(widths[column] - width(cell));
      boolean isRight = alignsRight.test(column);
      line.append(isRight ? padding : cell).append(isRight ? cell : padding).append(GAP);
    }
    return line.toString().stripTrailing();
  }

  /** The cells that a terminal gives the text: none to an accent, two to an East Asian letter. */
  private static int width(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) >= FIRST_ACCENT) {
        return text.codePoints().map(TextTable::width).sum();
      }
    }
    return text.length();
  }

  private static int width(int codePoint) {
    if (Character.getType(codePoint) == Character.NON_SPACING_MARK) {
      return 0;
    }
    if (codePoint < 0x3000) {
      return 1;
    }
    return switch (UnicodeScript.of(codePoint)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL -> 2;
      default -> 1;
    };
  }
}
