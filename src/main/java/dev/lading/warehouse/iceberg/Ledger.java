package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/**
 * Finds and makes the audit tables, and reads the one among them that is the ledger.
 *
 * @param reader lasts for the run, so that each of the ledger's files is downloaded once
 */
record Ledger(Lake lake, TableReader reader) {
  /** With it, a table that is dropped and made again starts with no history. */
  static final Column TABLE_ID = new Column("table_id", Scalar.STRING);

  private static final String ENTRY =
      LedgerEntry.COLUMNS.stream().map(Sql::name).collect(joining(", "));

  static List<Column> columns(AuditTables table) {
    return table == AuditTables.FILES
        ? Stream.concat(table.columns().stream(), Stream.of(TABLE_ID)).toList()
        : table.columns();
  }

  Optional<Table> find(AuditTables table) {
    Optional<Table> found = lake.find(lake.nameOf(table));
    found.ifPresent(Mark::refuseNewerLayout);
    return found;
  }

  Table findOrCreate(AuditTables table, TableName target) {
    Schema columns = IcebergTypes.schema(columns(table));
    return find(table)
        .orElseGet(
            () ->
                lake.create(
                    lake.nameOf(table),
                    columns,
                    PartitionSpec.unpartitioned(),
                    Mark.CURRENT_LAYOUT,
                    target));
  }

  /**
   * A table's entries for some paths, oldest first.
   *
   * @param unpublished queries for rows that are committed, but not in the ledger yet
   */
  Map<String, List<LedgerEntry>> entries(
      Table ledger, String tableId, Collection<String> paths, List<String> unpublished) {
    if (paths.isEmpty()) {
      return Map.of();
    }
    Comparator<CharSequence> order = Comparators.charSequences();
    String wanted = Sql.rows(paths.stream().map(List::of).toList(), 1);
    return read(
            ledger,
            Expressions.and(
                Expressions.equal(TABLE_ID.name(), tableId),
                Expressions.greaterThanOrEqual("path", Collections.min(paths, order)),
                Expressions.lessThanOrEqual("path", Collections.max(paths, order))),
            rows ->
                "SELECT %s FROM %s WHERE table_id = %s AND path IN (FROM (%s)) ORDER BY sequence"
                    .formatted(ENTRY, whole(rows, unpublished), Sql.text(tableId), wanted))
        .stream()
        .collect(groupingBy(LedgerEntry::path));
  }

  List<LedgerEntry> entries(
      Table ledger, String tableId, Excerpt excerpt, List<String> unpublished) {
    String ofTable = "table_id = " + Sql.text(tableId);
    return read(
        ledger,
        Expressions.equal(TABLE_ID.name(), tableId),
        rows -> {
          String all = whole(rows, unpublished);
          return "SELECT %s FROM %s WHERE %s"
              .formatted(ENTRY, all, excerpt.sql(all, ofTable, Sql::name, Sql::text));
        });
  }

  private static String whole(String published, List<String> unpublished) {
    return Stream.concat(unpublished.stream(), Stream.of(published))
        .collect(joining(") UNION ALL BY NAME (", "((", "))"));
  }

  /**
   * Those of the last day before the domain's last load, and so always that load's own. The times
   * are sorted apart, since sorting whole rows takes memory for each.
   */
  List<LedgerEntry> latelyArchived(Table ledger, String domain) {
    Set<@Nullable String> seen = new HashSet<>();
    return read(
            ledger,
            Expressions.and(
                Expressions.equal("domain", domain), Expressions.notNull("archive_path")),
            rows ->
                """
            WITH archived AS NOT MATERIALIZED (
              FROM (%2$s) WHERE archive_path IS NOT NULL AND domain = %3$s)
            SELECT %1$s FROM archived WHERE timestamp >= (
              SELECT greatest(min(timestamp), max(timestamp) - INTERVAL 24 HOURS)
              FROM (SELECT timestamp FROM archived ORDER BY 1 DESC LIMIT 10000))
            ORDER BY timestamp DESC LIMIT 10000"""
                    .formatted(ENTRY, rows, Sql.text(domain)))
        .stream()
        .filter(entry -> seen.add(entry.archivePath()))
        .toList();
  }

  List<String> privatePaths(Table ledger, String domain) {
    String rows =
        reader.rows(
            ledger.schema(), TableReader.files(ledger, Expressions.equal("domain", domain)));
    return lake.session()
        .query(
            Excerpt.privatePaths("(" + rows + ")", domain, Sql::name, Sql::text),
            row -> row.getString(1));
  }

  boolean has(String batchId) {
    Function<String, String> query =
        rows ->
            "SELECT %s FROM (%s) WHERE batch_id = %s LIMIT 1"
                .formatted(ENTRY, rows, Sql.text(batchId));
    return find(AuditTables.FILES)
        .filter(ledger -> !read(ledger, Expressions.equal("batch_id", batchId), query).isEmpty())
        .isPresent();
  }

  private List<LedgerEntry> read(Table ledger, Expression filter, Function<String, String> query) {
    String rows = reader.rows(ledger.schema(), TableReader.files(ledger, filter));
    return lake.session().query(query.apply(rows), Ledger::entry);
  }

  private static LedgerEntry entry(ResultSet row) throws SQLException {
    List<@Nullable String> texts = new ArrayList<>();
    for (int column = 1; column <= LedgerEntry.COLUMNS.size(); column++) {
      texts.add(row.getString(column));
    }
    return LedgerEntry.of(texts);
  }
}
