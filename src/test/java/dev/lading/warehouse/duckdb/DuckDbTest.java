package dev.lading.warehouse.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.project.WriteStrategy;
import dev.lading.report.Report;
import dev.lading.transform.TaskContract;
import dev.lading.warehouse.WarehouseContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

public class DuckDbTest extends WarehouseContract implements TaskContract {
  public static Map<String, Object> in(Path folder) {
    return Map.of(
        "type", "jdbc", "options", Map.of("url", "jdbc:duckdb:" + folder.resolve("test.db")));
  }

  public static Map<String, Object> withPreActions(Path file, String sql) {
    return Map.of(
        "type", "jdbc", "options", Map.of("url", "jdbc:duckdb:" + file, "preActions", sql));
  }

  @Override
  protected Map<String, Object> connection() {
    return in(folder);
  }

  @Override
  protected String json(String column) {
    return "to_json(" + column + ")";
  }

  @Test
  void rowThatBreaksAConstraintStopsOnlyItsFile() {
    rig.table("t", "", ID_AND_NAME, "presql: ['CREATE UNIQUE INDEX once ON @t (name)']");
    rig.land("t_1.csv", "id,name", "1,a").load();
    rig.table("t", "", ID_AND_NAME)
        .land("t_2.csv", "id,name", "2,a")
        .land("t_3.csv", "id,name", "3,c");

    Report report = rig.attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(3);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactlyInAnyOrder("1", "3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postsql: ['SELECT CAST(name AS INT) FROM @t']",
        "expectations: [{expect: numeric()}]"
      })
  void queryThatFailsInALoadSaysWhy(String key) {
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro numeric() %} SELECT SUM(CAST(name AS INT)) FROM sl_this {% endmacro %}");

    Report report =
        rig.table("t", "", ID_AND_NAME, key).land("t_1.csv", "id,name", "1,a").attempt();

