package dev.lading.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lading.report.FileReport;
import dev.lading.report.TableReport;
import dev.lading.report.TableReport.Reject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessyFilesTest extends SiteTest {
  private static final String CLEAN = "id,name,price\n1,Ada,1.50\n2,Bo,20.25\n";
  private static final String ONE = "{\"id\":1,\"name\":\"Ada\",\"price\":1.50}";
  private static final String TWO = "{\"id\":2,\"name\":\"Bo\",\"price\":20.25}";

  static Stream<Arguments> sameTable() {
    return Stream.of(
        arguments("tabs", "csv", CLEAN.replace(',', '\t')),
        arguments("bars", "TXT", CLEAN.replace(',', '|')),
        arguments("decimal commas", "csv", CLEAN.replace(',', ';').replace('.', ',')),
        arguments("sep line", "csv", "sep=^\n" + CLEAN.replace(',', '^')),
        arguments("CR", "csv", CLEAN.replace('\n', '\r')),
        arguments("mixed line ends", "csv", "id,name,price\r\n1,Ada,1.50\n2,Bo,20.25\r"),
        arguments("mark, no last line end", "csv", "\uFEFF" + CLEAN.strip()),
        arguments("blank rows", "csv", "\n\n" + CLEAN.replace("\n", "\n\n,,\n  \n")),
        arguments("separator-only last row", "csv", CLEAN + ",,\n"),
        arguments("trailing separators", "csv", CLEAN.replace("\n", ",\n")),
        arguments("spaces after", "csv", CLEAN.replace(",", ", ")),
        arguments("spaces around", "csv", CLEAN.replace(",", "  ;  ")),
        arguments("all quoted", "csv", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
        arguments("title", "csv", "Prices, by person\n" + CLEAN.replace(',', ';')),
        arguments("padded title", "csv", "Prices,,\nExported:,2024-06-03,\n,,\n" + CLEAN),
        arguments("starts in column B", "csv", ",,,\n" + CLEAN.replaceAll("(?m)^(?=.)", ",")),
        arguments("spacer column", "csv", CLEAN.replaceAll("(?m)^(\\w+),", "$1,,")),
        arguments("group headings", "csv", "Who,,What\n" + CLEAN),
        arguments("details", "csv", "Account,Shop 7\nExported,2024-06-03\n\n" + CLEAN),
        arguments("comments", "csv", "# by Ada, on Monday, at noon\n".repeat(150) + CLEAN),
        arguments("title in words", "csv", "Prices by name, town, and month\n" + CLEAN),
        arguments("details, no gap", "csv", "Report,Sales\nExported,2024-06-03\n" + CLEAN),
        arguments("page heading", "csv", "Acme,,Page 1\nPrices,,\n,,\n" + CLEAN),
        arguments("carets", "txt", CLEAN.replace(',', '^')),
        arguments("single quotes", "csv", CLEAN.replaceAll("[^,\n]+", "'$0'")),
        arguments("end-of-file mark", "csv", CLEAN + "\u001a"),
        arguments(
            "SQL Server",
            "csv",
            CLEAN.replace("price\n", "price\n--,----,-----\n") + "\n(2 rows affected)\n"),
        arguments(
            "psql",
            "txt",
            " id | name | price \n----+------+-------\n  1 | Ada  |  1.50\n  2 | Bo   | 20.25\n(2 rows)\n\n"),
        arguments(
            "MySQL",
            "txt",
            "+---+\n| id | name | price |\n+---+\n|  1 | Ada  |  1.50 |\n|  2 | Bo   | 20.25 |\n+---+\n2 rows in set (0.00 sec)\n"),
        arguments("joined files", "jsonl", "\uFEFF" + ONE + "\n\uFEFF" + TWO),
        arguments(
            "wrapper with links",
            "json",
            "{\"items\":["
                + ONE
                + ","
                + TWO
                + "],\"links\":[{\"a\":1}],\"warnings\":[],\"maxResults\":9}"),
        arguments("lines", "jsonl", "\uFEFF" + ONE + "\r\n\r\n" + TWO),
        arguments("concatenated", "json", ONE + TWO),
        arguments("pretty", "json", (ONE + "\n" + TWO).replaceAll("[{,]", "$0\n  ")),
        arguments("array", "JSON", "[\n" + ONE + ",\n" + TWO + "\n]\n"),
        arguments(
            "wrapper", "json", "{\"total\":2,\n\"data\":[" + ONE + "," + TWO + "],\"next\":{}}"),
        arguments(
            "xml",
            "xml",
            "<?xml version='1.0'?><r><head><by>x</by></head><all><p><id>1</id><name>Ada</name><price>1.50"
                + "</price></p>\n<p><id>2</id><name><![CDATA[Bo]]></name><price> 20.25 </price></p></all></r>"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("sameTable")
  void firstFileGivesTheCleanResult(String kind, String extension, String content) {
    assertThat(site.deliver("t." + extension, content).load().rowsRejected()).isZero();
    assertThat(site.columns("t"))
        .containsExactly("id BIGINT", "name VARCHAR", "price DECIMAL(18,2)");
    assertThat(site.table("t")).containsExactly("1|Ada|1.50", "2|Bo|20.25");
  }

  static Stream<Arguments> laterFiles() {
    return Stream.concat(
        sameTable(),
        Stream.of(
            arguments("header case and order", "csv", " NAME ,Price,Id\nAda,1.5,1\nBo,20.25,2\n"),
            arguments("header as a comment", "csv", "#" + CLEAN),
            arguments("no header", "csv", CLEAN.substring(CLEAN.indexOf('1')))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("laterFiles")
  void laterFileJoinsTheSameColumns(String kind, String extension, String content) {
    site.deliver("t_1.csv", "id,name,price\n0,Zed,0.25\n").load();
    assertThat(site.deliver("T_2." + extension, content).load().schemaChanges()).isEmpty();
    assertThat(site.table("t")).containsExactly("0|Zed|0.25", "1|Ada|1.50", "2|Bo|20.25");
  }

  static Stream<Arguments> otherShapes() {
    return Stream.of(
        arguments("1,Ada\n2,Bo\n", List.of("1|Ada", "2|Bo")),
        arguments("name\nAda\n\nBo\n", List.of("Ada", "Bo")),
        arguments("name\nBrook, Ada\nVance, Bo\n", List.of("Brook, Ada", "Vance, Bo")),
        arguments("amount\n12,50\n3,25\n", List.of("3.25", "12.50")),
        arguments("land,2022,2023\nFR,5,6\n", List.of("FR|5|6")),
        arguments("id,tags\n1,a|b\n2,c;d\n", List.of("1|a|b", "2|c;d")),
        arguments("id,size\n1,5\" disk\n2,x\"y\"\n", List.of("1|5\" disk", "2|x\"y\"")),
        arguments("id,say\n1,\"a \\\"b\\\", c\"\n", List.of("1|a \"b\", c")),
        arguments("id,path\n1,\"C:\\tmp\\\"\n2,\"\\\\x\"\n", List.of("1|C:\\tmp\\", "2|\\\\x")),
        arguments("firm,sales,note\nShell,5,\nTotal,7,\n", List.of("Shell|5|-", "Total|7|-")),
        arguments("Ada,1990,2020\nBo,1985,2019\n", List.of("Ada|1990|2020", "Bo|1985|2019")),
        arguments("a@x.org,Ada\nb@x.org,Bo\n", List.of("a@x.org|Ada", "b@x.org|Bo")),
        arguments("1,Ada,unknown\n2,Bo,5\n", List.of("1|Ada|unknown", "2|Bo|5")),
        arguments("Name:,Town:\nAda,Rome\nBo,Oslo\n", List.of("Ada|Rome", "Bo|Oslo")),
        arguments(",a,b\n\nu,v,w\nx,y,z\n", List.of("u|v|w", "x|y|z")),
        arguments("m^2\n1\n", List.of("1")),
        arguments("\n".repeat(200) + "n\n1\n", List.of("1")),
        arguments(
            "a,n,m\nv,1,1\nw,2,2\n\nx,?,?\ny,3,3\n", List.of("v|1|1", "w|2|2", "x|?|?", "y|3|3")),
        arguments(",0,1\n0,5,6\n", List.of("0|5|6")),
        arguments(
            "key,text\nName:,Nom\nYes,Oui\nNo,Non\n", List.of("Name:|Nom", "No|Non", "Yes|Oui")),
        arguments("a,b,,,\nc,d,,,note\ne,f,,,\n", List.of("c|d|note", "e|f|-")),
        arguments("email\na@x\n(1 row)\n", List.of("a@x")),
        arguments("#TYPE System.IO.FileInfo\nName\na\n", List.of("a")),
        arguments(
            "id\tsong\n1\t\"Open\n2\t\"A\" live\n3\t7\"\n",
            List.of("1|\"Open", "2|\"A\" live", "3|7\"")),
        arguments("firm,sales\nShell,5\nTotal,7\n", List.of("Shell|5", "Total|7")));
  }

  @ParameterizedTest
  @MethodSource("otherShapes")
  void everyRowIsData(String content, List<String> rows) {
    assertThat(site.deliver("t.csv", content).load().rowsRejected()).isZero();
    assertThat(site.table("t")).isEqualTo(rows);
  }

  @Test
  void quotingFirstSeenDeepInAFileIsUnderstood() {
    String plain = "id,say\n" + "1,x\n".repeat(20_000);
    site.deliver("t_1.csv", plain + "2,\"a\r\nb\"\n").load();
    site.deliver("t_2.csv", plain + "3,\"a \\\"b\\\"\"\n").load();
    assertThat(site.rows("SELECT say FROM d.t WHERE id > 1 ORDER BY id"))
        .containsExactly("a\r\nb", "a \"b\"");
  }

  @Test
  void headerInWordsJoinsItsColumn() {
    site.deliver("t_1.csv", "order_id\n1\n").load();
    site.deliver("t_2.csv", "Order ID\n2\n").deliver("t_3.xml", "").load();
    assertThat(site.table("t")).containsExactly("1", "2");
  }

  @Test
  void totalsAreARejectAndChangeNoType() {
    TableReport report = site.deliver("t.csv", CLEAN + "\nTotal,,21.75\n").load();
    assertThat(report.rejects())
        .containsExactly(new Reject("t.csv", 5, "Total,,21.75", "a row of totals, not a record"));
    assertThat(site.columns("t")).startsWith("id BIGINT");
  }

  @Test
  void damagedRowsAreRejectedWithTheirLinesAndHarmNoOthers() {
    TableReport report =
        site.deliver(
                "t.csv",
                CLEAN + "3,\"two\nlines\",1\n4,short\n5,a,1,extra\n6,\"open,1\n7,\"x\",1\n")
            .load();
    assertThat(report.rejects())
        .extracting(Reject::line, Reject::text)
        .extracting(Object::toString)
        .containsExactly("(6L, \"4,short\")", "(7L, \"5,a,1,extra\")", "(8L, \"6,\"open,1\")");
    assertThat(site.rows("SELECT id FROM d.t ORDER BY 1")).containsExactly("1", "2", "3", "7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void oddRowsOfALargeFileKeepTheirLinesAndStillDecideTypes(String lineEnd) {
    String plain = "7,\"two \"\"long\"\"\nlines of text\",\n".repeat(20_000);
    String odd = "ERR,a,\n\n8,short\n,,\n";
    String content = "n,text,later\n" + plain + odd + plain + "0.5,\"b\nc\",2024-01-02\nERR,last,";
    TableReport report = site.deliver("t.csv", content.replace("\n", lineEnd)).load();
    assertThat(report.rejects())
        .extracting(Reject::line)
        .containsExactly(40_002L, 40_004L, 80_008L);
    assertThat(site.rows("SELECT count(*), sum(n), max(later), count(DISTINCT text) FROM d.t"))
        .containsExactly("40001|280000.5|2024-01-02|2");
  }

  @Test
  void brokenJsonLineIsAReject() {
    TableReport report =
        site.deliver("t.jsonl", ONE + "\n{\"id\":3,\"na\n42\n" + TWO + "\n").load();
    assertThat(report.rejects()).extracting(Reject::line).containsExactly(2L, 3L);
    assertThat(site.table("t")).hasSize(2);
  }

  @Test
  void oneRecordWithAnArrayInItIsNoWrapper() {
    site.deliver("t.json", "{\"id\":1,\"items\":[{\"sku\":\"a\"}]}").load();
    assertThat(site.table("t")).containsExactly("1|[{'sku': a}]");
  }

  @Test
  void fileWithOtherColumnsAltogetherIsRefused() {
    site.deliver("t_1.csv", CLEAN).load();
    assertThat(site.deliver("t_2.csv", "a,b\nx,y\n").refusal())
        .contains("none of the table's column names");
  }

  @Test
  void invalidBytesRefuseTheFileUntilItsEncodingIsGiven() {
    site.deliver(
        "t.csv", ("id,city\n" + "1,Rome\n".repeat(30_000) + "2,Köln\n").getBytes(ISO_8859_1));
    assertThat(site.refusal()).contains("line 30002", "encoding", "--encoding");
    site.application("encoding: windows-1252").load();
    assertThat(site.rows("SELECT city FROM d.t WHERE id = 2")).containsExactly("Köln");
  }

  @Test
  void wideCharactersAreNeverTakenForUtf8() {
    assertThat(site.deliver("t.csv", CLEAN.getBytes(UTF_16LE)).refusal()).contains("encoding");
    assertThat(site.deliver("t.csv", CLEAN.getBytes(UTF_16)).refusal()).contains("encoding");
    assertThat(site.application("encoding: UTF-16").load().rowsLoaded()).isEqualTo(2);
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments("t.json", "[" + ONE + ",", "never closed"),
        arguments("t.json", "{\"a\":" + "[".repeat(100) + "]".repeat(100) + "}", "64 levels"),
        arguments("t.json", "{}\n", "no fields"),
        arguments("t.csv", "c,".repeat(10_001) + "c\n1\n", "10,000 columns"),
        arguments("t.csv", "a,b\n1,\"" + "x".repeat(34 << 20), "32 million characters"),
        arguments("t.csv", "c,".repeat(1_100_000) + "c\n1\n", "10,000 columns"),
        arguments("t.csv", "%PDF-1.7\n", "document or an image"),
        arguments("t.xls", "<html><table><tr><td>1</td></tr></table></html>", "a document"),
        arguments("t.xml", "<r a='" + "x".repeat(34 << 20) + "'/>", "32 million characters"),
        arguments("t.csv", ONE, "holds JSON"),
        arguments("t.tsv", "a\tb\n1\t\"cut", "never closed"),
        arguments("t.parquet", "PAR1", "Parquet"),
        arguments("t.xml", "<r><p><a>1</a></p>\n<p>", "line 2"),
        arguments("t.xml", "<r>" + "<a>".repeat(100), "64"),
        arguments(
            "t.xml",
            "<!DOCTYPE r [<!ENTITY e SYSTEM 'other.txt'>]><r><p><a>&e;</a></p></r>",
            "entity"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("refused")
  void brokenOrOversizedFileIsRefusedWhole(String name, String content, String reason) {
    assertThat(site.deliver(name, content).refusal()).contains(reason);
    assertThat(site.files("datasets/incoming/d")).containsExactly(name);
    assertThat(site.files("metadata")).isEmpty();
  }

  @Test
  void longTextLoadsWhole() {
    site.deliver("t.csv", "id,text\n1," + "é".repeat(3_000_000) + "\n").load();
    assertThat(site.rows("SELECT length(text) FROM d.t")).containsExactly("3000000");
  }

  @Test
  void filesThatAreNoDataAreReportedAndLeftAlone() {
    site.deliver("README.txt", "Hello").deliver("scan.pdf", "%PDF-");
    assertThat(site.run().warnings())
        .hasSize(2)
        .allMatch(warning -> warning.contains("left alone"));
    assertThat(site.files("datasets/incoming/d")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void headerThatComesAgainIsARejectEvenAmongText(String mark) {
    String part = mark + "name,town\nAda,Rome\n";

    TableReport report = site.deliver("t.csv", part + part).load();

    assertThat(site.table("t")).containsExactly("Ada|Rome", "Ada|Rome");
    assertThat(report.rejects())
        .extracting(Reject::line, Reject::reason)
        .containsExactly(tuple(3L, "the header again, not a record"));
  }

  @ParameterizedTest
  @ValueSource(strings = {",kg,EUR", "-,[kg],", ",,$"})
  void rowOfUnitsIsARejectAndHasNoSayInTheTypes(String units) {
    TableReport report =
        site.deliver("t.csv", "name,mass,price\n" + units + "\na,1,2.5\nb,3,4.5\nc,5,6.5\n").load();

    assertThat(site.columns("t"))
        .containsExactly("name VARCHAR", "mass BIGINT", "price DECIMAL(18,1)");
    assertThat(report.rejects()).extracting(Reject::text).containsExactly(units);
  }

  @Test
  void codesInTheFirstRowAreNoUnits() {
    site.deliver("t.csv", "room,seat\nA12,B7\n1,2\n3,4\n5,6\n").load();

    assertThat(site.table("t")).contains("A12|B7").hasSize(4);
  }

  @Test
  void columnWithNoNameAppearsWithItsFirstValue() {
    site.deliver("t.csv", ",id\n" + ",1\n".repeat(3000) + "late,2\n").load();

    assertThat(site.rows("SELECT column_1, count(*) FROM d.t WHERE id = 2 GROUP BY ALL"))
        .containsExactly("late|1");
  }

  @Test
  void eachDecisionIsExplained() {
    TableReport report =
        site.deliver(
                "t_1.csv",
                "Sales\n\nid;day;net;who;later\n1;03/04/2024;1,5;Ada;\n2;26/04/2024;2,25;Bo;\n")
            .deliver("t_2.json", "{\"next\": 2, \"data\": [{\"id\": 3}]}")
            .load();

    assertThat(report.files())
        .extracting(FileReport::reason)
        .containsExactlyInAnyOrder(
            "separator \";\"; the table starts at row 3, and what is above is not loaded",
            "the records are the array \"data\", and the keys beside it are not loaded: next");
    assertThat(report.columns())
        .extracting(TableReport.Column::reason)
        .containsExactly(
            "since its values are whole numbers",
            "since its values are dates, day first as line 5 shows",
            "since line 5 has 2 decimal places after a comma",
            "since line 4 has text",
            "since it has no value yet");
  }

  @Test
  void nameThatIsPastTheLimitIsRefused() {
    assertThat(site.deliver("t.csv", "x".repeat(10_001) + "\n1\n").refusal())
        .contains("10,000 characters");
  }

  /** Spaces after separators keep a file from DuckDB, and the sample is 1,000 rows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1|1.5|DECIMAL(18,1)|1.5",
        "1|007|VARCHAR|007",
        "03/04/2024|04/26/2024|DATE|2024-04-26",
        "|2|BIGINT|2"
      })
  void fileThatIsCheckedInFullFollowsItsLastRowToo(
      String usual, String last, String type, String stored) {
    String rows = ("1, " + (usual == null ? "" : usual) + "\n").repeat(3000);

    TableReport report = site.deliver("t.csv", "id, v\n" + rows + "2, " + last + "\n").load();

    assertThat(report.rowsLoaded()).isEqualTo(3001);
    assertThat(site.columns("t")).contains("v " + type);
    assertThat(site.rows("SELECT v FROM d.t WHERE id = 2")).containsExactly(stored);
  }

  @Test
  void fewOddLinesInALargeJsonFileKeepTheirPlaces() {
    String many = (ONE + "\n\n").repeat(20_000);

    TableReport report =
        site.deliver("t.json", many + "{\"id\":\n" + many + "{\"id\":7,\"new\":true}\n").load();

    assertThat(report.rejects()).extracting(Reject::line).containsExactly(40_001L);
    assertThat(site.rows("SELECT count(*), count(new) FROM d.t")).containsExactly("40001|1");
  }

  @Test
  void piecesOfOneFileShareTheHeaderOfTheFirst() {
    site.deliver("t_1.csv", "id,name,price\n1,Ada,1.50\n")
        .deliver("t_2.csv", "2,Bo,20.25\n")
        .load();

    assertThat(site.table("t")).containsExactly("1|Ada|1.50", "2|Bo|20.25");
  }

  @Test
  void firstRowOfWordsIsARecordIfItsColumnHasOneOfThemOften() {
    site.deliver("t.csv", "Ann,Paris,red\nBob,Rome,blue\nCy,Oslo,red\nDi,Bern,red\n").load();
    site.deliver("u.csv", "column,about\nid,key\nnote,about\n").load();

    assertThat(site.table("t")).hasSize(4).contains("Ann|Paris|red");
    assertThat(site.table("u")).containsExactly("id|key", "note|about");
  }

  @Test
  void headerOfWordsStaysOneWhereExportsWithByteOrderMarksWereJoined() {
    site.deliver("t.csv", "\uFEFFName,City\nAnn,Rome\n\uFEFFName,City\nCy,Bern\n").load();

    assertThat(site.table("t")).containsExactly("Ann|Rome", "Cy|Bern");
  }

  @Test
  void headerThatLooksLikeARecordIsNamedInTheReport() {
    String rows = "Bob,Rome\nCy,Oslo\n";

    assertThat(site.deliver("t.csv", "Ann,Paris\n" + rows).load().files().get(0).reason())
        .contains("row 1 is taken for the header", "withHeader: false");
    assertThat(site.deliver("u.csv", "name,city\n" + rows).load().files().get(0).reason()).isNull();
  }
}
