package dev.lading.warehouse;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.engine.Rejects;
import dev.lading.engine.Rows;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.load.Rig;
import dev.lading.project.WriteStrategy;
import dev.lading.report.FileReport;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every warehouse does, seen from a project. Each test has schemas of its own. */
public abstract class WarehouseContract {
  protected static final String ID_AND_NAME = "{name: id, type: long}, {name: name}";

  @TempDir protected Path folder;
  protected Rig rig;

  /** As in {@code application.connections}: a {@code type} and its {@code options}. */
  protected abstract Map<String, Object> connection();

  /** A nested column as JSON text. */
  protected abstract String json(String column);

  public final Rig rig() {
    return rig;
  }

  @BeforeEach
  void createRig() {
    rig = newRig();
  }

  protected final Rig newRig() {
    String domain = "lading_test_" + UUID.randomUUID().toString().substring(0, 8);
    return new Rig(folder.resolve(domain), domain, connection());
  }

  @ParameterizedTest
  @EnumSource
  void strategyGivesWhatTheModelDoes(WriteStrategy.Type type) {
    new StrategyTrial(rig, type, 0).run(2);
  }

  @Test
  void edgeValuesComeBackUnchanged() {
    String text = "a,\"b\" \\N \\. 'c'\n\t日本😀 ";
    rig.table(
            "t",
            "",
            """
            {name: n, type: long}, {name: i, type: int}, {name: s, type: short}, {name: d, type: decimal},
                {name: f, type: double}, {name: b, type: boolean}, {name: dt, type: date},
                {name: ts, type: iso_date_time}, {name: txt}""")
        .land(
            "t_1.csv",
            "n,i,s,d,f,b,dt,ts,txt",
            "-9223372036854775808,-2147483648,-32768,-0.000000001,4.9e-324,false,1000-01-01,1969-12-31T23:59:59.999999Z,\\N",
            "0,,,,,,,,",
            "9223372036854775807,2147483647,32767,99999999999999999999999999999.999999999,1.7976931348623157e308,true,"
                + "9999-12-31,2024-03-01T01:30:00.000001+02:00,\""
                + text.replace("\"", "\"\"")
                + "\"");
    assertThat(rig.load().rejects()).isEmpty();

    List<List<String>> rows = rig.values("SELECT n, i, s, b, dt, txt, d, f, ts FROM @t ORDER BY n");
    assertThat(rows.get(0))
        .startsWith("-9223372036854775808", "-2147483648", "-32768", "false", "1000-01-01", "\\N");
    assertThat(rows.get(1).subList(1, 9)).containsOnlyNulls();
    assertThat(rows.get(2))
        .startsWith("9223372036854775807", "2147483647", "32767", "true", "9999-12-31", text);
    assertThat(new BigDecimal(rows.get(0).get(6))).isEqualByComparingTo("-0.000000001");
    assertThat(new BigDecimal(rows.get(2).get(6)))
        .isEqualByComparingTo("99999999999999999999999999999.999999999");
    assertThat(Double.parseDouble(rows.get(0).get(7))).isEqualTo(Double.MIN_VALUE);
    assertThat(Double.parseDouble(rows.get(2).get(7))).isEqualTo(Double.MAX_VALUE);
    assertThat(instant(rows.get(0).get(8))).isEqualTo("1969-12-31T23:59:59.999999Z");
    assertThat(instant(rows.get(2).get(8))).isEqualTo("2024-02-29T23:30:00.000001Z");
  }

  @Test
  void nestedDataKeepsItsValuesAndGainsFields() throws Exception {
    rig.land(
            "t_1.json",
            "{\"id\": 1, \"e\": \"\", \"o\": {\"a\": \"x\", \"l\": [1, 2], \"m\": 12345678901234567.89}}")
        .load();
    rig.land("t_2.json", "{\"id\": 2, \"o\": {\"l\": [3], \"b\": true, \"a\": \"y\"}}").load();

    List<List<String>> rows = rig.values("SELECT " + json("o") + " AS o, e FROM @t ORDER BY id");
    ObjectMapper exact =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    JsonNode first = exact.readTree(rows.get(0).get(0));
    JsonNode second = exact.readTree(rows.get(1).get(0));
    assertThat(
            List.of(
                first.at("/a"),
                first.at("/l/1"),
                second.at("/a"),
                second.at("/l/0"),
                second.at("/b")))
        .extracting(JsonNode::asText)
        .containsExactly("x", "2", "y", "3", "true");
    assertThat(new BigDecimal(first.get("m").asText()))
        .isEqualByComparingTo("12345678901234567.89");
    assertThat(rows).extracting(row -> row.get(1)).containsExactly("", null);
  }