    assertThat(report.problems().get(0).message()).contains("Could not convert string 'a'");
  }

  /** A count would come from the metadata, where a sum has to scan. */
  @ParameterizedTest
  @EnumSource(names = {"UPSERT_BY_KEY", "DELETE_THEN_INSERT", "SCD2"})
  void rowsOfMoreThanOneRowGroupAllArrive(WriteStrategy.Type type) {
    String rows =
        IntStream.rangeClosed(1, 130_000).mapToObj(id -> id + ",2024-03-01").collect(joining("\n"));
    String strategy = "writeStrategy: {type: " + type + ", key: [id], timestamp: dated}";
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro whole() %} SELECT SUM(id) - 8450065000 FROM sl_this {% endmacro %}");

    rig.table(
            "t",
            strategy,
            "{name: id, type: long}, {name: dated, type: date}",
            "expectations: [{expect: whole()}]")
        .land("t_1.csv", "id,dated", rows)
        .load();

    assertThat(rig.rows("SELECT SUM(id) FROM @t")).containsExactly("8450065000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"APPEND", "UPSERT_BY_KEY"})
  void taskOfMoreThanOneRowGroupWritesAll(String type) {
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro whole() %} SELECT SUM(id) - 8450065000 FROM sl_this {% endmacro %}");
    rig.table("s", "", "{name: id, type: long}")
        .land(
            "s_1.csv",
            "id",
            IntStream.rangeClosed(1, 130_000).mapToObj(Integer::toString).collect(joining("\n")))
        .load();
    String task = "metadata/transform/" + rig.domain + "/t";
    rig.write(task + ".sql", "SELECT id FROM " + rig.domain + ".s")
        .write(
            task + ".sl.yml",
            "version: 1\ntask: {writeStrategy: {type: %s, key: [id]}, expectations: [{expect: whole()}]}"
                .formatted(type));

    Cli.Result result = rig.cli("transform", "--name", rig.domain + ".t");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(rig.rows("SELECT SUM(id) FROM @t")).containsExactly("8450065000");
  }

  @Test
  void rowsThatWereReplacedAreCompactedAway() {
    rig.table("t", "writeStrategy: {type: DELETE_THEN_INSERT, key: [id]}", ID_AND_NAME);
    String rows = IntStream.range(0, 400_000).mapToObj(id -> id % 2 + ",a").collect(joining("\n"));
    rig.land("t_1.csv", "id,name", rows).load();

    rig.land("t_2.csv", "id,name", "0,b").load();

    assertThat(rig.rows("SELECT estimated_size FROM duckdb_tables() WHERE table_name = 't'"))
        .singleElement()
        .satisfies(size -> assertThat(Long.parseLong(size)).isLessThan(300_000));
  }

  @Test
  void preActionThatFailsShowsNoSecret() {
    Map<String, String> options =
        Map.of(
            "url", "jdbc:duckdb:" + folder.resolve("test.db"),
            "token", "s3cret",
            "preActions", "SELECT s3cret");
    Rig other = new Rig(folder.resolve("other"), "d", Map.of("type", "jdbc", "options", options));

    Report report = other.land("t_1.csv", "id", "1").attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(2);
    assertThat(report.toString()).contains("preActions").doesNotContain("s3cret");
  }

  @Test
  void reloadDoesNotRepeatAReplayedRow() throws IOException {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a", "x,b").load();
    rig.table("t", "", "{name: id}, {name: name}");
    Path replay = rig.in("replay", "").toFile().listFiles()[0].toPath();
    rig.write(
            "datasets/incoming/" + rig.domain + "/" + replay.getFileName(),
            Files.readString(replay))
        .load();

    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isEqualTo(2);
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "x");
  }

  @Test
  void fileThatWasCutShortAsItWasMadeIsMadeAgainButNoOtherFile() throws IOException {
    rig.rows("SELECT 1");
    Path file;
    try (Stream<Path> all = Files.walk(folder)) {
      file = all.filter(path -> path.toString().endsWith(".db")).findFirst().orElseThrow();
    }
    byte[] cut = Arrays.copyOf(Files.readAllBytes(file), 4817);
    Files.writeString(file, "The notes of someone else");
    assertThat(rig.land("t_1.csv", "id", "1").attempt().exitStatus()).isEqualTo(1);

    Files.write(file, cut);

    assertThat(rig.load().rowsLoaded()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
FLOAT | double | 0.1 | 3.14159265358979
TIMESTAMP_S | iso_date_time | 2024-03-01T10:00:00Z | 2024-03-01T10:00:00.6Z
TIMESTAMP_MS | iso_date_time | 2024-03-01T10:00:00.123Z | 2024-03-01T10:00:00.1234Z
""")
  void valueThatAColumnWouldRoundRefusesItsFile(
      String column, String type, String kept, String rounded) {
    create("amount " + column);
    requireRefusalOfRounding(type, kept, rounded);
  }

  @Test
  void nestedValueThatAColumnWouldRoundRefusesItsFile() {
    create("place STRUCT(name VARCHAR, height FLOAT[])");
    declareJson(
        "{name: place, attributes: [{name: name}, {name: height, type: double, array: true}]}");
    String record = "{\"place\": {\"name\": \"it's, {a}\", \"height\": [%s, null]}}";
    rig.land("t_1.json", record.formatted("0.1"))
        .land("t_2.json", record.formatted("3.14159265358979"));

    assertThat(rig.attempt().exitStatus()).isEqualTo(3);
    assertThat(rig.rows("SELECT place.height[1] FROM @t")).containsExactly("0.1");
  }

  @Test
  void structThatGainsAFieldNoLongerRounds() {
    create("place STRUCT(height FLOAT)");
    declareJson("{name: place, attributes: [{name: height, type: double}, {name: name}]}");

    rig.land("t_1.json", "{\"place\": {\"height\": 3.14159265358979, \"name\": \"a\"}}").load();

    assertThat(rig.rows("SELECT place.height, place.name FROM @t"))
        .containsExactly("3.14159265358979,a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
MAP(VARCHAR, FLOAT) | type: variant | {"height": %s, "width": 1}
STRUCT(height FLOAT, opens TIME) | attributes: [{name: height, type: double}, {name: opens}] | {"height": %s, "opens": "10:00"}
""")
  void onlyRoundingRefusesANestedValueThatItsColumnSpellsInAnotherWay(
      String column, String attribute, String value) {
    create("place " + column);
    declareJson("{name: place, " + attribute + "}");
    String record = "{\"place\": " + value + "}";
    rig.land("t_1.json", record.formatted("0.1"))
        .land("t_2.json", record.formatted("3.14159265358979"));

    assertThat(rig.attempt().exitStatus()).isEqualTo(3);
    assertThat(rig.rows("SELECT place['height'] FROM @t")).containsExactly("0.1");
  }

  @Test
  void upsertFindsAKeyThatItsColumnHoldsOnlyAsItPrints() {
    create("id FLOAT, name VARCHAR");
    rig.table(
        "t",
        "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}",
        "{name: id, type: double}, {name: name}");
    rig.land("t_1.csv", "id,name", "0.1,a").load();

    rig.land("t_2.csv", "id,name", "0.1,b").load();

    assertThat(rig.rows("FROM @t")).containsExactly("0.1,b");
  }

  private void declareJson(String attributes) {
    rig.write(
        "metadata/load/" + rig.domain + "/t.sl.yml",
        "table: {name: t, pattern: 't.*', metadata: {format: JSON}, attributes: [%s]}"
            .formatted(attributes));
  }

  private void create(String columns) {
    rig.inWarehouse(
        warehouse ->
            warehouse
                .session()
                .update(
                    "CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (%2$s)"
                        .formatted(rig.domain, columns)));
  }

  @Test
  void lastRowOfAKeyWinsAcrossRowGroupsWhateverThePreActionsSay() {
    Rig other =
        new Rig(
            folder.resolve("other"),
            "d",
            withPreActions(folder.resolve("test.db"), "SET preserve_insertion_order = false"));
    String padding = "," + "x".repeat(80);
    String rows =
        IntStream.range(0, 600_000)
            .mapToObj(row -> row % 50_021 + "," + row + padding)
            .collect(joining("\n"));

    other
        .table(
            "t",
            "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}",
            "{name: id}, {name: file_row_number, type: long}, {name: file_index}")
        .land("t_1.csv", "id,file_row_number,file_index", rows)
        .load();

    assertThat(other.rows("SELECT count(*), min(file_row_number) FROM @t"))
        .containsExactly("50021,549979");
  }

  @Test
  void lastOfSeveralSnapshotsKeepsTheOrderOfItsRows() {
    String rows = IntStream.range(0, 600_000).mapToObj(Integer::toString).collect(joining("\n"));
    rig.table("t", "writeStrategy: {type: OVERWRITE}", "{name: id, type: long}");

    rig.land("t_1.csv", "id", "7").land("t_2.csv", "id", rows).load();

    assertThat(rig.rows("SELECT count(*) FROM @t WHERE id = rowid")).containsExactly("600000");
  }

  @Test
  void upsertComparesVersionsOfATypeThatLadingLacks() {
    create("id VARCHAR, version HUGEINT");
    rig.table(
        "t",
        "writeStrategy: {type: UPSERT_BY_KEY_AND_TIMESTAMP, key: [id], timestamp: version}",
        "{name: id}, {name: version}");
    rig.land("t_1.csv", "id,version", "a,9", "b,10").load();

    rig.land("t_2.csv", "id,version", "a,10", "b,9").load();

    assertThat(rig.rows("FROM @t ORDER BY id")).containsExactly("a,10", "b,10");
  }

  @Test
  void upsertFindsKeysOfATypeThatLadingLacks() {
    create("id UUID, name VARCHAR");
    String id = "0e984725-c51c-4bf4-9960-e1c80e27aba0";
    rig.table("t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", "{name: id}, {name: name}");
    rig.land("t_1.csv", "id,name", id + ",a").load();

    rig.land("t_2.csv", "id,name", id.toUpperCase(Locale.ROOT) + ",b").load();

    assertThat(rig.rows("FROM @t")).containsExactly(id + ",b");
  }

  @Test
  void columnThatAMergeWouldTakeForItsOwnIsRefused() {
    rig.table(
        "t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", "{name: id}, {name: lading_turn}");

    Report report = rig.land("t_1.csv", "id,lading_turn", "1,2").attempt();

    assertThat(report.exitStatus()).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains("lading_turn", "rename");
  }
}
