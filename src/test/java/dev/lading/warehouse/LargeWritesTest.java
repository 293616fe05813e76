package dev.lading.warehouse;

import static dev.lading.transform.TaskContract.succeed;
import static dev.lading.transform.TaskContract.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.report.TableReport;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The writes that take another way once their rows would fill much memory. */
class LargeWritesTest {
  private static final String COLUMNS =
      "{name: id, type: long}, {name: seen, type: long}, {name: body}";
  private static final String UPSERT = "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}";

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "UPSERT_BY_KEY,               other, false, 1",
    "UPSERT_BY_KEY,               other, true,  1",
    "UPSERT_BY_KEY,               rowid, false, 1",
    "UPSERT_BY_KEY_AND_TIMESTAMP, other, false, 9",
    "UPSERT_BY_KEY_AND_TIMESTAMP, other, true,  9"
  })
  void upsertLeavesAloneAColumnThatItLacks(String type, String other, boolean onIceberg, int seen) {
    Rig rig = rig(onIceberg);
    String sink = "sink: {partition: [seen]}";
    rig.table("t", sink, COLUMNS + ", {name: " + other + "}")
        .land(
            "t_1.csv",
            "id,seen,body," + other,
            "1,0,,a",
            "1,0,,b",
            "2,9,,c",
            "3,0,,",
            "99,0,,d",
            ",0,,e")
        .load();
    rig.table(
        "t",
        "writeStrategy: {type: %s, key: [id], timestamp: seen}, ".formatted(type) + sink,
        COLUMNS);

    TableReport report = rig.land("t_2.csv", large()).load();

    assertThat(
            rig.rows(
                "SELECT id, seen, "
                    + other
                    + " FROM @t WHERE id NOT BETWEEN 5 AND 40 OR id IS NULL"))
        .containsExactlyInAnyOrder(
            "1,1,a", "1,1,b", "2," + seen + ",c", "3,1,null", "4,1,null", "99,0,d", "null,0,e");
    assertThat(rig.rows("SELECT count(*) FROM @t")).containsExactly("43");
    assertThat(report.rowsLoaded() - report.rowsRemoved()).isEqualTo(43 - 6);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE sales.t (id BIGINT PRIMARY KEY, seen BIGINT, body TEXT, other UUID NOT NULL DEFAULT uuid())",
        "CREATE TABLE sales.t (id BIGINT, twice AS (seen * 2), seen BIGINT, body TEXT)",
        "CREATE TABLE sales.T (id BIGINT PRIMARY KEY, seen BIGINT, body TEXT); CREATE TABLE sales.child (id BIGINT REFERENCES sales.T)",
        "CREATE TABLE sales.t (id BIGINT, seen BIGINT, body TEXT); CREATE TABLE sales.child (id BIGINT);"
            + " CREATE TRIGGER gone AFTER DELETE ON sales.t FOR EACH STATEMENT DELETE FROM sales.child"
      })
  void upsertKeepsWhatDependsOnARowInDuckDb(String definition) {
    Rig rig = rig(false).table("t", UPSERT, COLUMNS);
    rig.inWarehouse(
        warehouse -> {
          warehouse
              .session()
              .execute(
                  "CREATE SCHEMA sales; "
                      + definition
                      + "; CREATE TABLE IF NOT EXISTS sales.child (id BIGINT);"
                      + " INSERT INTO sales.t (id, seen) VALUES (1, 0); INSERT INTO sales.child VALUES (1)");
          return true;
        });

    rig.land("t_1.csv", large()).load();
    rig.land("t_2.csv", "id,seen,body", "1,2,").load();

    assertThat(rig.rows("SELECT count(*), sum(seen) FROM @t")).containsExactly("40,41");
    assertThat(rig.rows("FROM @child")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({
    "UPSERT_BY_KEY,               false, 300002",
    "UPSERT_BY_KEY,               true,  300002",
    "UPSERT_BY_KEY_AND_TIMESTAMP, false, 300002",
    "DELETE_THEN_INSERT,          false, 300004",
    "SCD2,                        false, 450002",
    "SCD2,                        true,  450002"
  })
  void taskKeepsTheRightRowOfEachKey(String type, boolean onIceberg, long count) {
    Rig rig = rig(onIceberg);
    task(
        rig,
        "t",
        "writeStrategy: {type: %s, key: [id], timestamp: seen}".formatted(type),
        """
        SELECT range AS id, {{turn}} AS seen, 0 AS rowid, 0 AS file_row_number FROM range({{turn}} * 150000)
        UNION ALL FROM (VALUES (7, 3, 0, 0), (7, 3, 0, 0), (NULL, 2, 0, 0), (NULL, 2, 0, 0)) WHERE {{turn}} = 2""");

    succeed(rig, "t", "--options", "turn=1");
    succeed(rig, "t", "--options", "turn=2");

    assertThat(rig.rows("SELECT count(*), count(DISTINCT id), max(seen) FROM @t"))
        .containsExactly(count + ",300000,3");
    assertThat(rig.rows("SELECT count(*) FROM @t WHERE seen = 1"))
        .containsExactly(type.equals("SCD2") ? "150000" : "0");
  }

  @Test
  void hooksOnIcebergSpillTheirCopyOfTheTable() {
    String limit = "parse_formatted_bytes(current_setting(''operator_memory_limit''))";
    Rig rig = rig(true).table("t", "", COLUMNS, "postsql: ['UPDATE @t SET seen = " + limit + "']");

    rig.land("t_1.csv", "id,seen,body", "1,0,").load();

    assertThat(rig.rows("SELECT seen >= 256 << 20 FROM @t")).containsExactly("true");
  }

  @Test
  void hookOnIcebergThatMissesAFileIsNamed() {
    Rig rig =
        rig(true).table("t", "", COLUMNS, "postsql: ['INSERT INTO @t FROM read_csv(''no.csv'')']");

    Cli.Result result = rig.land("t_1.csv", "id,seen,body", "1,0,").cli("autoload");

    assertThat(result.out() + result.err()).contains("Cannot run postsql 1 of sales.t", "no.csv");
  }

  @Test
  void eachOfManySortedPartitionsGetsOneFile() {
    Rig rig = rig(true).table("t", "sink: {partition: [seen], clustering: [id]}", COLUMNS);
    Stream<String> rows = IntStream.range(0, 3000).mapToObj(id -> id + "," + id % 300 + ",");

    rig.land("t_1.csv", withHeader(rows)).load();

    assertThat(rig.rows("SELECT count(DISTINCT id), count(*) FROM @t WHERE seen = id % 300"))
        .containsExactly("3000,3000");
    assertThat(
            rig.rows(
                "SELECT count(*) FROM glob('"
                    + root
                    + "/**/*.parquet') WHERE file LIKE '%/sales/t/%'"))
        .containsExactly("300");
  }

  private Rig rig(boolean onIceberg) {
    return new Rig(root, "sales", onIceberg ? Map.of("type", "iceberg") : DuckDbTest.in(root));
  }

  private static String[] large() {
    return withHeader(
        IntStream.rangeClosed(1, 40).mapToObj(id -> id + ",1," + "p".repeat(1 << 19)));
  }

  private static String[] withHeader(Stream<String> rows) {
    return Stream.concat(Stream.of("id,seen,body"), rows).toArray(String[]::new);
  }
}
