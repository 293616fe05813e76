package dev.lading.format;

import static dev.lading.format.TextWindow.END;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * The records of a JSON file. It finds each record's extent itself and has Jackson parse that text,
 * because a parser that has met an error cannot go on to the next record.
 */
public final class JsonReader implements RecordReader {

  /**
   * Files that were joined keep their byte-order marks, and RFC 7464 has a separator of its own.
   */
  private static final String BETWEEN_RECORDS = " \t,\uFEFF\u001e";

  private final TextWindow window;
  private final JsonShape shape;
  private final boolean wrapped;
  private boolean inArray;
  private int length;
  private int lineBreaks;
  private String text = "";
  private Value.Fields fields = Value.Fields.NONE;
  private @Nullable String problem;

  /** Reads records, which start after so many characters if an object wraps their array. */
  public JsonReader(Reader input, JsonShape shape, long wrapper) throws IOException {
    this.window = new TextWindow(input);
    this.shape = shape;
    this.wrapped = wrapper > 0;
    for (long skipped = 0; skipped < wrapper; skipped++) {
      window.advance(1, window.lineBreakAt(0) == 1 ? 1 : 0);
    }
  }

  @Override
  public boolean next() throws IOException {
    window.advance(length, lineBreaks);
    length = 0;
    lineBreaks = 0;
    if (!skipToRecord()) {
      return false;
    }
    measure();
    text = window.text(0, length);
    fields = Value.Fields.NONE;
    problem = null;
    try {
      if (JsonValues.parse(text) instanceof Value.Fields parsed) {
        fields = parsed;
        if ((text.contains("\\ud") || text.contains("\\uD"))
            && !UTF_8.newEncoder().canEncode(JsonValues.print(parsed))) {
          problem = "it escapes half of a Unicode character, which is no text";
        }
      } else {
        problem = "a record must be a JSON object";
      }
    } catch (JsonProcessingException e) {
      // Jackson goes on to name its own settings and classes, which mean nothing to a user.
      String reason = e.getOriginalMessage().split(":| \\(", 2)[0];
      // It may also quote half of a character.
      problem = "not valid JSON: " + reason.replaceAll("\\p{Cs}", "?");
    }
    return true;
  }

  private boolean skipToRecord() throws IOException {
    while (true) {
      int character = window.at(0);
      int lineBreak = window.lineBreakAt(0);
      if (character == END) {
        if (inArray) {
          throw new BrokenFileException("its JSON array is never closed; it may be cut short");
        }
        return false;
      }
      if (wrapped && inArray && character == ']') {
        return false;
      }
      if (shape == JsonShape.ARRAY && character == (inArray ? ']' : '[')) {
        inArray = !inArray;
      } else if (lineBreak == 0 && BETWEEN_RECORDS.indexOf(character) < 0) {
        return true;
      }
      window.advance(Math.max(lineBreak, 1), Math.min(lineBreak, 1));
    }
  }

  private void measure() throws IOException {
    int depth = 0;
    boolean inString = false;
    boolean bracketed = window.at(0) == '{' || window.at(0) == '[';
    for (; ; length++) {
      int character = window.at(length);
      if (character == END && shape != JsonShape.LINES && bracketed) {
        throw new BrokenFileException(
            "the JSON record at line " + line() + " is never closed; it may be cut short");
      }
      if (character == END || character == '\n' || character == '\r') {
        if (character == END || shape == JsonShape.LINES || !bracketed) {
          return;
        }
        lineBreaks += window.lineBreakAt(length) == 1 ? 1 : 0;
      } else if (inString) {
        inString = character != '"';
        length += character == '\\' && window.at(length + 1) >= ' ' ? 1 : 0;
      } else if (character == '"') {
        inString = true;
      } else if (!bracketed) {
        if (inArray && (character == ',' || character == ']')) {
          return;
        }
      } else if ((character == '{' || character == '[') && ++depth > Limits.DEPTH) {
        throw new BrokenFileException(
            "line " + line() + " is nested deeper than the limit of " + Limits.DEPTH + " levels");
      } else if ((character == '}' || character == ']') && --depth == 0) {
        length++;
        if (shape != JsonShape.LINES || isLastOnLineOrBeforeRecord()) {
          return;
        }
        // Text after the closing bracket means that the line is damaged, and its start with it.
        length = window.seek(length, '\n', '\n');
        return;
      }
    }
  }

  private boolean isLastOnLineOrBeforeRecord() throws IOException {
    int offset = length;
    while (window.at(offset) == ' ' || window.at(offset) == '\t' || window.at(offset) == ',') {
      offset++;
    }
    return window.at(offset) == '{' || window.at(offset) == END || window.lineBreakAt(offset) > 0;
  }

  @Override
  public long line() {
    return window.line();
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public Value.Fields fields() {
    return fields;
  }

  @Override
  public @Nullable String problem() {
    return problem;
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
