package dev.lading.warehouse;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a receipt adds to one of Lading's own tables.
 *
 * @param shared by column, the values that all the rows have
 * @param names the columns in which they differ
 * @param values of those columns, row by row. The rejects are in files, and so not here
 */
public record AuditRows(
    AuditTables table,
    Map<String, @Nullable Object> shared,
    List<String> names,
    List<? extends List<?>> values,
    Receipt receipt) {

  /** For each table that the receipt has rows for. The sequence is that of the commit itself. */
  public static List<AuditRows> of(Receipt receipt, TableName target, long sequence) {
    return Arrays.stream(AuditTables.values())
        .map(table -> of(table, receipt, target, sequence))
        .filter(rows -> rows.count() > 0)
        .toList();
  }

  /** A table's name in the ledger: in lower case, since two spellings are one table. */
  public static String key(TableName table) {
    return table.toString().toLowerCase(Locale.ROOT);
  }

  public long count() {
    return table == AuditTables.REJECTED ? receipt.rejects().count() : values.size();
  }

  /** A query on the engine's session that gives the rows, with all the table's columns in order. */
  public String query() {
    String source =
        table == AuditTables.REJECTED ? receipt.rejects().query() : Sql.rows(values, names.size());
    return "SELECT %s FROM (%s) AS audited(%s)"
        .formatted(
            table.columns().stream().map(this::select).collect(joining(", ")),
            source,
            names.stream().map(Sql::name).collect(joining(", ")));
  }

  private String select(Column column) {
    Object same = shared.get(column.name());
    String constant = same == null ? "NULL" : Sql.text(same.toString());
    String name = Sql.name(column.name());
    return Sql.cast(names.contains(column.name()) ? name : constant, column.type()) + " AS " + name;
  }

  private static AuditRows of(AuditTables table, Receipt receipt, TableName target, long sequence) {
    Map<String, @Nullable Object> shared = new LinkedHashMap<>();
    shared.put("jobid", receipt.runId());
    shared.put("timestamp", receipt.time().truncatedTo(ChronoUnit.MICROS));
    shared.put("domain", table == AuditTables.FILES ? receipt.domain() : target.schema());
    shared.put("schema", target.table());
    shared.put("target", key(target));
    shared.put("sequence", sequence);
    shared.put("batch_id", receipt.batchId());
    shared.put("scheduled_date", receipt.scheduledDate());
    String names =
        switch (table) {
          case FILES -> LedgerEntry.WRITTEN + " place";
          case REJECTED -> "path line text error";
          case AUDIT -> "paths success count countAccepted countRejected duration message step";
          case EXPECTATIONS -> "name params sql count exception success";
        };
    List<? extends List<?>> values =
        switch (table) {
          case FILES ->
              IntStream.range(0, receipt.files().size())
                  .mapToObj(place -> values(receipt.files().get(place), place))
                  .toList();
          case REJECTED -> List.of();
          case AUDIT -> receipt.audits().stream().map(AuditRows::values).toList();
          case EXPECTATIONS -> receipt.findings().stream().map(AuditRows::values).toList();
        };
    return new AuditRows(table, shared, List.of(names.split(" ")), values, receipt);
  }

  private static List<?> values(LedgerEntry entry, int place) {
    List<@Nullable Object> values = new ArrayList<>(entry.values());
    values.add(place);
    return values;
  }

  private static List<?> values(Receipt.Audit audit) {
    return List.of(
        audit.paths(),
        audit.success(),
        audit.read(),
        audit.accepted(),
        audit.rejected(),
        audit.durationMillis(),
        audit.message(),
        audit.step());
  }

  private static List<?> values(Receipt.Finding finding) {
    String[] call = finding.check().call().split("\\(", 2);
    return Arrays.asList(
        call[0].strip(),
        call.length == 1 ? "" : call[1].replaceFirst("\\)\\s*$", ""),
        finding.check().sql(),
        finding.count(),
        finding.error(),
        finding.holds());
  }
}
