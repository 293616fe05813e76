package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrangementTest {
  private static final Schema SCHEMA =
      new Schema(
          NestedField.optional(1, "id", Types.LongType.get()),
          NestedField.optional(2, "a b", Types.StringType.get()),
          NestedField.optional(3, "at", Types.TimestampType.withZone()),
          NestedField.optional(4, "tags", Types.ListType.ofOptional(5, Types.StringType.get())));

  @ParameterizedTest
  @CsvSource({"4, false", "400, true"})
  void wideRowsAreWrittenBeforeAllHaveCome(int width, boolean early, @TempDir Path folder) {
    Schema schema =
        new Schema(
            IntStream.range(0, width)
                .mapToObj(id -> NestedField.optional(id + 1, "c" + id, Types.IntegerType.get()))
                .toList());
    String query =
        IntStream.range(0, width)
            .mapToObj(id -> "(range % 2)::INTEGER AS c" + id)
            .collect(joining(", ", "SELECT ", " FROM range(30000)"));
    try (Scratch scratch = Scratch.within(folder);
        Session session = Session.open("", false, scratch.folder(), ZoneOffset.UTC)) {
      ParquetWriter writer =
          new ParquetWriter(
              session, scratch, schema, Partitions.specFor(schema, List.of("c0")), Map.of());

      List<StagedFile> files = new Arrangement(writer, List.of()).write(query, false, s -> {});

      assertThat(files).extracting(StagedFile::rows).containsExactly(15000L, 15000L);
      long groups =
          session.count(
              "SELECT num_row_groups FROM parquet_file_metadata(%s)"
                  .formatted(Sql.text(files.get(0).path().toString())));
      assertThat(groups > 1).isEqualTo(early);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void writeThatLacksRoomGoesByBucketsAndGivesAFileForEachPartition(int days, @TempDir Path folder)
      throws IOException {
    try (Scratch scratch = Scratch.within(Files.createDirectory(folder.resolve("no glob[1]")));
        Session session = Session.open("", false, scratch.folder(), ZoneOffset.UTC)) {
      String rows = Sql.text(folder.resolve("rows").toString());
      session.execute(
          """
          COPY (SELECT range AS id, [NULL, '../x'][range %% 2 + 1] AS "a b",
            to_timestamp(range // 2 %% %s * 86400) AS "at", [range::TEXT, NULL] AS tags
            FROM range(6000) ORDER BY hash(range)) TO %s (FORMAT parquet)"""
              .formatted(days, rows));
      // A missing file looks like a full disk, and is missing until the buckets are filled.
      String query =
          "FROM read_parquet(%s || if(current_setting('partitioned_write_flush_threshold') < 10000, '', '-'))"
              .formatted(rows);
      ParquetWriter writer =
          new ParquetWriter(
              session, scratch, SCHEMA, Partitions.specFor(SCHEMA, List.of("a b", "at")), Map.of());

      List<StagedFile> files = new Arrangement(writer, List.of("id")).write(query, false, s -> {});

      assertThat(files).extracting(StagedFile::partition).doesNotHaveDuplicates().hasSize(2 * days);
      assertThat(files).extracting(StagedFile::rows).containsOnly(3000L / days);
      String written = Sql.parquet(files.stream().map(StagedFile::path).toList());
      assertThat(
              session.count(
                  "SELECT count(*) FROM (FROM read_parquet(%s) INTERSECT FROM %s)"
                      .formatted(rows, written)))
          .isEqualTo(6000);
      assertThat(
              session.count(
                  "SELECT count(*) FROM (SELECT DISTINCT filename, \"a b\", \"at\" FROM "
                      + written
                      + ")"))
          .isEqualTo(2L * days);
    }
  }
}
