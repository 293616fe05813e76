package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.report.TableReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose files do not all spell their dates and numbers alike. */
class MixedSpellingsTest extends SiteTest {
  private static final String HEADER = "id\tvalue\tn\n";

  /** What the table's first file has, what proves another spelling, and a value in doubt. */
  private static final String CHANGES =
      """
      13/03/2024 | 03/14/2024 | 03/04/2024 | 2024-03-04
      03/13/2024 | 14.03.2024 | 03.04.2024 | 2024-04-03
      0,505      | 12.50      | 1.250      | 1.250
      0.505      | 12,50      | 1,250      | 1.250
      0.505      | 12,50      | 1.250      | 1250.000
      1,000.505  | 12,50      | 1.250      | 1250.000
      """;

  /** What most of a file has, a stray that proves another spelling, and a value in doubt. */
  private static final String STRAYS =
      """
      26/04/2024 | 04/28/2024 | 03/04/2024 | 2024-04-03
      0.255      | 12,5       | 1.234      | 1.234
      1,000.255  | 12,5       | 1.234      | 1.234
      0,255      | 12.5       | 1.234      | 1234.000
      """;

  @ParameterizedTest
  @ValueSource(strings = {"0.255", "1.459", "0.123456789012345678e5"})
  void numberInDoubtIsNotGuessedOnceAColumnHasHadBothMarks(String first) {
    loadFirst(first);
    TableReport commas = site.deliver("t_2.csv", HEADER + row(2, "1,5")).load();
    TableReport doubtful = site.deliver("t_3.csv", HEADER + row(3, "2.370") + row(4, "7")).load();
    site.deliver("t_4.csv", HEADER + row(5, "2.375") + row(6, "0.5")).load();
    site.deliver("t_5.csv", HEADER + row(7, "12.25")).load();

    assertThat(commas.warnings()).singleElement().asString().contains("may have had points");
    assertThat(doubtful.rejects()).singleElement().asString().contains("2.370", "set decimalMark");
    assertThat(site.rows("SELECT value::DOUBLE FROM d.t WHERE id > 1 ORDER BY id"))
        .containsExactly("1.5", "7.0", "2.375", "0.5", "12.25");
  }

  @Test
  void norByAReloadUntilSomeoneSaysWhichIsUsual() {
    site.deliver("t_1.json", "{\"id\":1,\"value\":0.25}\n").load();
    site.deliver("t_2.csv", "id,value\n2,1.234\n").load();
    site.deliver("t_3.csv", "id;value\n3;12,5\n").load();

    assertThat(Cli.in(site.root).run("reload", "d.t").out()).contains("set decimalMark");
    site.edit("t", "\"mixed\"", "\".\"");
    assertThat(Cli.in(site.root).run("reload", "d.t").exitStatus()).isZero();

    assertThat(values()).containsExactly("0.250", "1.234", "12.500");
  }

  @Test
  void norWithinOneRun() {
    TableReport report =
        site.deliver("t_1.csv", "id,value\n1,1.234\n")
            .deliver("t_2.csv", "id;value\n2;12,5\n")
            .load();

    assertThat(values()).containsExactly("1.234", "12,5");
    assertThat(report.warnings()).singleElement().asString().contains("stays text", "decimalMark");
  }

  @Test
  void filesThatProveTheirOwnMarksShareAColumn() {
    TableReport report =
        site.deliver("t_1.csv", HEADER + row(1, "0.2555"))
            .deliver("t_2.csv", HEADER + row(2, "1,5"))
            .load();

    assertThat(values()).containsExactly("0.2555", "1.5000");
    assertThat(report.columns().get(1).reason()).endsWith("line 2 has 4 decimal places");
  }

