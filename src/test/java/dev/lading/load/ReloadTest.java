package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.lading.cli.Cli;
import dev.lading.engine.Session;
import dev.lading.report.Report;
import dev.lading.schema.TableName;
import dev.lading.storage.LocalStorage;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.Warehouse;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest extends SiteTest {
  /** One path that grew, and one that was loaded twice with other rows. */
  @BeforeEach
  void loadDatesAsText() {
    site.application("onChange: append");
    site.deliver("t_1.csv", "id,day\n1,03/04/2024\n")
        .deliver("t_2.csv", "id,day\n2,05/06/2024\n")
        .load();
    site.deliver("t_1.csv", "id,day\n1,03/04/2024\n3,01/02/2024\n")
        .deliver("t_2.csv", "id,day\n4,07/08/2024\n")
        .load();
    site.edit("t", "\"string\"", "\"date\"");
  }

  private Cli.Result reload() {
    return Cli.in(site.root).run("reload", "d.t");
  }

  @Test
  void buildsTheTableAgainUnderItsNewTypeAsOftenAsAsked() {
    site.application("onChange: append\ndateOrder: DMY");
    for (int time = 0; time < 2; time++) {
      assertThat(reload().exitStatus()).isZero();
      assertThat(site.table("t"))
          .containsExactly("1|2024-04-03", "2|2024-06-05", "3|2024-02-01", "4|2024-08-07");
    }
    assertThat(site.files("datasets/archive")).hasSize(4);
    assertThat(site.deliver("t_2.csv", "id,day\n2,05/06/2024\n").load().rowsLoaded()).isZero();
  }

  @Test
  void changesNothingIfAFileIsRefusedOrMissing() throws IOException {
    assertThat(reload().exitStatus()).isEqualTo(3);
    site.application("onChange: append\ndateOrder: DMY");
    Files.delete(site.root.resolve("datasets/archive/d/t_2.csv"));
    Cli.Result result = reload();
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out()).contains("t_2.csv is missing");
    assertThat(site.table("t")).hasSize(4).contains("1|03/04/2024");
  }

  @Test
  void everyFileThatIsHeldUpNamesTheOneAtFault() {
    site.application("onChange: append\ndateOrder: DMY");
    site.edit("t", "\"date\"", "\"string\"").deliver("t_3.csv", "id,day\n5,never\n").load();
    site.edit("t", "\"string\"", "\"date\"");

    assertThat(reload().out().lines().filter(line -> line.contains("t_1.csv")))
        .singleElement(STRING)
        .contains("grouped with t_3.csv", "\"never\" is not a date");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "refuse"})
  void versionsCountAsTheyDidWhenTheyLoaded(String now) {
    site.edit("t", "\"date\"", "\"string\"").edit("t", "onChange: \"append\"", "onChange: replace");
    site.deliver("t_1.csv", "id,day\n5,x\n").load();
    site.edit("t", "onChange: replace", "onChange: " + now);

    assertThat(reload().exitStatus()).isZero();

    assertThat(site.rows("SELECT id FROM d.t ORDER BY id")).containsExactly("2", "4", "5");
  }

  @Test
  void bringsBackNoRowThatAnEarlierStrategyOverwrote() {
    site.edit("t", "\"date\"", "\"string\"").edit("t", "APPEND", "OVERWRITE");
    site.deliver("t_3.csv", "id,day\n5,x\n").deliver("t_4.csv", "id,day\n6,x\n").load();
    site.edit("t", "OVERWRITE", "APPEND").deliver("t_5.csv", "id,day\n7,x\n").load();

    assertThat(reload().exitStatus()).isZero();

    assertThat(site.table("t")).containsExactly("6|x", "7|x");
  }

  @Test
  void changesNothingIfAFileNowReadsAsEmpty() {
    site.edit("t", "\"date\"", "\"string\"").deliver("t_3.csv", "day,id\n#x,5\n").load();
    site.edit("t", "  metadata:\n", "  metadata:\n    options: {comment: '#'}\n");

    assertThat(reload().out()).contains("t_3.csv had records");
    assertThat(site.table("t")).hasSize(5);
  }

  @Test
  void losesAFieldOnlyOnceTheYamlIgnoresIt() {
    site.deliver("u.json", "{\"id\": 1, \"o\": [{\"a\": 1, \"b\": 2}]}\n").run();
    String yaml =
        "table: {name: u, pattern: u.*, metadata: {format: JSON}, attributes: [{name: id, type: long}, {name: o, array: true, attributes: [{name: a, type: long} %s]}]}";

    site.write("metadata/load/d/u.sl.yml", yaml.formatted(""));
    assertThat(Cli.in(site.root).run("reload", "d.u").out()).contains("would not fill: o.b.");

    site.write("metadata/load/d/u.sl.yml", yaml.formatted(", {name: b, ignore: true}"));
    assertThat(Cli.in(site.root).run("reload", "d.u").exitStatus()).isZero();
  }

  @Test
  void laterReplacementTakesOutEachVersionThatItBroughtBack() {
    site.edit("t", "\"date\"", "\"string\"");
    assertThat(reload().exitStatus()).isZero();

    site.edit("t", "onChange: \"append\"", "onChange: replace")
        .deliver("t_2.csv", "id,day\n5,x\n")
        .load();

    assertThat(site.rows("SELECT id FROM d.t ORDER BY id")).containsExactly("1", "3", "5");
    assertThat(site.deliver("t_2.csv", "id,day\n").load().files().get(0).reason())
        .contains("rows stay");
  }

  @Test
  void leavesEachRejectInOneReplayFile() {
    site.edit("t", "\"date\"", "\"string\"").deliver("t_3.csv", "id,day\n5,a\n6,b,c\n").load();

    assertThat(reload().out()).contains(".superseded");

    assertThat(site.files("datasets/replay"))
        .hasSize(2)
        .filteredOn(name -> name.endsWith(".replay"))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NULL", "'by hand'"})
  void losesRowsThatNoFileGaveOnlyWhenToldTo(String source) {
    site.application("onChange: append\ndateOrder: DMY");
    byHand("INSERT INTO d.t (id, _source_file) VALUES (99, " + source + ")");

    assertThat(reload().out()).contains("none of its files gives (1)");

    assertThat(site.table("t")).hasSize(5);
    assertThat(
            Cli.in(site.root).run("reload", "d.t", "--discardRows", "--reportFormat", "json").out())
        .containsPattern("\"rowsRemoved\" ?: ?5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"APPEND", "UPSERT_BY_KEY, key: [id]"})
  void neitherRejectsNorANewStrategyHideTheRowsOfAnotherTool(String strategy) {
    byHand("CREATE TABLE d.u AS SELECT range AS id FROM range(2)");
    String yaml =
        "version: 1\ntable: {name: u, pattern: u.*, metadata: {writeStrategy: {type: %s }}, attributes: [{name: id, type: long}]}";
    site.write("metadata/load/d/u.sl.yml", yaml.formatted("APPEND"));
    site.deliver("u.csv", "id\n7\nx\ny\n").load();
    site.write("metadata/load/d/u.sl.yml", yaml.formatted(strategy));

    assertThat(Cli.in(site.root).run("reload", "d.u").out())
        .contains("none of its files gives (2)");
  }

  @Test
  void rejectsHideNoRowThatNamesNoFile() {
    site.edit("t", "\"date\"", "\"string\"").deliver("t_3.csv", "id,day\n5,a\n6,b,c\n").load();
    byHand("INSERT INTO d.t (id) VALUES (6)");

    assertThat(reload().out()).contains("none of its files gives (1)");
  }

  @Test
  void losesTheValuesOfSomeonesOwnColumnOnlyOnceTheYamlIgnoresIt() {
    site.application("onChange: append\ndateOrder: DMY");
    byHand("ALTER TABLE d.t ADD COLUMN note TEXT; UPDATE d.t SET note = 'checked'");

    Cli.Result refused = reload();

    assertThat(refused.exitStatus()).isEqualTo(2);
    assertThat(refused.out()).contains("would not fill: note.");
    assertThat(site.rows("SELECT count(note) FROM d.t")).containsExactly("4");
    site.edit("t", "  attributes:\n", "  attributes:\n    - {name: note, ignore: true}\n");
    assertThat(reload().exitStatus()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALTER TABLE d.t ADD PRIMARY KEY (id)              | duckdb_constraints() WHERE constraint_type = 'PRIMARY KEY'
          ALTER TABLE d.t ALTER COLUMN id SET DEFAULT 7     | duckdb_columns() WHERE column_default = '7'
          """)
  void keepsWhatWasAddedToTheTableByHand(String change, String found) {
    site.application("onChange: append\ndateOrder: DMY");
    byHand(change);

    assertThat(reload().exitStatus()).isZero();

    assertThat(site.table("t")).hasSize(4).contains("1|2024-04-03");
    assertThat(site.rows("SELECT count(*) FROM " + found)).containsExactly("1");
  }

  @Test
  void keepsAnIndexOrChangesNothing() {
    site.application("onChange: append\ndateOrder: DMY");
    byHand("CREATE UNIQUE INDEX once ON d.t (id)");

    assertThat(reload().out()).contains("depend on it");
    assertThat(site.table("t")).hasSize(4).contains("1|03/04/2024");
    site.edit("t", "\"date\"", "\"string\"");
    assertThat(reload().exitStatus()).isZero();

    assertThat(site.table("t")).hasSize(4);
    assertThat(site.rows("SELECT index_name FROM duckdb_indexes()")).containsExactly("once");
  }

  @Test
  void renamedColumnIsReportedOnceAndMadeWholeByAReload() {
    site.edit("t", "\"date\"", "\"string\"\n      rename: due");

    assertThat(site.deliver("t_3.csv", "id,day\n5,soon\n").load().warnings())
        .containsExactly(
            "Column due is new, and NULL in earlier rows. Their values stay in day until a reload.");
    assertThat(site.deliver("t_4.csv", "id,day\n6,later\n").load().warnings()).isEmpty();

    assertThat(reload().exitStatus()).isZero();
    assertThat(site.rows("SELECT count(due) FROM d.t")).containsExactly("6");
  }

  private void byHand(String sql) {
    String file = site.root.resolve("datasets/duckdb.db").toString();
    try (Session session = Session.open(file, false, site.root, ZoneOffset.UTC)) {
      session.execute(sql);
    }
  }

  @Test
  void overwrittenTableNeedsOnlyItsLastFileAndScd2IsRefused() throws IOException {
    site.application("dateOrder: DMY");
    site.edit("t", "APPEND", "OVERWRITE");
    Files.delete(site.root.resolve("datasets/archive/d/t_1.csv"));

    assertThat(reload().exitStatus()).isZero();
    assertThat(site.table("t")).containsExactly("4|2024-08-07");

    site.edit("t", "OVERWRITE", "SCD2");
    assertThat(reload().out()).contains("cannot be reloaded");
  }

  @Test
  void changesNothingIfAFileWasLoadedSinceItChoseItsOwn() {
    site.application("onChange: append\ndateOrder: DMY");
    LoadRequest request =
        new LoadRequest(
            site.project(),
            List.of("d"),
            List.of("d.t"),
            false,
            false,
            false,
            null,
            null,
            Origin.ledger(true));
    AtomicBoolean first = new AtomicBoolean(true);

    Report report =
        Run.once(
            request,
            Progress.SILENT,
            new LocalStorage(),
            real ->
                (Warehouse)
                    Proxy.newProxyInstance(
                        Warehouse.class.getClassLoader(),
                        new Class<?>[] {Warehouse.class},
                        (self, method, arguments) ->
                            method.getName().equals("ledger") && first.getAndSet(false)
                                ? real.ledger((TableName) arguments[0], Excerpt.ALL).subList(0, 3)
                                : method.invoke(real, arguments)));

    assertThat(report.problems().get(0).message()).contains("Another run has just loaded d.t");
    assertThat(site.table("t")).hasSize(4).contains("1|03/04/2024");
  }
}
