package dev.lading.transform;

import static dev.lading.transform.TaskContract.succeed;
import static dev.lading.transform.TaskContract.task;
import static dev.lading.transform.TaskContract.transform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest extends TaskTest {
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
    failAndRepeat("format: csv, coalesce: true", "SELECT 1 AS n");
    assertThat(root.resolve("datasets/d/t.csv")).hasContent("n\n1");

    failAndRepeat("format: csv, coalesce: true", "SELECT 1 AS n");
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
  void repeatOfAFailedAppendLeavesNoPartOfTheFirstAttempt() throws IOException {
    failAndRepeat("format: csv, partition: [k]", "SELECT uuid() AS k, 1 AS n");

    assertThat(rig.rows("SELECT n FROM '" + root + "/datasets/d/t/*/*.csv'")).containsExactly("1");
  }

  @Test
  void manyLongRowsKeepTheirOrderInOneFile() {
    task(
        rig,
        "t",
        "sink: {format: parquet, coalesce: true}",
        "SELECT range AS id, repeat('x', 3000) AS body FROM range(20000)");

    succeed(rig, "t");

    assertThat(
            rig.rows(
                "SELECT count(*), bool_and(id = file_row_number) FROM '"
                    + root
                    + "/datasets/d/t.parquet'"))
        .containsExactly("20000,true");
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
        "9007199254740993|1.5|9007199254740993.0 1.5",
        "9007199254740993|sum(9007199254740992)|9007199254740993 9007199254740992",
        "1|1.5::DOUBLE|1.0 1.5",
        "NULL|1.5::DOUBLE|1.5",
        "DATE '2024-03-01'|NULL|2024-03-01",
        "[DATE '2024-03-01']|[]|[2024-03-01] []",
        "{a: 1}|{b: 2}|{'a': 1, 'b': NULL} {'a': NULL, 'b': 2}"
      })
  void appendToParquetTakesATypeThatKeepsEachValue(String first, String later, String stored) {
    appendToParquet(first);

    assertThat(appendToParquet(later).exitStatus()).isZero();
    assertThat(parquetValues()).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource({
    "9007199254740993, 1.5::DOUBLE",
    "1.5::DOUBLE, 9007199254740993",
    "MAP {1: 9007199254740993}, MAP {1: 1.5::DOUBLE}"
  })
  void appendToParquetThatWouldChangeAValueIsRefused(String first, String later) {
    appendToParquet(first);
    String before = parquetValues();

    assertThat(appendToParquet(later).out()).contains("which changes some values");
    assertThat(parquetValues()).isEqualTo(before);
  }

  @Test
  void appendToCsvWithOtherColumnsIsRefused() {
    task(rig, "t", "sink: {format: csv, coalesce: true}", "SELECT 1 AS {{name}}");
    succeed(rig, "t", "--options", "name=n");

    assertThat(transform(rig, "t", "--options", "name=m").out()).contains("has other columns");
    assertThat(root.resolve("datasets/d/t.csv")).hasContent("n\n1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"format: csv", "format: json, partition: [k]", "format: parquet"})
  void valuesThatParquetWouldRoundAreWrittenAsText(String sink) {
    task(
        rig,
        "t",
        "sink: {" + sink + "}",
        "SELECT 1 AS k, INTERVAL 3000456 MICROSECONDS AS span, [TIMETZ '10:00:00+02'] AS times");

    succeed(rig, "t");

    String format = sink.split("[ ,]", -1)[1];
    assertThat(
            rig.rows("SELECT span, times FROM '%s/datasets/d/t/**/*.%s'".formatted(root, format)))
        .singleElement()
        .asString()
        .contains("00:00:03.000456", "10:00:00+02");
  }

  @Test
  void badOptionIsBlamedOnTheFiles() {
    task(rig, "t", "sink: {format: parquet, options: {compression: zip}}", "SELECT 1");

    assertThat(transform(rig, "t").out()).contains("Cannot write " + root.resolve("datasets/d/t"));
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

  /** The first attempt fails once its files are written. */
  private void failAndRepeat(String sink, String query) throws IOException {
    Path late = root.resolve("late.csv");
    task(rig, "t", "sink: {%s}, postsql: [\"FROM read_csv('%s')\"]".formatted(sink, late), query);
    assertThat(transform(rig, "t").exitStatus()).isNotZero();
    Files.writeString(late, "a\n1\n");
    succeed(rig, "t");
    Files.delete(late);
  }

  private Cli.Result appendToParquet(String value) {
    task(rig, "t", "sink: {format: parquet, coalesce: true}", "SELECT " + value + " AS n");
    return transform(rig, "t");
  }

  private String parquetValues() {
    return String.join(
        " ", rig.rows("SELECT n FROM '" + root + "/datasets/d/t.parquet' WHERE n IS NOT NULL"));
  }
}