  @Test
  void oddNamesStayNames() {
    String longName = "x".repeat(70);
    List<String> names =
        List.of("select", "Mixed Case", "q\"u`o'te", "é.日本", longName + "1", longName + "2");
    StringBuilder attributes = new StringBuilder();
    for (int index = 0; index < names.size(); index++) {
      attributes.append(
          "{name: c%s, rename: '%s'},".formatted(index, names.get(index).replace("'", "''")));
    }
    rig.table(
        "order",
        "writeStrategy: {type: UPSERT_BY_KEY, key: ['q\"u`o''te']}",
        attributes.toString());
    rig.land("order_it's \\ a; 1.csv", "c0,c1,c2,c3,c4,c5", "a,b,k,d,e,f").load();
    rig.land("order_2.csv", "c0,c1,c2,c3,c4,c5", "g,h,k,j,k,l").load();
    TableReport again =
        rig.land("order_it's \\ a; 1.csv", "c0,c1,c2,c3,c4,c5", "a,b,k,d,e,f").load();

    assertThat(outcomes(again)).containsExactly(Outcome.DUPLICATE);
    assertThat(rig.rows("SELECT * FROM @order")).containsExactly("g,h,k,j,k,l");
  }

  @Test
  void evolutionLosesNoValue() {
    rig.land("t_1.csv", "id,amount,code,later", "1,1.5,7,").load();
    TableReport report =
        rig.land("t_2.csv", "id,note,amount,code,later", "2,new,2.125,007,42").load();

    boolean hasSibling =
        report.warnings().stream().anyMatch(warning -> warning.matches("(?i).*code_string.*"));
    String code = hasSibling ? "code_string" : "code";
    assertThat(rig.rows("SELECT id, note, " + code + ", later + 1 AS later FROM @t ORDER BY id"))
        .containsExactly("1,null,7,null", "2,new,007,43");
    assertThat(rig.values("SELECT amount FROM @t ORDER BY id"))
        .extracting(row -> new BigDecimal(row.get(0)).stripTrailingZeros().toString())
        .containsExactly("1.5", "2.125");
  }

  @Test
  void lostYamlIsRecoveredWithTheNamesThatTheFilesKnow() throws Exception {
    String header = "id,code," + "x".repeat(70);
    rig.land("t_1.csv", header, "1,7,a").load();
    boolean hasSibling =
        rig.land("t_2.csv", header, "2,007,b").load().warnings().stream()
            .anyMatch(warning -> warning.matches("(?i).*code_string.*"));
    Path yaml = rig.root.resolve("metadata/load/" + rig.domain + "/t.sl.yml");
    String before = Files.readString(yaml);
    Files.delete(yaml);

    rig.land("t_3.csv", header, "3,8,c").load();

    assertThat(rig.rows("SELECT " + (hasSibling ? "code_string" : "code") + " FROM @t ORDER BY id"))
        .containsExactly("7", "007", "8");
    assertThat(yaml).hasContent(before);
  }

