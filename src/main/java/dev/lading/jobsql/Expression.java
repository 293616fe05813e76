package dev.lading.jobsql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** SQL that is passed on as it stands, but for its system columns. The engine judges the rest. */
record Expression(List<Token> tokens) {
  /** Reads up to a comma, a closing bracket or {@code ON VIOLATION} that is not within it. */
  static Expression read(Cursor cursor) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    while (!cursor.atEndOfStatement() && (depth > 0 || !ends(cursor))) {
      Token token = cursor.next();
      SystemColumn.named(token);
      if (token.is("SELECT")) {
        throw Cursor.unsupported(token, "SELECT here", "An expression sees one row.");
      }
      depth += token.is("(") || token.is("[") || token.is("{") ? 1 : 0;
      depth -= token.is(")") || token.is("]") || token.is("}") ? 1 : 0;
      if (cursor.peek().gap().matches("(?s)\\h*//.*")) {
        throw token.error(
            "the // after this could start a comment or divide. Write -- for a comment, or divide(a, b).");
      }
      tokens.add(token);
    }
    if (tokens.isEmpty() || depth != 0) {
      throw cursor.unexpected(tokens.isEmpty() ? "an expression" : "brackets that match");
    }
    return new Expression(tokens);
  }

  String sql(Function<SystemColumn, String> system) {
    return tokens.stream()
        .map(
            token ->
                (token.spaced() ? " " : "")
                    + SystemColumn.named(token).map(system).orElse(token.source()))
        .collect(joining())
        .strip();
  }

  private static boolean ends(Cursor cursor) {
    Token next = cursor.peek();
    return next.is(",") || next.is(")") || (next.is("ON") && cursor.peek(1).is("VIOLATION"));
  }
}
