package dev.lading.warehouse.iceberg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.engine.Scratch;
import dev.lading.engine.Sql;
import dev.lading.schema.TableName;
import dev.lading.storage.Locations;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.sql.DuckDbDialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/** Shows DuckDB, as views on their files, the Iceberg tables that a user's query names. */
final class Views implements AutoCloseable {
  static final DuckDbDialect MEMORY = new DuckDbDialect("memory");

  /**
   * DuckDB gives the tree of a query only, so the tables of any other statement are found by this.
   */
  private static final Pattern NAMED =
      Pattern.compile("(?iU)\\b(?:FROM|JOIN|USING)\\s+(\\w+|\"[^\"]+\")\\.(\\w+|\"[^\"]+\")");

  private final Lake lake;
  private final Scratch copies;
  private final Map<String, String> shown = new HashMap<>();

  Views(Lake lake, Scratch scratch) {
    this.lake = lake;
    this.copies = scratch.part();
  }

  void show(TableName name, String rows) {
    create("VIEW", name, rows);
  }

  /** As {@link #show}, but statements can change the rows. */
  void copy(TableName name, String rows) {
    create("TABLE", name, rows);
  }

  /** A name that is no table's is left for DuckDB to report. */
  void showTablesOf(String query) {
    showTablesOf(query, Map.of());
  }

  /** The same, but some tables, by their keys, show only the files of one batch. */
  void showTablesOf(String query, Map<String, String> batches) {
    for (TableName name : tablesOf(query)) {
      if (!shown.containsKey(AuditRows.key(name))) {
        String batch = batches.getOrDefault(AuditRows.key(name), "");
        lake.find(name)
            .map(table -> lake.reader(copies).rows(table.schema(), filesOf(table, batch)))
            .or(() -> noRejects(name))
            .ifPresent(rows -> show(name, rows));
      }
    }
  }

  /** Their table is made with its first row, where other warehouses make it with the ledger. */
  private Optional<String> noRejects(TableName name) {
    if (!AuditRows.key(name).equals(AuditRows.key(lake.nameOf(AuditTables.REJECTED)))) {
      return Optional.empty();
    }
    Schema columns = IcebergTypes.schema(AuditTables.REJECTED.columns());
    return lake.find(lake.nameOf(AuditTables.FILES))
        .map(ledger -> lake.reader(copies).rows(columns, List.of()));
  }

  @Override
  public void close() {
    try (copies) {
      shown.values().forEach(each -> lake.session().execute("DROP " + each));
    }
  }

  private static List<FileScanTask> filesOf(Table table, String batch) {
    return TableReader.files(table, Expressions.alwaysTrue()).stream()
        .filter(task -> Locations.name(task.file().location()).startsWith(batch))
        .toList();
  }

  private void create(String kind, TableName name, String rows) {
    lake.session().execute("CREATE SCHEMA IF NOT EXISTS " + MEMORY.schema(name.schema()));
    lake.session()
        .update(
            "CREATE OR REPLACE %s %s AS %s".formatted(kind, MEMORY.table(name), rows), share -> {});
    shown.put(AuditRows.key(name), kind + " IF EXISTS " + MEMORY.table(name));
  }

  private List<TableName> tablesOf(String query) {
    String tree =
        lake.session()
            .query("SELECT json_serialize_sql(" + Sql.text(query) + ")", row -> row.getString(1))
            .get(0);
    try {
      JsonNode parsed = new ObjectMapper().readTree(tree);
      return parsed.path("error").asBoolean()
          ? NAMED
              .matcher(query)
              .results()
              .map(name -> new TableName(bare(name.group(1)), bare(name.group(2))))
              .toList()
          : parsed.findParents("table_name").stream().flatMap(Views::withInner).toList();
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String bare(String name) {
    return name.replace("\"", "");
  }

  /** DESCRIBE has an empty table name of its own, and the table within it. */
  private static Stream<TableName> withInner(JsonNode node) {
    String schema = node.path("schema_name").asText();
    return schema.isEmpty()
        ? node.valueStream()
            .flatMap(child -> child.findParents("table_name").stream())
            .flatMap(Views::withInner)
        : Stream.of(new TableName(schema, node.path("table_name").asText()));
  }
}
