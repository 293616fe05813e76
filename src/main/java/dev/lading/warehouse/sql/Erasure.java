package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Redaction;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditTables;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Takes out of one audit table what it quotes from a target's files.
 *
 * @param columns those that may quote a value
 * @param condition that the rows meet which still do
 */
public record Erasure(AuditTables table, List<String> columns, String condition) {
  /** For the rejects, and for the reasons of refusals, that were recorded before a time. */
  public static List<Erasure> of(Dialect dialect, TableName target, Instant before) {
    UnaryOperator<String> column = dialect::column;
    String earlier =
        "LOWER(%s) = LOWER(%s) AND LOWER(%s) = LOWER(%s) AND %s < %s"
            .formatted(
                column.apply("domain"),
                dialect.text(target.schema()),
                column.apply("schema"),
                dialect.text(target.table()),
                column.apply("timestamp"),
                dialect.instant(before));
    UnaryOperator<String> stillQuotes =
        name ->
            "%s AND %s <> %s"
                .formatted(earlier, column.apply(name), dialect.text(Redaction.WITHHELD));
    return List.of(
        new Erasure(AuditTables.REJECTED, List.of("text", "error"), stillQuotes.apply("error")),
        new Erasure(
            AuditTables.AUDIT,
            List.of("message"),
            stillQuotes.apply("message") + " AND NOT " + column.apply("success")));
  }

  String statement(Dialect dialect, TableName name) {
    String marks =
        columns.stream()
            .map(each -> dialect.column(each) + " = " + dialect.text(Redaction.WITHHELD))
            .collect(joining(", "));
    return "UPDATE %s SET %s WHERE %s".formatted(dialect.table(name), marks, condition);
  }
}
