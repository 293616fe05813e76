package dev.lading.transform;

import static dev.lading.transform.TaskContract.succeed;
import static dev.lading.transform.TaskContract.task;
import static dev.lading.transform.TaskContract.transform;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli;
import dev.lading.load.Progress;
import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.resource.RunSummary;
import dev.lading.workbook.Books;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransformTest extends TaskTest {
  @Test
  void aWorkbookAndSqlBecomeRows() throws IOException {
    Books.write(
        root.resolve("jobs.xlsx"),
        "[schemas]\n_job|_domain|_name|_write\ndaily_revenue|d|revenue_by_product|OVERWRITE");
    assertThat(rig.cli("xls2ymljob", "--files", "jobs.xlsx").exitStatus()).isZero();
    rig.write(
        "metadata/transform/d/daily_revenue.sql",
        "SELECT product, SUM(amount) AS revenue FROM orders GROUP BY product");
    rig.land("orders.csv", "product,amount", "tea,1.50", "jam,4.00", "tea,2.25");

    assertThat(rig.cli("autoload").exitStatus()).isZero();
    assertThat(transform(rig, "daily_revenue").out())
        .contains("wrote 2 rows to d.revenue_by_product");
    assertThat(rig.rows("FROM @revenue_by_product ORDER BY 1"))
        .containsExactly("jam,4.00", "tea,3.75");
  }

  @Test
  void tasksRunAfterThoseTheyReadAndCyclesAreNamed() {
    task(rig, "a", "tags: [daily]", "SELECT n + 1 AS n FROM middle");
    task(
        rig,
        "b",
        "table: middle, tags: [daily]",
        "SELECT n + 1 AS n FROM d.c JOIN d.c AS again USING (n)");
    task(rig, "c", "", "SELECT 1 AS n");
    succeed(rig, "a", "--recursive");
    assertThat(rig.rows("FROM @a")).containsExactly("3");
    assertThat(rig.cli("transform", "--tags", "daily").out())
        .containsSubsequence("d.b", "d.a", "Ran 2 tasks");

    task(rig, "c", "", "FROM d.a");
    assertThat(transform(rig, "a", "--recursive").err()).contains("d.a → d.b → d.c → d.a");
  }

  @Test
  void findingsThatCouldNotFollowACommitAreWrittenOnceByTheNextRun() throws SQLException {
    rig.write(
        "metadata/expectations/none.j2",
        "{% macro none_at_all() %}SELECT COUNT(*) FROM sl_this{% endmacro %}");
    task(rig, "t", "expectations: [{expect: none_at_all(), failOnError: false}]", "SELECT 1 AS n");
    execute("CREATE SCHEMA d_audit; CREATE VIEW d_audit.expectations AS SELECT 1 AS in_the_way");
    assertThat(transform(rig, "t").out()).contains("a later run will write their audit rows");
    execute("DROP VIEW d_audit.expectations");

    succeed(rig, "t");
    succeed(rig, "t");

    assertThat(rig.rows("SELECT count FROM @audit.expectations ORDER BY 1"))
        .containsExactly("1", "2", "3");
    assertThat(root.resolve("datasets/replay")).isEmptyDirectory();
  }

  private void execute(String sql) throws SQLException {
    try (var connection = DriverManager.getConnection("jdbc:duckdb:" + root.resolve("duck.db"));
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void compileDryRunAndInteractiveWriteNothing() {
    rig.write("metadata/macros/m.j2", "-- Doubles.\n{% macro twice(n) %}{{n}} * 2{% endmacro -%}");
    task(rig, "t", "", "SELECT {{ twice(3) }} AS n FROM range({{rows}})");

    assertThat(transform(rig, "t", "--compile", "--options", "rows=2").out())
        .isEqualTo("-- d.t\nSELECT 3 * 2 AS n FROM range(2);\n");
    assertThat(transform(rig, "t", "--dry-run", "--options", "rows=2").out())
        .contains("would write 2 rows to d.t");
    assertThat(transform(rig, "t", "--interactive", "csv", "--options", "rows=1").out().lines())
        .containsExactly("n", "6");
    assertThat(root.toFile().list()).containsExactly("metadata");
  }

  @Test
  void statementsMayPrepareTheQueryOrStandAlone() {
    task(
        rig,
        "t",
        OVERWRITE,
        "-- SL_PRESQL\nCREATE TEMP TABLE t AS SELECT TIME '10:00' AS n;\n-- SL_SQL\nFROM t");
    task(rig, "v", "parseSQL: false", "CREATE VIEW d.v AS FROM d.t");
    succeed(rig, "v", "--recursive");
    task(rig, "t", OVERWRITE, "FROM d.v");
    succeed(rig, "t");

    assertThat(rig.rows("SELECT n, typeof(n) FROM @t")).containsExactly("10:00:00,TIME");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sink: {type: ES}|Its sink is ES",
        "sink: {materializedView: VIEW}|Lading writes no views",
        "sink: {type: KAFKA, connectionRef: target}|Its sink is KAFKA",
        "writeStrategy: {type: SCD2}|SCD2 needs writeStrategy.key",
        "writeStrategy: {type: UPSERT_BY_KEY, key: [m]}|names 'm', which is no stored column",
        "rls: [{name: r, grants: [g]}]|cannot apply rls",
        "domain: d_audit, table: Files|keeps its own records",
        "attributes: [{name: n, privacy: MD5}]|a task applies no privacy",
        "sink: {type: FS, partition: [m]}|sink.partition names 'm'",
        "sink: {type: FS}, table: ../t|cannot have a slash"
      })
  void whatCannotRunIsRefusedByName(String keys, String message) {
    task(rig, "t", keys, "SELECT 1 AS n");
    Cli.Result result = transform(rig, "t");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out()).contains(message);
  }

  @Test
  void aResourceRunsEachTaskUntilItHasSucceededOnItsInputs() throws IOException {
    runAfterEachLoad("d.last");
    task(rig, "counts", "", "SELECT COUNT(*) AS n FROM d.orders");
    task(rig, "scaled", OVERWRITE, "SELECT n * factor AS n FROM d.counts, main.factors");
    task(rig, "last", "sink: {format: csv}", "FROM d.scaled");
    rig.land("orders_1.csv", "id,name", "1,a");

    assertThat(outcomes()).containsExactly("succeeded", "failed", "skipped");
    RunSummary status = RunSummary.fromMessage(Files.readString(root.resolve("status"))).get();
    assertThat(status.tasksFailed()).isOne();
    assertThat(status.tasks()).startsWith("d.scaled: failed", "d.counts: wrote 1 row to d.counts");

    task(rig, "fix", "parseSQL: false", "CREATE TABLE factors AS SELECT 10 AS factor");
    succeed(rig, "fix");
    assertThat(outcomes()).containsExactly("current", "succeeded", "succeeded");
    assertThat(outcomes()).containsOnly("current");

    rig.land("orders_2.csv", "id,name", "2,b");
    assertThat(outcomes()).containsOnly("succeeded");
    assertThat(rig.rows("FROM @scaled ORDER BY n")).containsExactly("10", "20");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEmptyFileMakesATaskDueOnlyIfItEmptiesTheTable(boolean empties) throws IOException {
    runAfterEachLoad("d.t");
    rig.table("orders", OVERWRITE + ", allowEmpty: " + empties, "{name: id}");
    task(rig, "t", "", "SELECT COUNT(*) AS n FROM d.orders");
    rig.land("orders_1.csv", "id", "1");
    assertThat(outcomes()).containsExactly("succeeded");

    rig.land("orders_2.csv", "id");

    assertThat(outcomes()).containsExactly(empties ? "succeeded" : "current");
    assertThat(rig.rows("FROM @t")).isEqualTo(empties ? List.of("1", "0") : List.of("1"));
  }

  @Test
  void aTaskNamedAfterItsSourceNeverDeletesFromThat() {
    rig.land("orders.csv", "id,name", "1,a").load();
    task(rig, "orders", "domain: mart, presql: ['DELETE FROM orders']", "FROM orders");

    assertThat(transform(rig, "orders").out()).contains("Name the schema");
    assertThat(rig.rows("SELECT id FROM @orders")).containsExactly("1");
  }

  @Test
  void aTaskIsDueWhenItsFilesAreToGoElsewhere() throws IOException {
    runAfterEachLoad("d.t");
    task(rig, "t", "sink: {format: csv, path: one}", "SELECT 1 AS n");
    assertThat(outcomes()).containsExactly("succeeded");

    task(rig, "t", "sink: {format: csv, path: other}", "SELECT 1 AS n");
    assertThat(outcomes()).containsExactly("succeeded");
  }

  @Test
  void optionsKeepTheirQuotesAndNoErrorShowsThem() {
    task(rig, "t", "", "SELECT '{{a}}', '{{b}}'");

    assertThat(transform(rig, "t", "--compile", "--options", "a=x\"y,z,b=\"=").out())
        .contains("SELECT 'x\"y,z', '\"='");
    assertThat(transform(rig, "t", "--options", "hunter2").err())
        .contains("key=value")
        .doesNotContain("hunter2");
  }

  @Test
  void anInlineTaskWithoutANameIsNotPassedOver() {
    rig.write("metadata/transform/d/_config.sl.yml", "transform: {tasks: [{sql: SELECT 1}]}");
    assertThat(rig.cli("validate").out()).contains("has a task without a name");
  }

  @Test
  void filesFollowSqlThatIsChangedBack() throws IOException {
    runAfterEachLoad("d.t");
    for (int n : new int[] {1, 2, 1}) {
      task(
          rig,
          "t",
          OVERWRITE + ", sink: {format: csv, coalesce: true, path: out/ }",
          "SELECT " + n + " AS n");
      assertThat(outcomes()).containsExactly("succeeded");
      assertThat(root.resolve("out/t.csv")).hasContent("n\n" + n);
    }
    assertThat(outcomes()).containsExactly("current");
  }

  @Test
  void aRunThatIsStoppedBeforeItsTasksFails() {
    Report load = new Report("id", Instant.EPOCH, 0, null, false, List.of(), List.of(), List.of());
    Thread.currentThread().interrupt();
    try {
      assertThat(Transforms.after(load, null, List.of("d.t"), Progress.SILENT).exitStatus())
          .isOne();
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void aTaskIsDueWhenTheLakeTableThatItReadsIsMadeAnew() throws IOException {
    rig = new Rig(root, "d", Map.of("type", "iceberg"));
    runAfterEachLoad("d.t");
    task(rig, "t", OVERWRITE, "SELECT name FROM d.orders");
    rig.land("orders_1.csv", "id,name", "1,wrong");
    assertThat(outcomes()).containsExactly("succeeded");

    Files.move(root.resolve("datasets/iceberg/d/orders"), root.resolve("dropped"));
    rig.land("orders_2.csv", "id,name", "1,right");
    assertThat(outcomes()).containsExactly("succeeded");
    assertThat(rig.rows("FROM @t")).containsExactly("right");
  }

  private void runAfterEachLoad(String task) {
    rig.write(
        "load.yaml",
        """
        apiVersion: lading.dev/v1alpha1
        kind: AutoLoad
        metadata: {name: shop}
        spec: {root: ., transforms: [%s]}
        """
            .formatted(task));
  }

  private List<String> outcomes() throws IOException {
    Cli.Result result =
        rig.cli("run", "load.yaml", "--reportFormat", "json", "--terminationMessage", "status");
    return new ObjectMapper().readTree(result.out()).get("tasks").findValuesAsText("outcome");
  }

  @Test
  void failureOfTheNamedTaskFailsARecursiveRunAndTagsJoinNames() {
    task(rig, "first", "", "\uFEFFSELECT 1 AS n\r\n");
    task(rig, "tagged", "tags: [daily]", "SELECT 2 AS n");
    task(rig, "t", "", "SELECT missing FROM d.first");

    Cli.Result result = transform(rig, "t", "--recursive", "--tags", "daily");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(rig.rows("FROM @first, @tagged")).containsExactly("1,2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-- for the day\n", "SELECT 1; /* ; */ "})
  void settingOfATaskEndsWithIt(String before) {
    String day = "SELECT (TIMESTAMPTZ '2024-01-01 20:00:00+00')::DATE AS day";
    task(rig, "a", "", before + "SET TimeZone = 'Asia/Tokyo';\n" + day);
    task(rig, "b", "", day + " FROM d.a");

    succeed(rig, "b", "--recursive");

    assertThat(rig.rows("FROM @a, @b")).containsExactly("2024-01-02,2024-01-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "writeStrategy: {type: UPSERT_BY_KEY, key: [g]}",
        "sink: {format: csv}",
        "sink: {format: csv, coalesce: true}"
      })
  void rowsOfAPivotThatListsNoValuesAreCounted(String keys) {
    task(rig, "t", keys, "PIVOT (SELECT range % 3 AS k, range % 5 AS g FROM range(99)) ON k");

    assertThat(transform(rig, "t").out()).contains("wrote 5 rows");
  }

  @Test
  void refsChooseTheTableThatANameMeans() {
    rig.write(
        "metadata/refs.sl.yml",
        """
        version: 1
        refs:
          - {input: {table: 'ord.*'}, output: {domain: d, table: SL_THIS_TABLE_v2}}
          - {input: {domain: old, table: '.*'}, output: {domain: new one, table: SL_THIS_TABLE}}
        """);
    task(rig, "orders_v2", "", "SELECT 1 AS n");
    task(rig, "t", "", "FROM orders o JOIN old.items USING (n)");

    assertThat(transform(rig, "t", "--compile", "--recursive").out())
        .containsSubsequence(
            "-- d.orders_v2", "FROM d.orders_v2 o JOIN \"new one\".items USING (n);");
  }

  @Test
  void starlakesJsonArrayIsAFormat() {
    task(rig, "t", "", "SELECT 1 AS n");

    assertThat(transform(rig, "t", "--interactive", "json-array", "--reload").out())
        .isEqualToIgnoringWhitespace("[{\"n\":\"1\"}]");
  }

  @Test
  void connectionToAFolderHasTablesUnlessTheSinkDescribesFiles() {
    rig = new Rig(root, "d", Map.of("type", "fs"));
    task(rig, "table", "table: totals, sink: {connectionRef: target}", "SELECT 1 AS n");
    task(
        rig, "file", "sink: {connectionRef: target, format: csv, coalesce: true}", "FROM d.totals");

    succeed(rig, "file", "--recursive");

    assertThat(root.resolve("datasets/d/file.csv")).hasContent("n\n1");
  }
}