  @Test
  void lostYamlTakesNoRuleWithIt() throws IOException {
    rig.table("t", "", "{name: id, type: long}, {name: name, privacy: HIDE10X}");
    rig.land("t_1.csv", "id,name", "1,a").load();
    Files.delete(rig.root.resolve("metadata/load/" + rig.domain + "/t.sl.yml"));

    assertThat(rig.land("t_2.csv", "id,name", "2,b").attempt().exitStatus()).isEqualTo(2);

    assertThat(rig.rows("SELECT name FROM @t")).containsExactly("XXXXXXXXXX");
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT_BY_KEY", "DELETE_THEN_INSERT", "OVERWRITE_BY_PARTITION"})
  void mendedRowStandsWhereItsOwnFileDid(WriteStrategy.Type type) throws IOException {
    rig.table(
        "t",
        "sourceFileColumn: true, sink: {partition: [dated]}, writeStrategy: {type: %s, key: [dated]}"
            .formatted(type),
        "{name: dated, type: date}, {name: n, type: long}");
    rig.land("t_0.csv", "dated,n", "2024-03-03,0")
        .land(
            "t_1.csv",
            "dated,n",
            "2024-03-01,1",
            "2024-03-01,2?",
            "2024-03-02,3?",
            "2024-03-03,4?");
    Path replay = Path.of(rig.load().replayFiles().get(0));
    rig.land("t_2.csv", "dated,n", "2024-03-02,5").load();

    rig.land(replay.getFileName().toString(), Files.readString(replay).replace("?", "")).load();

    assertThat(String.join(" ", rig.rows("SELECT n FROM @t ORDER BY n")))
        .isEqualTo(type == WriteStrategy.Type.UPSERT_BY_KEY ? "2 4 5" : "1 2 4 5");
  }

  @Test
  void reloadUnderNewPrivacyLeavesNoEarlierRejectInClear() throws IOException {
    rig.table("u", "", ID_AND_NAME).land("u_1.csv", "id,name", "1,a", "x,public").load();
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a", "x,secret").load();
    assertThat(rig.land("t_2.csv", "id,name", "secret,b").attempt().exitStatus()).isEqualTo(3);
    Files.delete(rig.in("incoming", "t_2.csv"));
    rig.table("t", "", "{name: id, type: long}, {name: name, privacy: HIDE}");

    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isZero();

    assertThat(rig.rows("SELECT * FROM @audit.rejected")).hasSize(3);
    StringBuilder kept = new StringBuilder();
    kept.append(rig.rows("SELECT * FROM @audit.rejected"));
    kept.append(rig.rows("SELECT * FROM @audit.audit"));
    for (File replay : rig.in("replay", "").toFile().listFiles()) {
      kept.append(Files.readString(replay.toPath()));
    }
    assertThat(kept).contains("x,public", "x,[private").doesNotContain("secret");
  }

  @Test
  void reloadStopsAtARowThatNoFileGave() {
    String insert = "postsql: ['INSERT INTO @t (id) VALUES (9)']";
    rig.table("t", "sourceFileColumn: true", ID_AND_NAME, insert);
    rig.land("t_1.csv", "id,name", "1,a", "x,b").load();
    rig.table("t", "sourceFileColumn: true", ID_AND_NAME);

    assertThat(rig.cli("reload", rig.domain + ".t").out()).contains("none of its files gives (1)");

    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "9");
  }

  @Test
  void newColumnWithTheNameOfASiblingKeepsItsOwnValues() {
    rig.land("t_1.csv", "id,code", "1,7").load();
    rig.land("t_2.csv", "id,code,code_string", "2,007,own").load();

    assertThat(rig.rows("SELECT code_string FROM @t ORDER BY id")).containsExactly("null", "own");
  }

  @Test
  void typeThatTheStoredValuesDoNotFitIsTheYamlsFault() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();
    rig.table("t", "", "{name: id, type: long}, {name: name, type: long}");

