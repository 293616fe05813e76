package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's SQL, in the order in which each row meets it: scripts, SQL privacy, then the filter.
 *
 * @param fromRow the columns of a checked record that the steps may name
 * @param fromFile the {@link FileColumns} that they may name
 * @param fromReading the facts of its reading that they name
 */
public record Program(
    List<Column> fromRow, List<Column> fromFile, List<RecordColumn> fromReading, List<Step> steps) {
  private static final Column LINE = new Column("value", Scalar.STRING);

  /**
   * One expression.
   *
   * @param subject what it is to a person, such as "the script of total"
   * @param column the column that it adds or replaces, or null for the filter
   */
  public record Step(String subject, String sql, @Nullable Column column) {
    public DataType type() {
      return column == null ? Scalar.BOOLEAN : column.type();
    }

    /** In brackets, and on lines of its own, since it may end in a comment. */
    public String enclosed() {
      return "(\n" + sql + "\n)";
    }

    public LadingException invalid(String dialect, String why) {
      return LadingException.configuration(
          "%s cannot run %s (%s): %s. Mend it, or set the loader that it was written for."
              .formatted(dialect, subject, sql.strip(), why.replaceAll("[.!;]+$", "")));
    }
  }

  public List<Column> inputs() {
    return Stream.of(fromRow, fromFile, fromReading.stream().map(RecordColumn::column).toList())
        .flatMap(List::stream)
        .toList();
  }

  static Program of(Rules rules) {
    List<Step> steps = new ArrayList<>();
    for (Attribute attribute : rules.attributes()) {
      String script = attribute.script();
      if (script != null) {
        steps.add(step("script", Types.markedSql(script).orElse(script), attribute));
      }
    }
    for (Attribute attribute : rules.attributes()) {
      Types.markedSql(attribute.privacy())
          .filter(unused -> !Shaping.isUnseen(attribute))
          .ifPresent(sql -> steps.add(step("privacy", sql, attribute)));
    }
    String filter = rules.filter();
    if (filter != null && onLines(rules).steps().isEmpty()) {
      // Where it can go first, it spares the scripts the rows that they would fail on.
      boolean waits =
          steps.stream().anyMatch(step -> mentions(filter, requireNonNull(step.column())));
      steps.add(waits ? steps.size() : 0, new Step("the filter", filter, null));
    }
    if (steps.isEmpty()) {
      return new Program(List.of(), List.of(), List.of(), steps);
    }
    List<Column> read = rules.columnsOf(rules.read());
    String all = steps.stream().map(Step::sql).collect(joining("\n"));
    return new Program(
        read.stream().filter(column -> all.contains("*") || mentions(all, column)).toList(),
        FileColumns.ALL.stream()
            .filter(column -> mentions(all, column) && Column.find(read, column.name()).isEmpty())
            .toList(),
        Stream.of(RecordColumn.values())
            .filter(
                each ->
                    mentions(all, each.column())
                        && Column.find(read, each.column().name()).isEmpty())
            .toList(),
        steps);
  }

  /** The filter of a fixed-width file, if it tests each line as {@code value}, before any check. */
  static Program onLines(Rules rules) {
    String filter = rules.filter();
    boolean testsLines =
        filter != null
            && rules.metadata().format() == Format.POSITION
            && mentions(filter, LINE)
            && rules.attributes().stream()
                .noneMatch(each -> each.column().equalsIgnoreCase(LINE.name()));
    return new Program(
        List.of(LINE),
        List.of(),
        List.of(),
        filter != null && testsLines ? List.of(new Step("the filter", filter, null)) : List.of());
  }

  private static Step step(String key, String sql, Attribute attribute) {
    return new Step(
        "the " + key + " of " + attribute.column(),
        // Spark's own function knows only the files that Spark reads.
        sql.replaceAll("(?i)\\binput_file_name\\(\\s*\\)", "sl_input_file_name"),
        new Column(attribute.column(), Types.of(attribute)));
  }

  private static boolean mentions(String sql, Column column) {
    String name = Pattern.quote(column.name());
    return Pattern.compile("(?iu)(?<!\\w)" + name + "(?!\\w)").matcher(sql).find()
        || column.name().matches(".*[\"`].*");
  }
}
