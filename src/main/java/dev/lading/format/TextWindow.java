package dev.lading.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Arrays;

/**
 * A stream of characters that keeps the current record in one array, so that a reader can look
 * ahead freely and quote the record afterwards. Offsets count from the record's start.
 */
final class TextWindow implements Closeable {
  static final int END = -1;

  private final Reader input;
  private char[] buffer = new char[8192];
  private int start;
  private int limit;
  private long line = 1;

  TextWindow(Reader input) {
    this.input = input;
  }

  /** The line on which the record starts. */
  long line() {
    return line;
  }

  int at(int offset) throws IOException {
    return start + offset < limit ? buffer[start + offset] : fill(offset);
  }

  /** The first offset from this one that holds either character or a line break, or the end. */
  int seek(int offset, char one, char other) throws IOException {
    int next = offset;
    while (at(next) != END) {
      for (int index = start + next; index < limit; index++) {
        char found = buffer[index];
        if (found == one || found == other || found == '\n' || found == '\r') {
          return index - start;
        }
      }
      next = limit - start;
    }
    return next;
  }

  boolean startsWith(String text, int offset) throws IOException {
    for (int index = 0; index < text.length(); index++) {
      if (at(offset + index) != text.charAt(index)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the characters that have been read between two offsets are this text. */
  boolean holds(String text, int from, int to) {
    return to - from == text.length()
        && text.contentEquals(CharBuffer.wrap(buffer, start + from, to - from));
  }

  String text(int from, int to) {
    return new String(buffer, start + from, to - from);
  }

  /** The length of the line break at an offset: 0, 1, or 2 for CRLF. */
  int lineBreakAt(int offset) throws IOException {
    int found = at(offset);
    if (found == '\r') {
      return at(offset + 1) == '\n' ? 2 : 1;
    }
    return found == '\n' ? 1 : 0;
  }

  /** Starts the next record after so many characters, which hold so many line breaks. */
  void advance(int characters, int lineBreaks) {
    start += characters;
    line += lineBreaks;
  }

  private int fill(int offset) throws IOException {
    while (start + offset >= limit) {
      if (offset > Limits.RECORD_CHARACTERS) {
        throw Limits.recordTooLong(line);
      }
      if (start > 0) {
        System.arraycopy(buffer, start, buffer, 0, limit - start);
        limit -= start;
        start = 0;
      } else if (limit == buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(2 * limit, Limits.RECORD_CHARACTERS + 1));
      }
      int read = input.read(buffer, limit, buffer.length - limit);
      if (read < 0) {
        return END;
      }
      limit += read;
    }
    return buffer[start + offset];
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
