package dev.lading.jobsql;

import dev.lading.jobsql.Token.Kind;
import dev.lading.project.DatePattern;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** {@code CREATE JOB … AS COPY FROM S3 … INTO …}. */
final class Job {
  final Token name;
  final Token connection;

  /** A URL that ends in a slash. */
  final String source;

  final QualifiedName table;
  final ContentType contentType = new ContentType();

  /** As regular expressions for a column's path. */
  final List<String> excluded = new ArrayList<>();

  /** By the folded name of their column. */
  final Map<String, Transformation> transformations = new LinkedHashMap<>();

  final List<Expectation> expectations = new ArrayList<>();

  /** What every file must have, unless each may have its own. */
  @Nullable String compression;

  @Nullable String comment;
  @Nullable String filePattern;
  @Nullable DatePattern datePattern;
  @Nullable Moment startFrom;
  @Nullable Moment endAt;

  /** The option, if it is set to TRUE. */
  @Nullable Token deletesFiles;

  record Transformation(Token column, Expression expression) {}

  record Expectation(Token name, Expression condition, boolean drops) {}

  /** A time, or with none the time at which the job first ran. */
  record Moment(@Nullable Instant time) {
    Instant or(Supplier<Instant> firstRun) {
      return time != null ? time : firstRun.get();
    }
  }

  Job(Cursor cursor) {
    name = cursor.name("the job");
    cursor.options("a job", (option, token) -> option(option, token, cursor));
    cursor.expect("AS");
    cursor.choice("the kind of job", List.of("COPY"));
    cursor.expect("FROM");
    cursor.choice("COPY FROM", List.of("S3"));
    connection = cursor.name("a connection");
    source = SourceLocation.read(cursor);
    cursor.expect("INTO");
    if (cursor.peek().kind() == Kind.WORD && cursor.peek(1).isName() && cursor.peek(2).is(".")) {
      throw Cursor.unsupported(
          cursor.peek(),
          "INTO " + cursor.peek(),
          "Leave the word out, and declare the connection in application.sl.yml.");
    }
    table = QualifiedName.read(cursor);
    while (cursor.accept("WITH")) {
      expectations.add(expectation(cursor));
    }
  }

  private boolean option(String option, Token token, Cursor cursor) {
    switch (option) {
      case "CONTENT_TYPE" -> contentType.read(cursor);
      case "COMPRESSION" ->
          compression =
              cursor.accept("AUTO") ? null : cursor.choice(option, List.of("AUTO", "GZIP", "NONE"));
      case "COMMENT" -> comment = cursor.text().value();
      case "FILE_PATTERN" -> filePattern = regularExpression(cursor.text());
      case "DATE_PATTERN" -> datePattern = datePattern(cursor.text());
      case "START_FROM" -> startFrom = cursor.accept("BEGINNING") ? null : moment(cursor);
      case "END_AT" -> endAt = moment(cursor);
      case "DELETE_FILES_AFTER_LOAD" -> deletesFiles = cursor.truth() ? token : null;
      case "EXCLUDE_COLUMNS" -> excluded.addAll(cursor.bracketed(() -> glob(cursor)));
      case "COLUMN_TRANSFORMATIONS" ->
          cursor.bracketed(() -> transformation(cursor)).forEach(this::add);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static String regularExpression(Token text) {
    try {
      return Pattern.compile(text.value()).pattern();
    } catch (PatternSyntaxException e) {
      throw text.error("FILE_PATTERN is no regular expression: " + e.getDescription() + ".");
    }
  }

  private static DatePattern datePattern(Token text) {
    return DatePattern.of(text.value())
        .orElseThrow(() -> text.error("DATE_PATTERN " + DatePattern.RULE));
  }

  private static Moment moment(Cursor cursor) {
    if (cursor.accept("NOW")) {
      cursor.accept("(", ")");
      return new Moment(null);
    }
    if (!cursor.accept("TIMESTAMP")) {
      throw cursor.unexpected("NOW or TIMESTAMP '2024-03-01 06:00:00'");
    }
    Token text = cursor.text();
    try {
      String iso = text.value().replace(' ', 'T');
      LocalDateTime time =
          iso.contains("T") ? LocalDateTime.parse(iso) : LocalDate.parse(iso).atStartOfDay();
      return new Moment(time.toInstant(ZoneOffset.UTC));
    } catch (DateTimeParseException e) {
      throw text.error("expected a time in UTC, such as '2024-03-01 06:00:00'.");
    }
  }

  /** A path such as {@code customer.*}, bare or in quotes. */
  private static String glob(Cursor cursor) {
    if (SystemColumn.named(cursor.peek()).isPresent()) {
      throw cursor.peek().error("a system column is stored only if CREATE TABLE names it.");
    }
    StringBuilder path = new StringBuilder();
    do {
      Token part = cursor.peek();
      if (part.kind() == Kind.END || (part.kind() == Kind.SIGN && !part.is(".") && !part.is("*"))) {
        throw cursor.unexpected("a column's name or a pattern such as customer.*");
      }
      path.append(cursor.next().value());
    } while (!cursor.peek().spaced() && !cursor.peek().is(",") && !cursor.peek().is(")"));
    return Pattern.quote(path.toString()).replace("*", "\\E.*\\Q");
  }

  private static Transformation transformation(Cursor cursor) {
    Token column = cursor.name("a column");
    if (SystemColumn.named(column).isPresent()) {
      throw column.error("a system column cannot be set. Give the result another name.");
    }
    if (cursor.peek().is(".")) {
      throw Cursor.unsupported(
          column,
          "COLUMN_TRANSFORMATIONS of a nested field",
          "Compute a top-level column, and name the field in EXCLUDE_COLUMNS.");
    }
    cursor.expect("=");
    return new Transformation(column, Expression.read(cursor));
  }

  private void add(Transformation transformation) {
    Token column = transformation.column();
    if (transformations.put(column.folded(), transformation) != null) {
      throw column.error("the column " + column + " is computed twice.");
    }
  }

  private static Expectation expectation(Cursor cursor) {
    cursor.expect("EXPECTATION");
    Token name = cursor.name("the expectation");
    cursor.expect("EXPECT");
    Expression condition = Expression.read(cursor);
    cursor.expect("ON", "VIOLATION");
    String action = cursor.choice("ON VIOLATION", List.of("DROP", "WARN"));
    return new Expectation(name, condition, action.equals("DROP"));
  }
}
