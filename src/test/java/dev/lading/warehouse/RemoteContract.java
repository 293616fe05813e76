package dev.lading.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a warehouse behind a network does besides. */
public abstract class RemoteContract extends NativeContract {

  /**
   * Has the answer to the next commit of a load go missing. A real service cannot be made to, and
   * aborts the test by an assumption.
   *
   * @param landed whether the commit happens all the same
   */
  protected abstract void loseNextCommitAnswer(boolean landed);

  /** Runs a statement as an administrator would. */
  protected abstract void administer(String sql);

  /** The names of a schema's tables. */
  protected abstract List<String> tables(String schema);

  /** Otherwise private values reach it only from a bucket. */
  protected boolean streamsUploads() {
    return true;
  }

  /** A real account's connection, from a variable that holds its {@code options} as JSON. */
  protected static Map<String, Object> configured(String type, String variable) {
    try {
      return Map.of("type", type, "options", new ObjectMapper().readTree(System.getenv(variable)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void latelyArchivedFilesAreThoseOfTheLastLoadsDay() {
    Map<String, String> times =
        Map.of("t_1.csv", "01T11:00", "t_2.csv", "01T13:00", "t_3.csv", "02T12:00");
    times.keySet().forEach(name -> rig.land(name, "id", "1"));
    rig.load();
    String move = "UPDATE @audit.files SET timestamp = '2024-03-%s:00Z' WHERE path = '%s'";
    String named = rig.inWarehouse(warehouse -> rig.named(warehouse, move));
    times.forEach((name, time) -> administer(named.formatted(time, name)));

    List<LedgerEntry> lately = rig.inWarehouse(each -> each.latelyArchived(rig.domain));
    assertThat(lately).extracting(LedgerEntry::path).containsExactly("t_3.csv", "t_2.csv");
  }

  @Test
  void twoPodsAtOnceLoadEachRowOnce() {
    List<Rig> pods = List.of(rig, rig.twin(folder.resolve("twin")));
    for (int round = 1; round <= 2; round++) {
      for (Rig pod : pods) {
        pod.table("t", "", ID_AND_NAME).land("t_" + round + ".csv", "id,name", round + ",a");
      }
      CompletableFuture<TableReport> other = CompletableFuture.supplyAsync(pods.get(1)::load);
      assertThat(rig.load().rowsLoaded() + other.join().rowsLoaded()).isEqualTo(1);
    }
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void lostAnswerLeavesEachRowAndEachRejectOnce() {
    rig.table("t", "", ID_AND_NAME);
    for (int id = 1; id <= 2; id++) {
      loseNextCommitAnswer(id == 1);
      TableReport report = rig.land("t_" + id + ".csv", "id,name", id + ",a", "x,b").load();

      assertThat(outcomes(report)).containsExactly(Outcome.LOADED);
      assertThat(report.replayFiles()).hasSize(1);
    }
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
    assertThat(rig.rows("SELECT path FROM @audit.rejected ORDER BY path"))
        .containsExactly("t_1.csv", "t_2.csv");
    assertThat(rig.in("replay", "").toFile().list()).hasSize(2);
  }

  @Test
  void killedProcessesLeaveEachRowOnceAndNoStage() throws Exception {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a", "x,b");

    Pod.killAtCommit(rig, false);
    Pod.killAtCommit(rig, true);

    assertThat(outcomes(rig.load())).containsExactly(Outcome.DUPLICATE);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(rig.rows("SELECT text FROM @audit.rejected")).containsExactly("x,b");
    assertThat(tables(rig.domain + "_audit"))
        .isNotEmpty()
        .noneMatch(name -> name.matches("(?i).*stage.*"));
  }

  @Test
  void notNullThatTheYamlLeavesOutStaysAndRefusesOnlyItsFile() {
    rig.table("t", "", "{name: id, type: long}, {name: name, required: true}")
        .land("t_1.csv", "id,name", "1,a")
        .load();
    rig.table("t", "", ID_AND_NAME)
        .land("t_2.csv", "id,name", "2,")
        .land("t_3.csv", "id,name", "3,c");

    TableReport report = rig.attempt().tables().get(0);

    assertThat(outcomes(report)).as("%s", report).containsExactly(Outcome.REFUSED, Outcome.LOADED);
    assertThat(report.files().get(0).reason()).contains("drop the column's NOT NULL");
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void dateWidensToMidnightInTheProjectsZone() {
    rig.settings("timezone: Asia/Tokyo").land("t_1.csv", "id,dated", "1,2024-03-01").load();
    TableReport report = rig.land("t_2.csv", "id,dated", "2,2024-03-01 00:00:01").load();

    String complete = report.warnings().isEmpty() ? "dated" : "dated_timestamp";
    assertThat(rig.rows("SELECT " + complete + " FROM @t ORDER BY id"))
        .map(WarehouseContract::instant)
        .containsExactly(instant("2024-02-29T15:00:00Z"), instant("2024-02-29T15:00:01Z"));
  }

  @Test
  void reloadGivesAColumnItsNewTypeAndReplaysTheStrategy() {
    String upsert = "dateOrder: DMY, writeStrategy: {type: UPSERT_BY_KEY, key: [id]}";
    rig.table("t", upsert, "{name: id, type: long}, {name: dated}")
        .land("t_1.csv", "id,dated", "1,03/04/2024", "2,05/06/2024")
        .land("t_2.csv", "id,dated", "2,07/08/2024")
        .load();
    rig.land("t_1.csv", "id,dated", "1,01/02/2024").load();
    rig.table("t", upsert, "{name: id, type: long}, {name: dated, type: date}");

    Cli.Result result = rig.cli("reload", rig.domain + ".t");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(rig.rows("SELECT * FROM @t ORDER BY id"))
        .containsExactly("1,2024-02-01", "2,2024-08-07");
    assertThat(outcomes(rig.land("t_1.csv", "id,dated", "1,01/02/2024").load()))
        .containsExactly(Outcome.DUPLICATE);
  }

  @Test
  void reloadThatFailsLosesNoValue() {
    rig.land("t_1.csv", "id,dated", "1,03/04/2024");
    rig.table("t", "dateOrder: DMY", "{name: id, type: long}, {name: dated}").load();
    String retyped = "{name: id, type: long}, {name: dated, type: date}";

    rig.table("t", "dateOrder: DMY", retyped, "postsql: ['DELETE FROM @t WHERE missing = 1']");

    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isEqualTo(2);
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("1,03/04/2024");
  }

  @Test
  void reloadThatIsCutOffAtItsCommitLeavesNoExtraColumn() {
    rig.land("t_1.csv", "id,dated", "1,03/04/2024");
    rig.table("t", "dateOrder: DMY", "{name: id, type: long}, {name: dated, required: true}")
        .load();
    rig.table("t", "dateOrder: DMY", "{name: id, type: long}, {name: dated, type: date}");
    loseNextCommitAnswer(false);

    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isZero();
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("1,2024-04-03");
  }

  /** The first is packed, so that its working copy is sealed, and their order matters. */
  @Test
  void privateValuesAreMaskedByTheWarehouse() throws IOException {
    Rig project =
        reachedWithoutAFile()
            .table(
                "t",
                "loader: native, writeStrategy: {type: UPSERT_BY_KEY, key: [id]}",
                "{name: id, type: long}, {name: card, privacy: 'SQL:UPPER(card)'}");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream output = new GZIPOutputStream(packed)) {
      output.write("id,card\n1,a\n2,b\n".getBytes(UTF_8));
    }
    project.write(
        "metadata/load/" + rig.domain + "/t.sl.yml",
        Files.readString(rig.root.resolve("metadata/load/" + rig.domain + "/t.sl.yml"))
            .replace("[.]csv", ""));
    Path first = project.land("t_1.csv.gz", "").in("incoming", "t_1.csv.gz");
    FileTime landed = Files.getLastModifiedTime(first);
    Files.setLastModifiedTime(Files.write(first, packed.toByteArray()), landed);
    project.land("t_2.csv", "id,card", "2,c");

    Report report = project.attempt(withoutAFile());

    assertThat(outcomes(report.tables().get(0)))
        .as("%s", report)
        .containsExactly(Outcome.LOADED, Outcome.LOADED);
    assertThat(project.rows("SELECT * FROM @t ORDER BY id")).containsExactly("1,A", "2,C");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CAST(card AS DATE) | hush | refused one",
        "UPPER(missing) | hush | missing",
        "UPPER(card) | hush\"x | as they are"
      })
  void failureShowsNoPrivateValue(String sql, String value, String reason) {
    Rig project =
        reachedWithoutAFile()
            .table("t", "loader: native", "{name: card, privacy: 'SQL:" + sql + "'}")
            .land("t_1.csv", "card", value);

    Report report = project.attempt(withoutAFile());

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(reason.equals("missing") ? 2 : 3);
    assertThat(report.toString()).containsIgnoringCase(reason).doesNotContain("hush");
    assertThat(tables(rig.domain)).isEmpty();
  }

  @Test
  void privateValuesThatWouldNeedAFileRefuseTheirTable() {
    String card =
        "{name: card, privacy: 'SQL:UPPER(card)'" + (streamsUploads() ? ", trim: BOTH}" : "}");
    rig.table("t", "loader: native", card).land("t_1.csv", "card", "hush");

    for (Cli.Result result : List.of(rig.cli("autoload", "--dry-run"), rig.cli("autoload"))) {
      assertThat(result.exitStatus()).as("%s", result).isEqualTo(2);
      assertThat(result.out()).contains("out of working files", "loader: embedded");
    }
  }

  @Test
  void fileWithAnExcludedFieldIsNotHandedOver() {
    rig.table(
            "t",
            "loader: native, options: {excludeColumns: card}",
            "{name: id, type: long}, {name: card}")
        .land("t_1.csv", "id,card", "1,hush");

    assertThat(rig.load().warnings()).singleElement().asString().contains("excludeColumns");
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("1");
  }

  @Test
  void droppedTableStartsAFreshLedger() {
    rig.table("t", "", ID_AND_NAME)
        .land("t_1.csv", "id,name", "1,a")
        .land("t_2.csv", "id,name", "2,b")
        .load();
    administer(rig.inWarehouse(warehouse -> rig.named(warehouse, "DROP TABLE @t")));
    rig.land("t_1.csv", "id,name", "1,a").load();
    rig.land("t_2.csv", "id,name", "2,b").load();

    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void dryRunPrintsTheStatementsAndWritesNothing() {
    rig.table("t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", ID_AND_NAME)
        .land("t_1.csv", "id,name", "1,a");

    Cli.Result result = rig.cli("autoload", "--dry-run");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(result.err()).contains("CREATE TABLE", "MERGE INTO", "COMMIT");
    assertThat(tables(rig.domain)).isEmpty();
    assertThat(tables(rig.domain + "_audit")).isEmpty();
    assertThat(rig.cli("validate").exitStatus()).isZero();
  }

  private Rig reachedWithoutAFile() {
    return streamsUploads()
        ? rig
        : new Rig(
            rig.root, rig.domain, reading("gs://drop/" + rig.domain + "/", rig.in("incoming", "")));
  }

  private UnaryOperator<Warehouse> withoutAFile() {
    return streamsUploads()
        ? UnaryOperator.identity()
        : Meddling.landedAt("gs://drop/" + rig.domain + "/");
  }
}
