package dev.lading.transform;

import static dev.lading.transform.TaskContract.succeed;
import static dev.lading.transform.TaskContract.task;
import static dev.lading.transform.TaskContract.transform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
  private static final String OVERWRITE = "writeStrategy: {type: OVERWRITE}";

  @TempDir Path root;
  private Rig rig;

  @BeforeEach
  void createRig() {
    Map<String, String> options = Map.of("url", "jdbc:duckdb:" + root.resolve("duck.db"));
    rig = new Rig(root, "d", Map.of("type", "jdbc", "options", options));
  }

  @ParameterizedTest
  @CsvSource({
    "APPEND, csv, true, t.csv, 1 2 2 3",
    "APPEND, parquet, true, t.parquet, 1 2 2 3",
    "OVERWRITE, json, true, t.json, 2 3",
    "APPEND, json, false, t/*/*.json, 1 2 2 3",
    "OVERWRITE, parquet, false, t/*/*.parquet, 2 3",
    "OVERWRITE_BY_PARTITION, csv, false, t/*/*.csv, 1 2 3"
  })
  void filesFollowTheStrategy(String type, String format, boolean one, String files, String rows) {
    String keys = "writeStrategy: {type: %s}, sink: {format: %s, coalesce: %s, partition: [n]}";
    task(
        rig,
        "t",
        keys.formatted(type, format, one),
        "SELECT range + {{from}} AS n, 'x' AS s FROM range(2)");
    succeed(rig, "t", "--options", "from=1");
    succeed(rig, "t", "--options", "from=2");

    assertThat(rig.rows("SELECT n FROM '" + root + "/datasets/d/" + files + "' ORDER BY n"))
        .containsExactly(rows.split(" "));
  }

  @Test
  void taskThatFailsAfterItHasAppendedToAFileAppendsOnce() throws IOException {
    String keys = "sink: {format: csv, coalesce: true}, postsql: [\"FROM read_csv('%s')\"]";
    task(rig, "t", keys.formatted(root.resolve("late.csv")), "SELECT 1 AS n");
    assertThat(transform(rig, "t").exitStatus()).isNotZero();
    Files.writeString(root.resolve("late.csv"), "a\n1\n");

    succeed(rig, "t");
    assertThat(root.resolve("datasets/d/t.csv")).hasContent("n\n1");
    Files.delete(root.resolve("late.csv"));
    assertThat(transform(rig, "t").exitStatus()).isNotZero();
    Files.writeString(root.resolve("late.csv"), "a\n1\n");
    succeed(rig, "t");

    assertThat(root.resolve("datasets/d/t.csv")).hasContent("n\n1\n1");
    assertThat(root.resolve("datasets/d").toFile().list()).containsExactly("t.csv");
  }

  @ParameterizedTest
  @CsvSource({"'', datasets/d/t", "out, out"})
  void anOverwriteRemovesOnlyItsOwnParts(String path, String folder) {
    rig.write("out/other/part-0.csv", "n\n1\n");
    task(rig, "t", OVERWRITE + ", sink: {format: csv, path: '" + path + "'}", "SELECT 1 AS n");

    succeed(rig, "t");

    assertThat(root.resolve(folder)).isDirectoryContaining("glob:**/part-*.csv");
    assertThat(root.resolve("out/other/part-0.csv")).exists();
  }

  @ParameterizedTest
  @CsvSource({"parquet, 300", "csv, 130000", "json, 130000", "parquet, 130000"})
  void eachPartitionGetsOneFileOfItsOwnRows(String format, int rows) {
    task(
        rig,
        "t",
        "sink: {format: %s, partition: [K, order]}".formatted(format),
        "SELECT range AS id, range %% 50 AS k, [NULL, '../x'][range // 50 %% 2 + 1] AS \"order\" FROM range(%s)"
            .formatted(rows));

    assertThat(transform(rig, "t").out())
        .contains(String.format(Locale.ROOT, "wrote %,d rows", rows));

    assertThat(
            rig.rows(
                """
                SELECT count(*), count(DISTINCT id), count(DISTINCT filename),
                  bool_and(k = id %% 50 AND "order" IS NOT DISTINCT FROM [NULL, '../x'][id // 50 %% 2 + 1])
                FROM '%s/datasets/d/t/*/*/*.%s'"""
                    .formatted(root, format)))
        .containsExactly(rows + "," + rows + ",100,true");
  }

  @Test
  void noRowsOverwriteEveryPartition() {
    task(
        rig,
        "t",
        OVERWRITE + ", sink: {format: csv, partition: [k]}",
        "SELECT range AS k, 1 AS n FROM range({{rows}})");
    succeed(rig, "t", "--options", "rows=2");
    succeed(rig, "t", "--options", "rows=0");

    assertThat(rig.rows("FROM glob('" + root + "/datasets/d/t/**')")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void appendedRowsFollowTheEarlierOnesInTheQuerysOrder(String format) {
    task(
        rig,
        "t",
        "sink: {format: %s, coalesce: true}".formatted(format),
        "SELECT {{last}} - range AS \"a\nb\" FROM range(300000) ORDER BY 1 -- all of them");
    succeed(rig, "t", "--options", "last=300000");

    assertThat(transform(rig, "t", "--options", "last=600000").out())
        .contains("wrote 300,000 rows");
    assertThat(
            rig.rows(
                "SELECT count(*), bool_and(n = place) FROM (SELECT *, row_number() OVER () FROM '%s/datasets/d/t.%s') AS t(n, place)"
                    .formatted(root, format)))
        .containsExactly("600000,true");
  }

  @Test
  void csvWithoutAHeaderLosesNoLineToAnAppend() {
    task(rig, "t", "sink: {format: csv, coalesce: true, options: {header: false}}", "SELECT 1");
    succeed(rig, "t");
    succeed(rig, "t");

    assertThat(root.resolve("datasets/d/t.csv")).hasContent("1\n1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "parquet|1.5 AS n|9007199254740993.0 1.5",
        "parquet|sum(9007199254740992) AS N|9007199254740993 9007199254740992",
        "parquet|1.5::DOUBLE AS n|types for n that no one type holds",
        "csv|1 AS m|has other columns than the query"
      })
  void appendChangesNoEarlierValue(String format, String later, String outcome) {
    String keys = "sink: {format: %s, coalesce: true}".formatted(format);
    String stored = "SELECT string_agg(n, ' ') FROM '%s/datasets/d/t.%s'".formatted(root, format);
    task(rig, "t", keys, "SELECT 9007199254740993 AS n");
    succeed(rig, "t");
    task(rig, "t", keys, "SELECT " + later);

    Cli.Result result = transform(rig, "t");

    if (outcome.startsWith("9")) {
      assertThat(rig.rows(stored)).containsExactly(outcome);
    } else {
      assertThat(result.out()).contains(outcome);
      assertThat(rig.rows(stored)).containsExactly("9007199254740993");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"coalesce: true", "coalesce: false", "partition: [k]"})
  void queryThatFailsLateLeavesTheOldFiles(String layout) {
    task(
        rig,
        "t",
        OVERWRITE + ", sink: {format: csv, " + layout + "}",
        "SELECT 1 AS k, if(range = 499999, error('late'), range) AS n FROM range({{rows}})");
    succeed(rig, "t", "--options", "rows=2");

    Cli.Result result = transform(rig, "t", "--options", "rows=500000");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out()).contains("late");
    assertThat(rig.rows("SELECT n FROM '" + root + "/datasets/d/**/*.csv'"))
        .containsExactly("0", "1");
  }
}
