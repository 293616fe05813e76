package dev.lading.transform;

import dev.lading.engine.Sql;
import java.util.regex.Pattern;

/** How a warehouse's SQL spells comments, texts and quoted names. */
enum Syntax {
  STANDARD("--", "[Ee]" + escaped("'") + "|'(?:[^']++|'')*+'"),
  SNOWFLAKE("--|//", escaped("'")),
  DATABRICKS("--", escaped("'") + "|" + escaped("\"")),
  BIGQUERY("--|#", "'{3}.*?'{3}|\"{3}.*?\"{3}|" + escaped("'") + "|" + escaped("\""));

  /** Finds each token. Its first group is a comment. */
  final Pattern tokens;

  Syntax(String lineComment, String texts) {
    this.tokens =
        Pattern.compile(
            "(?s)((?:%s)[^\\n]*+|/\\*.*?\\*/)|%s".formatted(lineComment, texts)
                + "|\\$(?<tag>\\w*)\\$.*?\\$\\k<tag>\\$|\"(?:[^\"]++|\"\")*+\"|`[^`]*+`|[\\p{L}\\w$]++|\\S");
  }

  static Syntax of(String engine) {
    return switch (engine) {
      case "snowflake" -> SNOWFLAKE;
      case "databricks" -> DATABRICKS;
      case "bigquery" -> BIGQUERY;
      default -> STANDARD;
    };
  }

  /** Bare where it can be, so that the warehouse folds its case as it does the user's own names. */
  String spell(String name) {
    if (name.matches("[A-Za-z_]\\w*")) {
      return name;
    }
    return this == BIGQUERY || this == DATABRICKS ? "`" + name + "`" : Sql.name(name);
  }

  /** A text in which a quote after a backslash does not end it. */
  private static String escaped(String quote) {
    return "%1$s(?:[^%1$s\\\\]++|\\\\.|%1$s%1$s)*+%1$s".formatted(quote);
  }
}
