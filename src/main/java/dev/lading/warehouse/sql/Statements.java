package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.TableName;
import dev.lading.warehouse.sql.Step.Kind;
import java.util.List;
import java.util.function.Consumer;

/**
 * Edits as the statements that any warehouse has. Each only adds, only removes or only updates, so
 * that their counts say how the table grew.
 */
public record Statements(Dialect dialect, TableName name, Consumer<Step> run) implements Edits {
  /** MERGE is the one way to join in an update or a delete that all the warehouses have. */
  static String merge(String table, Match match, String action) {
    return "MERGE INTO %s AS t USING %s AS lading_s ON %s WHEN MATCHED%s THEN %s"
        .formatted(table, match.source(), match.on(), match.further(), action);
  }

  public String table() {
    return dialect.table(name);
  }

  @Override
  public void delete(String condition) {
    run(Kind.REMOVES, "DELETE FROM " + table() + " AS t WHERE " + condition);
  }

  @Override
  public void delete(Match match) {
    run(Kind.REMOVES, dialect.deletion(table(), match));
  }

  @Override
  public void set(Match match, String column, String value) {
    run(Kind.PLAIN, dialect.update(table(), match, column + " = " + value));
  }

  @Override
  public void copy(Match match, List<String> columns) {
    String values =
        columns.stream().map(each -> each + " = lading_s." + each).collect(joining(", "));
    run(Kind.PLAIN, dialect.update(table(), match, values));
  }

  @Override
  public void insert(List<String> columns, String values, String source, String condition) {
    run(
        Kind.ADDS,
        "INSERT INTO %s (%s) SELECT %s FROM %s AS lading_s%s"
            .formatted(
                table(),
                String.join(", ", columns),
                values,
                source,
                condition.equals("TRUE") ? "" : " WHERE " + condition));
  }

  @Override
  public String isUnmatched(Match match) {
    return "NOT EXISTS (SELECT 1 FROM %s AS t WHERE %s%s)"
        .formatted(table(), match.on(), match.further());
  }

  @Override
  public String ranking(String source, String condition) {
    return condition;
  }

  void run(Kind kind, String sql) {
    run.accept(new Step(kind, sql, "write to " + name));
  }
}
