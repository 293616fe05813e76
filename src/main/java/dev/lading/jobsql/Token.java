package dev.lading.jobsql;

import dev.lading.error.LadingException;
import java.util.Locale;

/**
 * A word, a literal or a sign of a script.
 *
 * @param source as it was written, with its quotes
 * @param gap the space and the comments before it
 */
record Token(Kind kind, String source, String gap, String file, int line, int column) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    TEXT,
    NUMBER,
    SIGN,
    END
  }

  /** Without the quotes. */
  String value() {
    if (kind != Kind.QUOTED_NAME && kind != Kind.TEXT) {
      return source;
    }
    String quote = source.substring(0, 1);
    return source.substring(1, source.length() - 1).replace(quote + quote, quote);
  }

  /** As names and keywords are compared. */
  String folded() {
    return value().toLowerCase(Locale.ROOT);
  }

  boolean spaced() {
    return !gap.isEmpty();
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  boolean is(String keywordOrSign) {
    return (kind == Kind.WORD || kind == Kind.SIGN) && source.equalsIgnoreCase(keywordOrSign);
  }

  LadingException error(String message) {
    return LadingException.configuration(
        "%s, line %s, column %s: %s".formatted(file, line, column, message));
  }

  /** Never a text's own characters, which may be a key. */
  @Override
  public String toString() {
    return switch (kind) {
      case TEXT -> "a text in quotes";
      case END -> "the end of the script";
      case WORD, QUOTED_NAME, NUMBER, SIGN -> source;
    };
  }
}