    Report report = rig.land("t_2.csv", "id,name", "2,7").attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains("would not survive");
  }

  @Test
  void columnThatLeavesTheYamlKeepsItsValues() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();
    rig.table("t", "", "{name: extra}, {name: id, type: long}")
        .land("t_2.csv", "extra,id", "x,2")
        .load();

    assertThat(rig.rows("SELECT id, name, extra FROM @t ORDER BY id"))
        .containsExactly("1,a,null", "2,null,x");
  }

  @Test
  void upsertKeepsTheColumnsThatItsFilesLack() {
    String upsert = "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}";
    rig.table("t", upsert, ID_AND_NAME + ", {name: kept}")
        .land("t_1.csv", "id,name,kept", "1,a,x")
        .load();
    rig.table("t", upsert, ID_AND_NAME).land("t_2.csv", "id,name", "1,b").load();

    assertThat(rig.rows("SELECT id, name, kept FROM @t")).containsExactly("1,b,x");
  }

  @Test
  void rowOfARecordThatWasCutInItsLastFieldGivesWayToTheWholeOne() throws IOException {
    rig.settings("settle: 0ms, timezone: Europe/Paris")
        .table(
            "t",
            "",
            "{name: id, type: long}, {name: at, type: timestamp}, {name: note}, {name: rate, type: double},"
                + " {name: mail, privacy: MD5}, {name: day, type: date}, {name: amount, type: decimal}");
    String header = "id,at,note,rate,mail,day,amount\n";
    String start = ",2024-03-01 10:00:00,it's \\ a,0.1,a@b,,";
    rig.write(
            "datasets/incoming/" + rig.domain + "/t_1.csv",
            header + 1 + start + "5\n2" + start + "5")
        .load();
    Files.writeString(rig.in("archive", "t_1.csv"), "00.25\n3" + start + "7\n", APPEND);

    TableReport report = rig.load();

    assertThat(List.of(report.rowsLoaded(), report.rowsRemoved())).containsExactly(2L, 1L);
    assertThat(rig.rows("SELECT id, CAST(amount * 100 AS INT) FROM @t ORDER BY id"))
        .containsExactly("1,500", "2,50025", "3,700");
  }

  @Test
  void rowOfACutRecordIsFoundInAColumnThatItsEndWidens() throws IOException {
    rig.settings("settle: 0ms")
        .table("t", "evolution: widen", "{name: id, type: long}, {name: code, type: long}");
    rig.write("datasets/incoming/" + rig.domain + "/t_1.csv", "id,code\n1,7\n2,0").load();
    Files.writeString(rig.in("archive", "t_1.csv"), "07\n", APPEND);

    assertThat(rig.load().rowsRemoved()).isOne();
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void rowOfACutRecordIsFoundWithoutAFieldThatOnlyAScriptReads() throws IOException {
    rig.settings("settle: 0ms")
        .table(
            "t",
            "loader: native",
            "{name: id, type: long}, {name: name, ignore: true}, {name: loud, type: string, script: UPPER(name)}");
    rig.write("datasets/incoming/" + rig.domain + "/t_1.csv", "id,name\n1,bo\n2,a").load();
    Files.writeString(rig.in("archive", "t_1.csv"), "nn\n", APPEND);

    rig.load();

    assertThat(rig.rows("SELECT id, loud FROM @t ORDER BY id")).containsExactly("1,BO", "2,ANN");
  }

  @Test
  void rowOfACutRecordThatIsNoLongerThereRefusesItsFile() throws IOException {
    rig.settings("settle: 0ms")
        .table("t", "", ID_AND_NAME, "postsql: ['UPDATE @t SET name = UPPER(name) WHERE TRUE']");
    rig.write("datasets/incoming/" + rig.domain + "/t_1.csv", "id,name\n1,a").load();
    Files.writeString(rig.in("archive", "t_1.csv"), "nn\n", APPEND);

    Report report = rig.attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(3);
    assertThat(report.toString()).contains("stalled within a record");
    assertThat(rig.rows("SELECT id, name FROM @t")).containsExactly("1,A");
  }

  /** For a table {@code t} whose column {@code amount} is coarser than the type. */
  protected final void requireRefusalOfRounding(String type, String kept, String rounded) {
    rig.table("t", "", "{name: amount, type: " + type + "}");
    rig.land("t_1.csv", "amount", kept).land("t_2.csv", "amount", rounded);

    Report report = rig.attempt();

    assertThat(report.tables().get(0).files())
        .extracting(FileReport::outcome)
        .as("%s", report)
        .containsExactly(FileReport.Outcome.LOADED, FileReport.Outcome.REFUSED);
    assertThat(report.tables().get(0).files().get(1).reason()).contains("would round");
    assertThat(rig.rows("SELECT COUNT(*) FROM @t")).containsExactly("1");
  }

  @Test
  void repeatedBatchAddsNoRows() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a", "x,b").load();
    TableReport again = rig.land("t_1.csv", "id,name", "1,a", "x,b").load();

    assertThat(outcomes(again)).containsExactly(Outcome.DUPLICATE);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(rig.rows("SELECT path, line, text FROM @audit.rejected"))
        .containsExactly("t_1.csv,3,x,b");
    assertThat(rig.rows("SELECT paths, success, countAccepted, countRejected FROM @audit.audit"))
        .containsExactly("t_1.csv,true,1,1");
  }

  @Test
  void rejectsCanBeQueriedBeforeThereAreAny() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();

    assertThat(rig.rows("SELECT path, line, text FROM @audit.rejected")).isEmpty();
  }

  @Test
  void writerWithAStaleHistoryCannotCommit() {
    rig.table("t", "", "{name: id, type: long}").land("t_1.csv", "id", "1").load();
    TableName table = new TableName(rig.domain, "t");
    long stale = rig.inWarehouse(warehouse -> warehouse.history(table, List.of()).sequence());
    rig.land("t_2.csv", "id", "2").load();

    LadingException conflict =
        catchThrowableOfType(
            LadingException.class,
            () ->
                rig.inWarehouse(
                    warehouse ->
                        write(warehouse, table, stale, new Column("id", Scalar.LONG), () -> {})));

    assertThat(conflict).matches(LadingException::isPassing, "is tried again");
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void runThatDiesAroundItsCommitLeavesEachRowOnce() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a");
    for (boolean committed : new boolean[] {false, true}) {
      assertThatThrownBy(() -> rig.attempt(Meddling.dyingAtCommit(committed)))
          .isInstanceOf(Meddling.Death.class);
    }

    assertThat(outcomes(rig.load())).containsExactly(Outcome.DUPLICATE);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(rig.in("archive", "t_1.csv")).exists();
  }

  @Test
  void runThatGetsNoAnswerToItsCommitEndsWithEachRowOnce() {
    rig.table("t", "", ID_AND_NAME);
    for (int id = 1; id <= 2; id++) {
      rig.land("t_" + id + ".csv", "id,name", id + ",a", "x,b");

      assertThat(rig.attempt(Meddling.losingAnAnswer(id == 1)).exitStatus()).isZero();
      assertThat(rig.in("archive", "t_" + id + ".csv")).exists();
    }
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
    assertThat(rig.rows("SELECT path FROM @audit.rejected ORDER BY path"))
        .containsExactly("t_1.csv", "t_2.csv");
  }

  @Test
  void runThatDiesAfterItsCommitStillHasItsExpectationsRecordedOnce() {
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro above(limit) %} SELECT COUNT(*) FROM sl_this WHERE id > {{ limit }} {% endmacro %}");
    rig.table(
            "t",
            "",
            ID_AND_NAME,
            "expectations: [{expect: above(9)}, {expect: above(0), failOnError: false}]")
        .land("t_1.csv", "id,name", "1,a");
    assertThatThrownBy(() -> rig.attempt(Meddling.dyingAtCommit(true)))
        .isInstanceOf(Meddling.Death.class);

    rig.load();

    assertThat(rig.rows("SELECT params, success FROM @audit.expectations ORDER BY params"))
        .containsExactly("0,false", "9,true");
    assertThat(rig.in("replay", "")).isEmptyDirectory();
  }

  @Test
  void auditRowsThatComeAgainAreWrittenOnce() {
    Receipt.Audit refusal = new Receipt.Audit("t_1.csv", false, -1, -1, -1, 1, "broken");
    Receipt receipt =
        new Receipt(
            "run",
            "batch",
            rig.domain,
            Instant.now(),
            null,
            List.of(),
            Rejects.NONE,
            List.of(refusal),
            List.of());

    for (int time = 0; time < 2; time++) {
      rig.inWarehouse(
          warehouse -> {
            new AuditTrail(warehouse, warehouse, new TableName(rig.domain, "t")).record(receipt);
            return null;
          });
    }

    assertThat(rig.rows("SELECT message FROM @audit.audit")).containsExactly("broken");
  }

  @Test
  void accessRuleThatCannotBeAppliedShowsNoRow() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();
    rig.table("t", "", ID_AND_NAME, "acl: [{role: 'no such role', grants: ['user:nobody']}]");

    Report report = rig.land("t_2.csv", "id,name", "2,b").attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(2);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void hooksRunAroundTheWriteAndAFailedExpectationUndoesAll() {
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro none_above(column, limit=9) %} SELECT COUNT(*) FROM sl_this WHERE {{ column }} > {{ limit }} {% endmacro %}");
    rig.table(
        "t",
        "",
        ID_AND_NAME,
        "presql: ['DELETE FROM @t WHERE id = 1']",
        "postsql: ['UPDATE @t SET name = UPPER(name) WHERE TRUE']",
        "expectations: [{expect: \"none_above('id')\"}, {expect: \"none_above('id', 1)\", failOnError: false}]");
    rig.land("t_1.csv", "id,name", "1,a", "2,b")
        .land("t_2.csv", "id,name", "1,c")
        .land("t_3.csv", "id,name", "10,d");

    Report report = rig.attempt();

    TableReport table = report.tables().get(0);
    assertThat(outcomes(table))
        .as("%s", report)
        .containsExactly(Outcome.LOADED, Outcome.LOADED, Outcome.REFUSED);
    assertThat(table.files().get(2).reason())
        .isEqualTo("the expectation none_above('id') gave 1, not 0");
    assertThat(table.warnings()).contains("The expectation none_above('id', 1) gave 1, not 0.");
    assertThat(rig.rows("SELECT id, name FROM @t ORDER BY id")).containsExactly("1,C", "2,B");
    assertThat(rig.rows("SELECT name, params, success FROM @audit.expectations"))
        .containsExactlyInAnyOrder(
            "none_above,'id',true",
            "none_above,'id',true",
            "none_above,'id',false",
            "none_above,'id', 1,false",
            "none_above,'id', 1,false");
  }

  @Test
  void expectationThatGivesASmallFractionDoesNotHold() {
    rig.write(
        "metadata/expectations/default.j2",
        "{% macro share() %} SELECT COUNT(*) * 0.25 FROM sl_this {% endmacro %}");
    rig.table("t", "", ID_AND_NAME, "expectations: [{expect: share()}]");

    Report report = rig.land("t_1.csv", "id,name", "1,a").attempt();

    assertThat(report.tables().get(0).files().get(0).reason())
        .isEqualTo("the expectation share() gave 1, not 0");
  }

  @Test
  void failedPostsqlLeavesAnOverwrittenTableAsItWas() {
    rig.table("t", "writeStrategy: {type: OVERWRITE}", ID_AND_NAME)
        .land("t_1.csv", "id,name", "1,a")
        .load();
    rig.table(
        "t",
        "writeStrategy: {type: OVERWRITE}",
        ID_AND_NAME,
        "postsql: ['DELETE FROM @t WHERE missing = 1']");

    Report report = rig.land("t_2.csv", "id,name", "2,b").attempt();

    assertThat(report.exitStatus()).as("%s", report).isEqualTo(2);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(rig.in("incoming", "t_2.csv")).exists();
  }

  protected static List<Outcome> outcomes(TableReport report) {
    return report.files().stream().map(FileReport::outcome).toList();
  }

  protected static Instant instant(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T').replaceFirst("([+-]\\d\\d)$", "$1:00"))
        .toInstant();
  }

  protected static long write(
      Warehouse warehouse, TableName table, long sequence, Column id, Runnable beforeCommit) {
    try (TableLoad load = warehouse.begin(Target.appending(table, List.of(id), sequence))) {
      load.add(Rows.of("SELECT " + Sql.cast("3", id.type())), share -> {});
      beforeCommit.run();
      List<LedgerEntry> files =
          List.of(
              new LedgerEntry("t_3.csv", "hash", 1, "1", false, null, LedgerEntry.Effect.NONE, 0));
      return load.commit(
          new Receipt(
              "run",
              "batch",
              table.schema(),
              Instant.now(),
              null,
              files,
              Rejects.NONE,
              List.of(),
              List.of()));
    } catch (Rows.UnprovedException e) {
      throw new AssertionError(e);
    }
  }
}
