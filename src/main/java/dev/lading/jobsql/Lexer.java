package dev.lading.jobsql;

import dev.lading.jobsql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into tokens, and drops its three kinds of comment. */
final class Lexer {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<space> [\\s\\h\\uFEFF]++ | (?:--|//) [^\\n\\r]*+ | /\\* (?s:.*?) \\*/ )
          | (?<word> [\\p{L}_$] [\\p{L}\\p{N}_$]*+ )
          | (?<name> " (?:[^"]++|"")*+ " )
          | (?<text> ' (?:[^']++|'')*+ ' )
          | (?<number> \\d++ )
          | (?<open> /\\* | ["'] )
          | (?s:.)
          """,
          Pattern.COMMENTS);

  private Lexer() {}

  /** The last token is the end. */
  static List<Token> tokens(String file, String script) {
    List<Token> tokens = new ArrayList<>();
    int line = 1;
    int lineStart = 0;
    int gapStart = 0;
    for (Matcher next = TOKEN.matcher(script); next.find(); ) {
      if (next.start("space") < 0) {
        String gap = script.substring(gapStart, next.start());
        Token token =
            new Token(kind(next), next.group(), gap, file, line, next.start() - lineStart + 1);
        if (next.start("open") >= 0) {
          throw token.error(token.source() + " is never closed.");
        }
        tokens.add(token);
        gapStart = next.end();
      }
      for (int at = next.start(); at < next.end(); at++) {
        if (script.charAt(at) == '\n') {
          line++;
          lineStart = at + 1;
        }
      }
    }
    tokens.add(new Token(Kind.END, "", " ", file, line, script.length() - lineStart + 1));
    return tokens;
  }

  private static Kind kind(Matcher match) {
    if (match.start("word") >= 0) {
      return Kind.WORD;
    }
    if (match.start("name") >= 0) {
      return Kind.QUOTED_NAME;
    }
    if (match.start("text") >= 0) {
      return Kind.TEXT;
    }
    return match.start("number") >= 0 ? Kind.NUMBER : Kind.SIGN;
  }
}
