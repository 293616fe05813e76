package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.report.FileReport;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The strategies' corners, adaptive strategies, grouping, and the commands stage and load. */
class WritingTest {
  private static final String COLUMNS = "{name: id, type: long}, {name: v, type: long}";
  private static final String OVERWRITE = "writeStrategy: {type: OVERWRITE}";

  @TempDir Path root;
  private Rig rig;

  @BeforeEach
  void createRig() {
    rig = new Rig(root, "sales", DuckDbTest.in(root));
  }

  @Test
  void emptyOrWhollyRejectedFileDoesNotEmptyAnOverwrittenTable() {
    rig.table("t", OVERWRITE, COLUMNS).land("t_1.csv", "id,v", "1,1").load();

    Report report =
        rig.land("t_2.csv", "id,v")
            .land("t_3.csv", "id,v", "x,x")
            .land("t_4.csv", "id,v", "4,4")
            .attempt();

    assertThat(outcomes(report)).containsExactly(Outcome.EMPTY, Outcome.REFUSED, Outcome.WAITING);
    assertThat(rig.rows("FROM @t")).containsExactly("1,1");
  }

  @Test
  void groupLoadsWholeOrNotAtAllUpToItsLimit() {
    rig.settings("grouped: true, groupedMax: 2").table("t", OVERWRITE, COLUMNS);
    rig.land("t_1.csv", "id,v", "1,1")
        .land("t_2.csv", "id,v", "2,2")
        .land("t_3.csv", "id,v", "3,3")
        .land("t_4.csv", "id,v", "x,x");

    assertThat(outcomes(rig.attempt()))
        .containsExactly(Outcome.LOADED, Outcome.LOADED, Outcome.REFUSED, Outcome.REFUSED);
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");

    rig.land("t_4.csv", "id,v", "4,4").load();
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("3", "4");
  }

  @Test
  void manyFilesOfAnUpsertAreOneCommit() {
    rig.table("t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", COLUMNS);
    for (int file = 0; file < 30; file++) {
      rig.land("t_" + file + ".csv", "id,v", file % 2 + "," + file);
    }

    TableReport report = rig.load();

    assertThat(List.of(report.rowsLoaded(), report.rowsRemoved())).containsExactly(30L, 28L);
    assertThat(rig.rows("FROM @t ORDER BY id")).containsExactly("0,28", "1,29");
    assertThat(rig.rows("SELECT DISTINCT sequence FROM @audit.files")).containsExactly("1");
  }

  @Test
  void equalTimestampNeitherReplacesNorRepeatsARow() {
    rig.table(
        "t",
        "writeStrategy: {type: UPSERT_BY_KEY_AND_TIMESTAMP, key: [id], timestamp: v}",
        COLUMNS + ", {name: s}");
    rig.land("t_1.csv", "id,v,s", "1,5,early", "1,5,kept", "1,4,older").load();
    rig.land("t_2.csv", "id,v,s", "1,5,equal").load();

    assertThat(rig.rows("FROM @t")).containsExactly("1,5,kept");
  }

  @Test
  void closedVersionKeepsItsEnd() {
    rig.table(
        "t",
        "writeStrategy: {type: SCD2, key: [id], timestamp: v, startTs: since, endTs: until}",
        COLUMNS);
    rig.land("t_1.csv", "id,v", "1,1").load();
    rig.land("t_2.csv", "id,v", "1,2").load();
    rig.land("t_3.csv", "id,v", "1,3").load();

    assertThat(
            rig.rows(
                "SELECT until = lead(since) OVER (ORDER BY v), until > since FROM @t ORDER BY v"))
        .containsExactly("true,true", "true,true", "null,null");
  }

  @Test
  void partitionIsAllItsColumns() {
    rig.table(
        "t",
        "writeStrategy: {type: OVERWRITE_BY_PARTITION}, sink: {partition: [id, v]}",
        COLUMNS + ", {name: s}");
    rig.land("t_1.csv", "id,v,s", "1,1,old", "1,2,old").load();

    assertThat(rig.land("t_2.csv", "id,v,s", "1,2,new").load().rowsRemoved()).isEqualTo(1);
    assertThat(rig.rows("FROM @t ORDER BY v")).containsExactly("1,1,old", "1,2,new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: UPSERT_BY_KEY} | UPSERT_BY_KEY needs writeStrategy.key",
        "{type: SCD2, key: [id]} | SCD2 needs writeStrategy.timestamp",
        "{type: OVERWRITE_BY_PARTITION} | needs sink.partition",
        "{type: DELETE_THEN_INSERT, key: [di]} | names 'di', which is no stored column"
      })
  void strategyThatLacksSomethingSaysWhat(String strategy, String words) {
    assertRefusedAsWrong(rig.table("t", "writeStrategy: " + strategy, COLUMNS), words);
  }