  @Test
  void textThatLooksLikeNumbersRaisesNoDoubt() {
    String rows = "1,20.50,3.459,\"1,2\"\n2,20.50,3.459,\"1,2,3\"\n3,20.50,3.459,4\n";
    site.deliver("t_1.csv", "id,total,value,pumps\n" + rows).load();

    assertThat(
            site.deliver("t_2.csv", "id,total,value,pumps\n" + rows + "?,1,1,1\n")
                .load()
                .rowsLoaded())
        .isEqualTo(3);
    assertThat(site.columns("t")).contains("value DECIMAL(18,3)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0,505      | 1,500      | 12.50      | 1.500
      13/03/2024 | 01/02/2024 | 04/26/2024 | 2024-02-01
      """)
  void defaultIsSpelledAsTheYamlSays(String first, String fallback, String other, String meant) {
    loadFirst(first);
    site.edit("t", "name: \"value\"", "name: \"value\"\n      default: \"" + fallback + "\"");

    site.deliver("t_2.csv", HEADER + row(2, other) + row(3, "")).load();

    assertThat(values()).hasSize(3).endsWith(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      04/26/2024 | 28/04/2024 | 2024-03-04
      26/04/2024 | 28/04/2024 | 2024-04-03
      26/04/2024 | 04/28/2024 | 2024-03-04
      """)
  void dateFollowsOnlyANeighbourThatHasLeftTheSameRecord(
      String own, String neighbour, String meant) {
    String record = "{\"id\":%s,\"near\":\"%s\",\"far\":{\"value\":\"%s\"}}\n";
    site.deliver("t_1.json", record.formatted(1, "26/04/2024", own)).load();

    site.deliver(
            "t_2.json",
            record.formatted(2, neighbour, "03/04/2024") + record.formatted(3, "unknown", ""))
        .load();

    assertThat(site.rows("SELECT far.value FROM d.t WHERE id = 2")).containsExactly(meant);
  }

  @Test
  void wordAmongANeighboursPointsLeavesANumberInDoubt() {
    site.deliver("t_1.csv", "id;near;value\n1;1,5;2,5\n").load();

    site.deliver("t_2.csv", "id;near;value\n2;0.25;1.234\n3;0.75;7\n4;unknown;8\n").load();

    assertThat(values()).containsExactly("2.5", "7.0");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = STRAYS)
  void strayDoesNotTurnTheNewEndOfAFile(String usual, String stray, String doubtful, String meant) {
    String start = HEADER + row(1, usual).repeat(300);
    site.deliver("t.csv", start).load();

    site.deliver("t.csv", start + row(2, stray) + row(3, doubtful)).load();

    assertThat(site.rows("SELECT value FROM d.t WHERE id > 1")).containsExactly(meant);
  }

  /** A row that was damaged may prove the truth, and one that was outvoted may be a stray. */
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = STRAYS)
  void replayThatContradictsItsRecordIsNotGuessed(String usual, String stray, String doubtful) {
    String odd = row(2, stray) + "3\t" + doubtful + "\toops\n4\t\toops\n";
    TableReport rejecting = site.deliver("t.csv", HEADER + row(1, usual).repeat(300) + odd).load();

    assertThat(mend(rejecting, "oops").rejects()).last().asString().contains(doubtful, "could ");

    assertThat(site.rows("SELECT id FROM d.t WHERE id > 2")).containsExactly("4");
  }

  @Test
  void declaredDecimalTakesTheCommasOfItsFirstFile() {
    site.write(
        "metadata/load/d/t.sl.yml",
        """
        version: 1
        table:
          name: t
          pattern: t.*
          metadata: {evolution: widen, separator: "\\t", withHeader: true}
          attributes:
            - {name: id, type: long}
            - {name: value, type: "decimal(18,2)"}
        """);
    site.deliver("t_1.csv", HEADER + row(1, "1,5")).load();
    site.deliver("t_2.csv", HEADER + row(2, "1.250")).load();

    assertThat(values()).containsExactly("1.50", "1250.00");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = CHANGES)
  void newEndOfAFileFollowsItsStart(String first, String proof, String doubtful, String meant) {
    loadFirst(first);
    site.deliver("t_2.csv", HEADER + row(2, proof)).load();
    site.deliver("t_2.csv", HEADER + row(2, proof) + row(3, doubtful)).load();

    assertThat(values()).hasSize(3).endsWith(meant);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = CHANGES)
  void mendedRowIsReadAsItsFileWas(String first, String proof, String doubtful, String meant) {
    loadFirst(first);
    String twoBad = "3\t%1$s\toops\n4\t%1$s\tagain\n".formatted(doubtful);
    TableReport rejecting = site.deliver("t_2.csv", HEADER + row(2, proof) + twoBad).load();

    mend(mend(rejecting, "oops"), "again");

    assertThat(values()).hasSize(4).endsWith(meant, meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "spark"})
  void rejectsOfFilesThatDifferAreReplayedApart(String loader) {
    site.application("loader: " + loader);
    loadFirst("13/03/2024");
    TableReport rejecting =
        site.deliver("t_2.csv", HEADER + row(2, "03/14/2024") + "4\t03/04/2024\toops\n")
            .deliver("t_3.csv", HEADER + row(3, "15/03/2024") + "5\t03/04/2024\toops\n")
            .load();

    assertThat(rejecting.replayFiles()).hasSize(2).anyMatch(name -> name.endsWith("-mdy.replay"));
    mend(rejecting, "oops");
    assertThat(values()).hasSize(5).endsWith("2024-03-04", "2024-04-03");
  }

