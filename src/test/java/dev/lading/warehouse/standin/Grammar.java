package dev.lading.warehouse.standin;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The statements that a stand-in knows, each with what it does. It refuses all others. */
public final class Grammar<S> {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\(");

  /** What both vendors have, and DuckDB with the same meaning. */
  private static final Set<String> STANDARD =
      Set.of(
          "CAST COALESCE COUNT DECIMAL LOWER MAX MIN NULLIF ROW_NUMBER SUM TRY_CAST UPPER"
              .split(" ", -1));

  private final List<Rule<S>> rules = new ArrayList<>();

  /** A statement that a rule has matched, in a session. */
  public record Call<S>(S session, VendorSql sql, Matcher match) {
    public String bare(int group) {
      return match.group(group);
    }

    public String value(int group) {
      return sql.value(match.group(group));
    }

    public String forDuckDb(int group) {
      return sql.forDuckDb(match.group(group));
    }
  }

  @FunctionalInterface
  public interface Action<S> {
    Object run(Call<S> call) throws SQLException, IOException;
  }

  private record Rule<S>(Pattern pattern, Action<S> action) {}

  /** In the pattern, {@code <name>}, {@code <table>} and {@code <text>} are each a group. */
  public Grammar<S> on(String pattern, Action<S> action) {
    String expanded =
        pattern
            .replace("<table>", "(<>\\.<>)".replace("<>", VendorSql.NAME))
            .replace("<name>", "(" + VendorSql.NAME + ")")
            .replace("<text>", "(" + VendorSql.TEXT + ")");
    rules.add(new Rule<>(Pattern.compile(expanded), action));
    return this;
  }

  public Object run(S session, VendorSql sql) throws SQLException, IOException {
    for (Rule<S> rule : rules) {
      Matcher match = rule.pattern().matcher(sql.bare());
      if (match.matches()) {
        return rule.action().run(new Call<>(session, sql, match));
      }
    }
    throw new UnsupportedOperationException("unknown statement: " + sql.forDuckDb(sql.bare()));
  }

  /** Keeps DuckDB from answering to a function that the vendor lacks. */
  public static void requireKnownFunctions(String bare, Set<String> vendors) {
    CALL.matcher(bare)
        .results()
        .map(call -> call.group(1).toUpperCase(Locale.ROOT))
        .filter(name -> !STANDARD.contains(name) && !vendors.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new UnsupportedOperationException("unknown function: " + name);
            });
  }

  /** A query for the cells of a file, which may be in gzip. The separator is a literal. */
  public static String readingCsv(
      Path file, String separator, String quote, boolean header, int width) {
    return ("FROM read_csv(%1$s, auto_detect = false, header = %2$s, quote = %3$s, escape = %3$s,"
            + " new_line = '\\n', allow_quoted_nulls = false, delim = %4$s, compression = '%5$s', columns = {%6$s})")
        .formatted(
            Sql.text(file.toString()),
            header,
            Sql.text(quote),
            separator,
            isPacked(file) ? "gzip" : "none",
            IntStream.range(0, width)
                .mapToObj(index -> "c" + index + ": 'VARCHAR'")
                .collect(joining(", ")));
  }

  /** A query for the lines of a file, as the column {@code c0}. */
  public static String readingLines(Path file) {
    return readingCsv(file, "chr(1)", "", false, 1);
  }

  public static boolean isPacked(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      return input.read() == 0x1f;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Database.Result changed(long rows) {
    return new Database.Result(List.of(), List.of(), List.of(), rows);
  }
}
