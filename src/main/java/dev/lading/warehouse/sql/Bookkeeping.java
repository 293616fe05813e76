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
import org.jspecify.annotations.Nullable;

/** Writes a receipt's rows into the ledger and the audit tables. */
record Bookkeeping(Backend backend, Ledger ledger, Stages stages) {
  /** More go by the bulk path, to keep a script far below the limit on its length. */
  private static final int MOST_CHARACTERS = 100_000;

  /** Does what can be done now, and returns the steps that the transaction still has to run. */
  List<Step> write(AuditRows rows) {
    Dialect dialect = backend.dialect();
    TableName table = ledger.nameOf(rows.table());
    List<Column> columns = dialect.stored(rows.table().columns());
    ledger.create(rows.table());
    String query = Local.renamed(rows.query(), columns);
    if (backend.mode() != Backend.Mode.STAGED) {
      backend.upload(table, columns, query, share -> {});
      return List.of();
    }
    String source = rows.table() == AuditTables.REJECTED ? null : literals(rows);
    if (source == null) {
      TableName stage = stages.create(columns);
      backend.upload(stage, columns, query, share -> {});
      source = "SELECT %s FROM %s".formatted(dialect.list(columns), dialect.table(stage));
    }
    String insert =
        "INSERT INTO %s (%s) %s".formatted(dialect.table(table), dialect.list(columns), source);
    return List.of(new Step(Step.Kind.PLAIN, insert, "write to " + table));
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
}