  @Test
  void conditionsChooseEachFilesStrategy() {
    rig.table(
        "t",
        """
        writeStrategy: {key: [id], types: {OVERWRITE: 'group(1).startsWith("full") && fileSizeKo < 1',
            UPSERT_BY_KEY: 'group(1) == "delta" && isFileFirstDayOfMonth && fileDayOfWeek == 5',
            APPEND: 'group(1).matches("more|delta2") && !(dayOfWeek > 7)'}}""",
        COLUMNS);
    rig.land("t_more.csv", "id,v", "9,9")
        .land("t_full.csv", "id,v", "1,1", "2,1")
        .land("t_delta.csv", "id,v", "2,2");
    Report report =
        rig.land("t_delta2.csv", "id,v", "2,3").land("t_odd.csv", "id,v", "3,3").attempt();

    assertThat(outcomes(report)).endsWith(Outcome.LOADED, Outcome.REFUSED);
    assertThat(report.tables().get(0).files().get(4).reason()).contains("none does");
    assertThat(rig.rows("FROM @t ORDER BY ALL")).containsExactly("1,1", "2,2", "2,3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "group(1).getClass() != null",
        "group(1).class != null",
        "new(\"java.io.File\", \"x\").exists()",
        "group(1).repeat(9) != null",
        "while (true) {}",
        "(fileSize = 1) == 1",
        "misspelt > 1",
        "group(7) == \"x\"",
        "fileSize"
      })
  void conditionCanDoNothingButCompare(String condition) {
    assertRefusedAsWrong(
        rig.table("t", "writeStrategy: {types: {APPEND: '" + condition + "'}}", COLUMNS),
        "is not a condition");
  }

  @Test
  void hookCannotEndTheTransaction() {
    assertRefusedAsWrong(
        rig.table("t", "", COLUMNS, "presql: ['SELECT 1; /* now */ commit']"),
        "must not begin or end");
  }

  @Test
  void unknownMacroIsNamed() {
    assertRefusedAsWrong(
        rig.table("t", "", COLUMNS, "expectations: [{expect: missing()}]"),
        "missing() calls a macro that no");
  }

  @Test
  void failedExpectationLeavesTheYamlAndTheColumnsAsTheyWere() throws IOException {
    rig.write(
        "metadata/macros/m.j2",
        "{% macro few() %}SELECT (count(*) - 1) / 10 FROM {{ sl_this }};{% endmacro %}");
    rig.table("t", "evolution: widen", COLUMNS, "expectations: [{expect: few()}]")
        .land("t_1.csv", "id,v", "1,1")
        .load();
    String yaml = Files.readString(root.resolve("metadata/load/sales/t.sl.yml"));

    assertThat(rig.land("t_2.csv", "id,v,more", "2,2.5,x").attempt().exitStatus()).isEqualTo(3);
    assertThat(root.resolve("metadata/load/sales/t.sl.yml")).hasContent(yaml);
    assertThat(rig.rows("FROM @t")).containsExactly("1,1");
  }

  @Test
  void auditSinkTakesAllButTheLedger() {
    rig.write(
        "metadata/application.sl.yml",
        """
        version: 1
        application:
          audit: {domain: sales_audit, sink: {connectionRef: log}}
          connections: {log: {type: jdbc, options: {url: 'jdbc:duckdb:{{SL_ROOT}}/test.db'}}}
        """);
    rig.table("t", "", COLUMNS).land("t_1.csv", "id,v", "1,1", "x,x").load();
    String counts =
        "SELECT (SELECT count(*) FROM @audit.files), (SELECT count(*) FROM @audit.rejected), (SELECT count(*) FROM @audit.audit)";

    assertThat(rig.rows(counts)).containsExactly("1,0,0");
    assertThat(rig.settings("").rows(counts)).containsExactly("0,1,1");
  }

