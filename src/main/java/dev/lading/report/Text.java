package dev.lading.report;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.Locale;

/** Users' text and figures, made fit to show to a person. */
public final class Text {
  private Text() {}

  /** Spells out each character that could move the cursor, restyle a terminal or reorder a line. */
  public static String printable(String text) {
    // A query may print millions of cells, nearly all of which need no copy.
    int index = 0;
    while (index < text.length() && isPrintable(text.charAt(index))) {
      index++;
    }
    if (index == text.length()) {
      return text;
    }
    StringBuilder result = new StringBuilder(text.substring(0, index));
    for (; index < text.length(); index++) {
      char character = text.charAt(index);
      switch (character) {
        case '\n' -> result.append("\\n");
        case '\r' -> result.append("\\r");
        case '\t' -> result.append("\\t");
        default -> {
          if (isPrintable(character)) {
            result.append(character);
          } else {
            result.append("\\u").append(HexFormat.of().toHexDigits(character));
          }
        }
      }
    }
    return result.toString();
  }

  /** A printable message that keeps its lines. The indent stops one from passing for a new one. */
  public static String paragraph(String message, String indent) {
    return message.lines().map(Text::printable).collect(joining("\n" + indent));
  }

  /** At most {@code limit} characters, of which the last is an ellipsis if any were cut. */
  public static String shorten(String text, int limit) {
    return text.codePointCount(0, text.length()) <= limit
        ? text
        : text.substring(0, text.offsetByCodePoints(0, limit - 1)) + "…";
  }

  /** With thousands marks. A {@code Formatter} would load locale data into every small run. */
  public static String number(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** "1 row", "1,200 rows". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  static String duration(long millis) {
    if (millis < 1_000) {
      return millis + " ms";
    }
    long seconds = millis / 1_000;
    return seconds < 60
        ? seconds + "." + millis % 1_000 / 100 + " s"
        : seconds / 60 + " min " + seconds % 60 + " s";
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static boolean isPrintable(char character) {
    return !Character.isISOControl(character) && !controlsLayout(character);
  }

  /** Line and paragraph separators, and bidirectional embeddings, overrides and isolates. */
  private static boolean controlsLayout(char character) {
    return (character >= 0x2028 && character <= 0x202e)
        || (character >= 0x2066 && character <= 0x2069);
  }
}
