package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.report.TableReport;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mended rows stand where their own file did, however late they come. */
class ReplayOrderTest extends SiteTest {
  private static final String UPSERT = "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}";
  private static final String NAMED = ", sourceFileColumn: true";

  private void declare(String metadata) {
    site.write(
        "metadata/load/d/t.sl.yml",
        "version: 1\ntable: {name: t, pattern: t_.*, metadata: {separator: ',', %s }, attributes: [{name: id, type: long}, {name: n, type: long}]}"
            .formatted(metadata));
  }

  /** Each row is {@code id,n}, and one that is to be rejected has a question mark after that. */
  private Site deliver(String name, String rows) {
    return site.deliver(name, "id,n\n" + rows.replace(' ', '\n') + "\n");
  }

  private Site mend(String replay) {
    return site.deliver(name(replay), site.read(replay).replace("?", ""));
  }

  private static String name(String replay) {
    return Path.of(replay).getFileName().toString();
  }

  private static String replayOf(TableReport report) {
    assertThat(report.replayFiles()).hasSize(1);
    return report.replayFiles().get(0);
  }

  private void reload() {
    Cli.Result result = Cli.in(site.root).run("reload", "d.t");
    assertThat(result.exitStatus()).as("%s", result).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void upsertTakesThemInAnyOrderAndOneRunOrMany(boolean oneRun) {
    declare(UPSERT + NAMED);
    List<String> files = List.of("1,1 2,1 3,1", "1,2? 2,2? 3,2? 4,2", "2,3 3,3? 5,3", "6,4");
    for (int index = 0; index < files.size(); index++) {
      deliver("t_" + index + ".csv", files.get(index));
      if (!oneRun || index == files.size() - 1) {
        site.load();
      }
    }
    List<String> replays =
        site.files("datasets/replay").stream().map(name -> "datasets/replay/" + name).toList();
    assertThat(replays).hasSize(2);

    mend(replays.get(oneRun ? 0 : 1));
    mend(replays.get(oneRun ? 1 : 0)).load();

    List<String> expected = List.of("1|2", "2|3", "3|3", "4|2", "5|3", "6|4");
    assertThat(site.table("t")).isEqualTo(expected);
    reload();
    assertThat(site.table("t")).isEqualTo(expected);
  }

  @Test
  void rowThatIsRejectedAgainKeepsItsPlace() {
    declare(UPSERT + NAMED);
    String first = replayOf(deliver("t_1.csv", "1,1?? 2,1?? 3,1? 4,1").load());
    deliver("t_2.csv", "1,2").load();
    String second =
        replayOf(site.deliver(name(first), site.read(first).replaceAll("\\?\n", "\n")).load());

    mend(second).load();

    assertThat(site.table("t")).containsExactly("1|2", "2|1", "3|1", "4|1");
  }

  @Test
  void rejectsOfAReloadKeepTheirPlaceAndThoseBeforeItAreOutdated() {
    declare(UPSERT + NAMED);
    String old = replayOf(deliver("t_1.csv", "1,1? 2,1? 3,1").load());
    String mended = site.read(old).replace("?", "");
    deliver("t_2.csv", "1,2").load();
    deliver("t_2.csv", "4,2").load();
    reload();

    site.files("datasets/replay").stream()
        .filter(name -> name.endsWith(".replay"))
        .forEach(name -> mend("datasets/replay/" + name).load());

    assertThat(site.table("t")).containsExactly("1|2", "2|1", "3|1", "4|2");
    assertThat(site.deliver(name(old), mended).refusal()).contains("a reload has since");
  }

  @Test
  void withoutASourceColumnTheyOverwriteOnlyWhileNoFileHasFollowed() {
    declare(UPSERT);
    deliver("t_1.csv", "1,1 2,1").load();
    mend(replayOf(deliver("t_2.csv", "1,2? 2,2").load())).load();
    assertThat(site.table("t")).containsExactly("1|2", "2|2");

    String replay = replayOf(deliver("t_3.csv", "1,3 2,3? 3,3?").load());
    deliver("t_4.csv", "2,4").load();
    String reason = mend(replay).load().files().get(0).reason();

    assertThat(site.table("t")).containsExactly("1|3", "2|4", "3|3");
    String forced = reason.replaceFirst(".* deliver it again as ", "");
    site.deliver(forced, site.read(replay).replace("?", "")).load();
    assertThat(site.table("t")).containsExactly("1|3", "2|3", "3|3");
  }

  @Test
  void nameThatComesAgainIsNotTakenForProofThatARowIsNewer() {
    declare("writeStrategy: {type: DELETE_THEN_INSERT, key: [id]}" + NAMED);
    String replay = replayOf(deliver("t_1.csv", "1,1 1,2?").load());
    deliver("t_1.csv", "2,3").load();

    mend(replay).load();

    assertThat(site.table("t")).containsExactlyInAnyOrder("1|1", "1|2", "2|3");
  }

  @Test
  void snapshotTakesThemOnlyUntilTheNextOne() {
    declare("writeStrategy: {type: OVERWRITE}");
    mend(replayOf(deliver("t_1.csv", "1,1 2,1?").load())).load();
    assertThat(site.table("t")).containsExactly("1|1", "2|1");

    deliver("t_2.csv", "1,2 2,2?");
    String replay = replayOf(deliver("t_3.csv", "1,3 2,3").load());

    assertThat(mend(replay).refusal()).contains("t_3.csv has since taken the place");
    assertThat(site.table("t")).containsExactly("1|3", "2|3");
  }

  @Test
  void filesOfAGroupAreOneSnapshot() {
    site.application("grouped: true");
    declare("writeStrategy: {type: OVERWRITE}");
    deliver("t_1.csv", "1,1 2,1?");

    mend(replayOf(deliver("t_2.csv", "3,2").load())).load();

    assertThat(site.table("t")).containsExactly("1|1", "2|1", "3|2");
  }

  @Test
  void correctedFileTakesThePlaceOfItsMendedRowsToo() {
    declare("onChange: refuse" + NAMED);
    mend(replayOf(deliver("t_1.csv", "1,1 2,1?").load())).load();
    mend(replayOf(deliver("t_2.csv", "3,1 4,1?").load())).load();

    declare("onChange: replace" + NAMED);
    deliver("t_1.csv", "1,2 2,2").load();

    assertThat(site.table("t")).containsExactly("1|2", "2|2", "3|1", "4|1");
  }

  @Test
  void soItDoesInTheSameRunAndAReloadBringsNoneBack() {
    declare("onChange: replace" + NAMED);
    mend(replayOf(deliver("t_1.csv", "1,1 2,1?").load()));

    deliver("t_1.csv", "1,2 2,2").load();
    reload();

    assertThat(site.table("t")).containsExactly("1|2", "2|2");
  }

  @Test
  void replayFileThatIsMendedAnewStillGivesWay() {
    declare(UPSERT + ", onChange: replace" + NAMED);
    String replay = replayOf(deliver("t_1.csv", "1,1? 2,1? 3,1").load());
    mend(replay).load();
    deliver("t_2.csv", "1,2").load();

    deliver(name(replay), "1,9 2,9").load();

    assertThat(site.table("t")).containsExactly("1|2", "2|9", "3|1");
  }

  @Test
  void adaptiveTableMendsAsItsDeltasLoad() {
    declare(
        "writeStrategy: {key: [id], types: {OVERWRITE: fileSize < 14, DELETE_THEN_INSERT: fileSize >= 14}}"
            + NAMED);
    deliver("t_1.csv", "1,1 2,1").load();
    String replay = replayOf(deliver("t_2.csv", "1,2? 2,2? 3,2").load());
    deliver("t_3.csv", "2,3 4,3 5,3").load();

    mend(replay).load();

    assertThat(site.table("t")).containsExactly("1|2", "2|3", "3|2", "4|3", "5|3");
  }

  @Test
  void rowsThatItsSenderHasCorrectedAreNotAddedAgain() {
    declare("onChange: replace" + NAMED);
    deliver("t_1.csv", "1,1 2,1?");
    List<String> replays = deliver("t_2.csv", "3,1 4,1?").load().replayFiles();
    deliver("t_1.csv", "1,2 2,2").load();

    replays.forEach(this::mend);

    assertThat(site.refusal()).contains("t_1.csv has since taken the place");
    assertThat(site.table("t")).containsExactly("1|2", "2|2", "3|1", "4|1");
  }

  @Test
  void correctedFileIsRefusedIfItsMendedRowsCameWithThoseOfAnother() {
    declare("onChange: refuse" + NAMED);
    deliver("t_1.csv", "1,1 2,1?");
    mend(replayOf(deliver("t_2.csv", "3,1 4,1?").load())).load();

    declare("onChange: replace" + NAMED);

    assertThat(deliver("t_1.csv", "1,2 2,2").refusal()).contains("cannot be told from");
    assertThat(site.table("t")).containsExactly("1|1", "2|1", "3|1", "4|1");
  }

  @Test
  void rowsFromBeforeTheSourceColumnAreReplacedOnlyOnceAReloadHasNamedThem() {
    declare("onChange: replace");
    deliver("t_1.csv", "1,1").load();
    declare("onChange: replace" + NAMED);

    assertThat(deliver("t_1.csv", "1,2").refusal()).contains("without a _source_file");

    reload();
    site.load();
    assertThat(site.table("t")).containsExactly("1|2");
  }
}