  @Test
  void stagedFileHasTheLedgerKeyThatItWouldHaveHadUnstaged() {
    rig.table("t", "ack: ok", COLUMNS)
        .land("t_1.csv", "id,v", "1,1")
        .land("t_1.ok")
        .land("t_2.csv", "id,v", "2,2")
        .land("new.csv", "a", "1");

    Cli.Result staged = rig.cli("stage", "--domains", "sales");
    assertThat(staged.out()).isEqualToNormalizingNewlines("sales/t_1.csv\nStaged 1 file.\n");
    assertThat(rig.in("incoming", "").toFile().list())
        .containsExactlyInAnyOrder("t_2.csv", "new.csv");

    rig.write("datasets/stage/sales/stray.csv", "a\n1\n");
    assertThat(rig.cli("load").exitStatus()).isZero();
    assertThat(rig.in("unresolved", "stray.csv")).exists();
    assertThat(rig.in("incoming", "new.csv")).exists();

    rig.land("t_1.csv", "id,v", "1,1")
        .land("t_1.ok")
        .write("datasets/stage/sales/t_3.csv", "id,v\n3,3\n");
    assertThat(rig.cli("autoload", "--tables", "t").exitStatus()).isZero();
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void stageLetsNoSnapshotOvertakeOneThatWaits() {
    rig.table("t", "ack: ok, writeStrategy: {type: OVERWRITE}", COLUMNS)
        .land("t_1.csv", "id,v", "1,1")
        .land("t_2.csv", "id,v", "2,2")
        .land("t_2.ok");
    assertThat(rig.cli("stage").err()).contains("t_2.csv is not staged: an earlier file");
    rig.cli("load");

    rig.land("t_1.ok").cli("stage");
    rig.cli("load");
    assertThat(rig.rows("FROM @t")).containsExactly("2,2");
  }

  @Test
  void stageTakesAGroupedSnapshotWholeOrNotAtAll() {
    rig.settings("grouped: true")
        .table("t", "ack: ok, writeStrategy: {type: OVERWRITE}", COLUMNS)
        .land("t_1.csv", "id,v", "1,1")
        .land("t_1.ok")
        .land("t_2.csv", "id,v", "2,2");

    assertThat(rig.cli("stage").out()).contains("Staged 0 files");
    assertThat(rig.land("t_2.ok").cli("stage").out()).contains("Staged 2 files");
  }

  @Test
  void tablesThatDifferOnlyInCaseAreRefused() {
    rig.table("T", "", "{name: id}, {name: v, privacy: MD5}");
    assertRefusedAsWrong(rig.table("t", "", COLUMNS), "the table 't' is also in");
  }

  @Test
  void patternOfExcludedColumnsMustBeARegularExpression() {
    assertRefusedAsWrong(
        rig.table("t", "options: {excludeColumns: '*x'}", COLUMNS), "options.excludeColumns");
  }

  @Test
  void sizeOfALakesFilesMustBeANumber() {
    Rig lake = new Rig(root, "sales", Map.of("type", "iceberg"));
    assertRefusedAsWrong(
        lake.table("t", "sink: {options: {write.target-file-size-bytes: 1GB}}", COLUMNS),
        "must be digits alone");
  }

  @Test
  void recursiveFolderThatHoldsTheProjectDoesNotLoadTheArchive() {
    rig.write(
            "metadata/load/sales/_config.sl.yml",
            "version: 1\nload: {metadata: {directory: ., options: {recursive: true}}}")
        .land("t_1.csv", "id,v", "1,1")
        .load();

    assertThat(rig.attempt().tables()).isEmpty();
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void dialectOfADomainIsCheckedBeforeItHasATable() {
    rig.write(
        "metadata/load/sales/_config.sl.yml",
        "version: 1\nload: {metadata: {options: {skipRows: two}}}");

    assertThat(rig.cli("validate").out()).contains("_config.sl.yml: options.skipRows");
    assertRefusedAsWrong(rig, "options.skipRows must be a number");
  }

  @Test
  void filesCannotLoadIntoTheLedger() {
    rig.write("metadata/load/sales/_config.sl.yml", "version: 1\nload: {rename: sales_audit}");
    assertRefusedAsWrong(rig.table("t", "", COLUMNS, "rename: files"), "keeps its own records");
  }

  @Test
  void namedFilesLoadOnceAndStay() {
    rig.table("t", "", COLUMNS)
        .write("elsewhere/t_1.csv", "id,v\n1,1\n")
        .write("datasets/stage/sales/t_2.csv", "id,v\n2,2\n");
    for (int run = 0; run < 2; run++) {
      assertThat(rig.cli("load", "--files", "elsewhere/t_1.csv").exitStatus()).isZero();
    }
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");

    assertThat(rig.cli("load", "--inPlace").exitStatus()).isZero();
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
    assertThat(List.of(root.resolve("elsewhere/t_1.csv"), rig.in("stage", "t_2.csv")))
        .allMatch(Files::exists);
  }

  @Test
  void failedNativeWriteFailsTheRunAndKeepsTheFile() {
    rig.table("t", "loader: native", COLUMNS, "presql: ['CREATE UNIQUE INDEX one ON @t (id)']");

    assertThat(rig.land("t_1.csv", "id,v", "1,1", "1,2").attempt().exitStatus()).isNotZero();
    assertThat(rig.in("incoming", "t_1.csv")).exists();
  }

  private static void assertRefusedAsWrong(Rig rig, String words) {
    Report report = rig.land("t_1.csv", "id,v", "1,1").attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains(words);
  }

  private static List<Outcome> outcomes(Report report) {
    assertThat(report.problems()).isEmpty();
    return report.tables().get(0).files().stream().map(FileReport::outcome).toList();
  }
}