  @Test
  void mendedRowOfAWorkbookKeepsItsFraction() throws IOException {
    site.application("decimalMark: ','").deliver("t_1.xlsx", workbook("1")).load();
    site.edit("t", "widen", "addColumns");

    mend(site.deliver("t_2.xlsx", workbook("2", "oops")).load(), "oops");

    assertThat(values()).containsExactly("1.234", "1.234", "1.234");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void numberOfASheetKeepsItsFractionBesideTextWithCommas(boolean xlsx) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = WorkbookFactory.create(xlsx)) {
      Sheet sheet = book.createSheet();
      List<String> texts = List.of("value", "", "12,5", "2.500");
      for (int number = 0; number < texts.size(); number++) {
        Row record = sheet.createRow(number);
        record.createCell(0).setCellValue(number == 0 ? "id" : Integer.toString(number));
        record.createCell(1).setCellValue(texts.get(number));
      }
      sheet.getRow(1).createCell(1).setCellValue(1.125);
      book.write(bytes);
    }

    site.deliver(xlsx ? "t.xlsx" : "t.xls", bytes.toByteArray()).load();

    assertThat(values()).containsExactly("1.125", "12.500", "2500.000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/26/2024 | 03/04/2024 | 13/03/2024 | 03/13/2024 | 2024-03-04
          1,234.50   | 1,250      | 12,50      | 12.50      | 1250.00
          """)
  void oneSlipTurnsNoOtherValueOfAShortFile(
      String recorded, String doubtful, String slip, String mended, String meant) {
    loadFirst(recorded);
    String rows = HEADER + row(2, doubtful).repeat(60) + row(3, "");

    TableReport rejecting = site.deliver("t_2.csv", rows + row(4, slip)).load();

    assertThat(rejecting.rowsRejected()).isGreaterThanOrEqualTo(60);
    assertThat(rejecting.rejects().get(0).reason()).contains("not spelled as");
    String replay = rejecting.replayFiles().get(0);
    site.deliver(Path.of(replay).getFileName().toString(), site.read(replay).replace(slip, mended))
        .load();
    assertThat(site.rows("SELECT DISTINCT value::VARCHAR FROM d.t WHERE id = 2"))
        .containsExactly(meant);
  }

  @Test
  void idThatASpreadsheetHasShortenedIsRejected() {
    loadFirst("4111111111111111");

    TableReport report =
        site.deliver("t_2.csv", HEADER + row(2, "4.11111E+15") + row(3, "1e+05")).load();

    assertThat(report.rejects()).singleElement().asString().contains("lost its last digits");
    assertThat(values()).containsExactly("4111111111111111", "100000");
  }

  @Test
  void mendedRowOfAFileWithBothOrdersIsNotGuessed() {
    site.deliver("t_1.csv", "a,b,n\n13/03/2024,13/03/2024,1\n").load();
    TableReport rejecting =
        site.deliver(
                "t_2.csv",
                "a,b,n\n03/14/2024,14/03/2024,1\n03/04/2024,03/04/2024,oops\n2024-01-02,2024-01-02,oops\n")
            .load();

    TableReport replayed = mend(rejecting, "oops");

    assertThat(replayed.rowsLoaded()).isEqualTo(1);
    assertThat(replayed.rejects()).singleElement().asString().contains("could be day-first");
  }

  private static byte[] workbook(String... ids) throws IOException {
    try (Workbook book = WorkbookFactory.create(true)) {
      Sheet sheet = book.createSheet();
      sheet.createRow(0).createCell(0).setCellValue("id");
      sheet.getRow(0).createCell(1).setCellValue("value");
      for (String id : ids) {
        Row record = sheet.createRow(sheet.getLastRowNum() + 1);
        record.createCell(0).setCellValue(id);
        record.createCell(1).setCellValue(1.234);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      book.write(bytes);
      return bytes.toByteArray();
    }
  }

  private void loadFirst(String value) {
    site.deliver("t_1.csv", HEADER + row(1, value)).load();
  }

  private TableReport mend(TableReport rejecting, String fault) {
    for (String path : rejecting.replayFiles()) {
      site.deliver(Path.of(path).getFileName().toString(), site.read(path).replace(fault, "1"));
    }
    return site.load();
  }

  private List<String> values() {
    return site.rows("SELECT value FROM d.t ORDER BY id");
  }

  private static String row(int id, String value) {
    return id + "\t" + value + "\t1\n";
  }
}
