package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.Local;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a receipt's rows into the ledger and the audit tables. */
record Bookkeeping(Backend backend, Ledger ledger, Stages stages) {
  /** More go by the bulk path, to keep a script far below the limit on its length. */
  private static final int MOST_CHARACTERS = 100_000;

  /** Within an open transaction that can hold an upload. */
  void upload(AuditRows rows) {
    upload(rows, ledger.nameOf(rows.table()));
  }

  /** For a transaction that is yet to begin. Rows that are too many for its text are staged now. */
  Step insertion(AuditRows rows) {
    Dialect dialect = backend.dialect();
    TableName table = ledger.nameOf(rows.table());
    List<Column> columns = dialect.stored(rows.table().columns());
    String source = rows.table() == AuditTables.REJECTED ? null : literals(rows);
    if (source == null) {
      TableName stage = stages.create(columns);
      upload(rows, stage);
      source = "SELECT %s FROM %s".formatted(dialect.list(columns), dialect.table(stage));
    }
    String insert =
        "INSERT INTO %s (%s) %s".formatted(dialect.table(table), dialect.list(columns), source);
    return new Step(Step.Kind.PLAIN, insert, "write to " + table);
  }

  private void upload(AuditRows rows, TableName into) {
    List<Column> columns = backend.dialect().stored(rows.table().columns());
    backend.upload(into, columns, Local.renamed(rows.query(), columns), share -> {});
  }

  private @Nullable String literals(AuditRows rows) {
    List<String> tuples = new ArrayList<>();
    long length = 0;
    for (List<?> values : rows.values()) {
      String tuple =
          rows.table().columns().stream()
              .map(
                  column -> {
                    int index = rows.names().indexOf(column.name());
                    return literal(
                        index < 0 ? rows.shared().get(column.name()) : values.get(index));
                  })
              .collect(joining(", ", "(", ")"));
      tuples.add(tuple);
      length += tuple.length();
      if (length > MOST_CHARACTERS) {
        return null;
      }
    }
    return "VALUES " + String.join(", ", tuples);
  }

  private String literal(@Nullable Object value) {
    if (value instanceof String text) {
      return backend.dialect().text(text);
    }
    return value instanceof Instant time
        ? backend.dialect().instant(time)
        : value == null ? "NULL" : value.toString();
  }

  /** Gives 0 unless a receipt's rows are there already. */
  Step absence(AuditRows rows) {
    Dialect dialect = backend.dialect();
    String same =
        Stream.of("jobid", "timestamp", "domain", "schema")
            .map(name -> dialect.column(name) + " = " + literal(rows.shared().get(name)))
            .collect(joining(" AND "));
    TableName table = ledger.nameOf(rows.table());
    return new Step(
        Step.Kind.CHECK,
        "SELECT COUNT(*) FROM %s WHERE %s".formatted(dialect.table(table), same),
        "read " + table);
  }
}
