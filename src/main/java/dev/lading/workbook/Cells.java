package dev.lading.workbook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.poi.ss.SpreadsheetVersion;

/** What the cells of a defining workbook can hold. */
final class Cells {
  static final int MAX_LENGTH = SpreadsheetVersion.EXCEL2007.getMaxTextLength();

  private static final Pattern ERROR =
      Pattern.compile("#(NULL!|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|N/A|SPILL!|CALC!)");

  /** What XML, YAML or {@link #tidy} would change. */
  private static final Pattern FRAGILE =
      Pattern.compile("[\\p{C}\\p{Z}&&[^ \n\t]&&[\\x00-\\uFFFF]]|_(?=x\\p{XDigit}{4}_)");

  private static final Pattern INVISIBLE = Pattern.compile("[\\u200B\\u200E\\u200F\\u2060\\uFEFF]");

  private Cells() {}

  /** Without the spaces that people and web pages leave in cells. */
  static String tidy(String cell) {
    return INVISIBLE
        .matcher(cell)
        .replaceAll("")
        .replace('\u00A0', ' ')
        .replace('\u202F', ' ')
        .replace("\r\n", "\n")
        .strip();
  }

  static boolean isError(String cell) {
    return ERROR.matcher(cell).matches();
  }

  /** Whether a text reads back from a cell as it was written. */
  static boolean keeps(String text) {
    return !text.isEmpty()
        && text.length() <= MAX_LENGTH
        && tidy(text).equals(text)
        && !isError(text)
        && !FRAGILE.matcher(text).find();
  }

  /** Any part of an outline as YAML on one line, which a cell keeps. */
  static String flow(Object value) {
    if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> flow(entry.getKey()) + ": " + flow(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Cells::flow).collect(joining(", ", "[", "]"));
    }
    String text = value.toString();
    if (text.matches("(?i)(?!null$)[a-z0-9]+")) {
      return text;
    }
    String quoted = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    return FRAGILE
        .matcher(quoted)
        .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
  }
}
