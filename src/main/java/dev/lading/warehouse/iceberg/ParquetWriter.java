package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** Has DuckDB write a table's data files: with field ids, and each within one partition. */
record ParquetWriter(
    Session session,
    Scratch scratch,
    Schema schema,
    PartitionSpec spec,
    Map<String, String> properties) {

  private static final String WRITTEN = "temp.lading_written";

  static ParquetWriter of(Session session, Scratch scratch, Table table) {
    return new ParquetWriter(session, scratch, table.schema(), table.spec(), table.properties());
  }

  /** Runs a query that gives the schema's columns, and returns the files that have rows. */
  List<StagedFile> write(String query, DoubleConsumer progress) {
    return write(query, new Partitions(schema, spec).keys(), progress);
  }

  /** The same for rows of one partition, which then keep their order. */
  List<StagedFile> writeUndivided(String query) {
    return write(query, List.of(), share -> {});
  }

  private List<StagedFile> write(String query, List<String> keys, DoubleConsumer progress) {
    List<String> names =
        IntStream.range(0, keys.size()).mapToObj(index -> "lading_partition_" + index).toList();
    String withKeys =
        IntStream.range(0, keys.size())
            .mapToObj(index -> ", " + keys.get(index) + " AS " + names.get(index))
            .collect(joining("", "SELECT *", " FROM (" + query + ")"));
    session.update(
        "CREATE OR REPLACE TEMPORARY TABLE %s AS WITH written AS (COPY (%s) TO %s (%s)) FROM written"
            .formatted(WRITTEN, withKeys, Sql.text(scratch.newFile().toString()), options(names)),
        progress);
    return written();
  }

  private String options(List<String> partitionKeys) {
    long bytes =
        PropertyUtil.propertyAsLong(
            properties,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    String codec =
        properties.getOrDefault(
            TableProperties.PARQUET_COMPRESSION,
            TableProperties.PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0);
    return "%s, RETURN_STATS, FILE_SIZE_BYTES %s, COMPRESSION %s, FIELD_IDS {%s}"
            .formatted(
                Session.asParquet(),
                bytes,
                Sql.text(codec),
                IcebergTypes.fieldIds(schema.asStruct()))
        + (partitionKeys.isEmpty()
            ? ""
            : ", PARTITION_BY (" + String.join(", ", partitionKeys) + ")");
  }

  private List<StagedFile> written() {
    Map<String, Map<String, Map<String, String>>> statistics = new HashMap<>();
    session.query(
        """
        SELECT filename, field.key, fact.key, fact.value FROM %s,
          unnest(map_entries(column_statistics)) AS fields(field),
          unnest(map_entries(field.value)) AS facts(fact)"""
            .formatted(WRITTEN),
        row ->
            statistics
                .computeIfAbsent(row.getString(1), file -> new HashMap<>())
                .computeIfAbsent(row.getString(2), field -> new HashMap<>())
                .put(row.getString(3), row.getString(4)));
    record Written(String path, long rows, long bytes) {}
    List<StagedFile> files = new ArrayList<>();
    for (Written file :
        session.query(
            "SELECT filename, count, file_size_bytes FROM " + WRITTEN + " WHERE count > 0",
            row -> new Written(row.getString(1), row.getLong(2), row.getLong(3)))) {
      Metrics metrics =
          ColumnStatistics.of(schema, file.rows(), statistics.getOrDefault(file.path(), Map.of()));
      Path path = Path.of(file.path());
      files.add(
          new StagedFile(
              path, file.bytes(), metrics, spec.fields().isEmpty() ? null : partitionOf(path)));
    }
    new RequiredFields(session, schema, files.stream().map(StagedFile::path).toList()).check();
    return files;
  }

  private StructLike partitionOf(Path file) {
    Partitions partitions = new Partitions(schema, spec);
    String query =
        "SELECT %s FROM read_parquet(%s, hive_partitioning = false) LIMIT 1"
            .formatted(String.join(", ", partitions.values()), TableReader.literal(List.of(file)));
    return session.query(query, partitions::read).get(0);
  }
}
