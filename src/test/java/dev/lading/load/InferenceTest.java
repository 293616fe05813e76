package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.TableReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest extends SiteTest {
  /** A file whose second column has these values, with a bar between them. */
  static String column(String values) {
    String[] each = values.split("\\|", -1);
    return IntStream.range(0, each.length)
        .mapToObj(row -> row + "\t" + each[row] + "\n")
        .collect(Collectors.joining("", "id\tv\n", ""));
  }

  private String stored() {
    return String.join("|", site.rows("SELECT v FROM d.t ORDER BY _source_file, id"));
  }

  @ParameterizedTest(name = "{0} is {1}")
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          1|-2|0|9223372036854775807           ~ BIGINT        ~ 1|-2|0|9223372036854775807
          1|9223372036854775808                ~ VARCHAR       ~ 1|9223372036854775808
          12|007                               ~ VARCHAR       ~ 12|007
          +331|12                              ~ VARCHAR       ~ +331|12
          12E3|45                              ~ VARCHAR       ~ 12E3|45
          0x1F|1_000                           ~ VARCHAR       ~ 0x1F|1_000
          192.168.100.200|172.160.100.101      ~ VARCHAR       ~ 192.168.100.200|172.160.100.101
          1|2.50|.5|+3.1                       ~ DECIMAL(18,2) ~ 1.00|2.50|0.50|3.10
          12345678901234567.891|1              ~ DECIMAL(20,3) ~ 12345678901234567.891|1.000
          1.5e3|2|1E-2                         ~ DOUBLE        ~ 1500.0|2.0|0.01
          0.30000000000000004|NaN              ~ DOUBLE        ~ 0.30000000000000004|nan
          1,5|1.204,75|1.000                   ~ DECIMAL(18,2) ~ 1.50|1204.75|1000.00
          1,234.50|1,000                       ~ DECIMAL(18,2) ~ 1234.50|1000.00
          1 234,5|1'000                        ~ DECIMAL(18,1) ~ 1234.5|1000.0
          1,234,567|1,000                      ~ BIGINT        ~ 1234567|1000
          (1,234.50)|2.25-|3                   ~ DECIMAL(18,2) ~ -1234.50|-2.25|3.00
          (1)|12-|3                            ~ VARCHAR       ~ (1)|12-|3
          2024-01-02|NaT|<NA>                  ~ DATE          ~ 2024-01-02|-|-
          1/22/2024  3:00 PM|02/Jan/2024:10:00:00 +0100|Jan 2, 2024 at 10:00 AM ~ TIMESTAMP WITH TIME ZONE ~ 2024-01-22 15:00:00+00|2024-01-02 09:00:00+00|2024-01-02 10:00:00+00
          1,234|5                              ~ VARCHAR       ~ 1,234|5
          1|NA|N/A|NULL|\\N|#N/A| 7            ~ BIGINT        ~ 1|-|-|-|-|-|7
          NA|NULL|x                            ~ VARCHAR       ~ NA|NULL|x
          true|FALSE                           ~ BOOLEAN       ~ true|false
          2024-02-29|2024/3/1|4 Mar 2024|March 5, 2024|06-MAR-2024 ~ DATE ~ 2024-02-29|2024-03-01|2024-03-04|2024-03-05|2024-03-06
          03/04/2024|04/26/2024                ~ DATE          ~ 2024-03-04|2024-04-26
          03.04.2024|26.04.2024                ~ DATE          ~ 2024-04-03|2024-04-26
          03/04/2024|05/06/2024                ~ VARCHAR       ~ 03/04/2024|05/06/2024
          24-01-02|24-01-13                    ~ VARCHAR       ~ 24-01-02|24-01-13
          2024-02-30|2024-01-01                ~ VARCHAR       ~ 2024-02-30|2024-01-01
          2024-01-02|2024-01-02 3:04 PM|2024-01-02 12:00:01 AM ~ TIMESTAMP WITH TIME ZONE ~ 2024-01-02 00:00:00+00|2024-01-02 15:04:00+00|2024-01-02 00:00:01+00
          2024-01-02T10:00:00.5+0530|2024-01-02 10:00:00 -07|Tue, 2 Jan 2024 10:00:00 GMT ~ TIMESTAMP WITH TIME ZONE ~ 2024-01-02 04:30:00.5+00|2024-01-02 17:00:00+00|2024-01-02 10:00:00+00
          2024-01-02T10:00:00.1234567Z         ~ VARCHAR       ~ 2024-01-02T10:00:00.1234567Z
          """)
  void firstFileChoosesTheType(String values, String type, String expected) {
    assertThat(site.deliver("t.tsv", column(values)).load().rowsRejected()).isZero();
    assertThat(site.columns("t")).containsExactly("id BIGINT", "v " + type);
    assertThat(stored()).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}: {1} then {2}")
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '`',
      textBlock =
          """
          widen      ~ 1          ~ 2.5              ~ 1.0|2.5
          widen      ~ 1.5        ~ 2.125            ~ 1.500|2.125
          widen      ~ 1          ~ 2.0              ~ 1|2
          widen      ~ 1          ~ 007              ~ 1|007
          widen      ~ 1          ~ 412B|3           ~ 1|412B|3
          widen      ~ 1          ~ ERR|3|#DIV/0!    ~ 1|3
          widen      ~ 1.5        ~ 007|3            ~ 1.5|3.0
          widen      ~ 1          ~ 1,234|3          ~ 1|3
          widen      ~ 1.5        ~ 2,5|1.000        ~ 1.5|2.5|1000.0
          widen      ~ 1,5        ~ 1.234            ~ 1.5|1234.0
          widen      ~ 2024-01-02 ~ 2024-01-03 10:00 ~ 2024-01-02 00:00:00+00|2024-01-03 10:00:00+00
          widen      ~ 26/04/2024 ~ 02/05/2024       ~ 2024-04-26|2024-05-02
          widen      ~ 26/04/2024 ~ 02/05/2024|02/25/2024 ~ 2024-04-26|2024-02-05|2024-02-25
          widen      ~ 2024-01-02 ~ 02/05/2024|2024-01-03 ~ 2024-01-02|2024-01-03
          widen      ~ `|`        ~ 2024-01-02       ~ -|-|2024-01-02
          addColumns ~ 1          ~ 2.5|007|3        ~ 1|3
          strict     ~ 2024-01-02 ~ 2024-01-03 10:00|2024-01-04 ~ 2024-01-02|2024-01-04
          """)
  void laterFileMeetsTheTablesEvolution(
      String evolution, String first, String later, String expected) {
    site.deliver("t_1.tsv", column(first)).load();
    site.edit("t", "widen", evolution);
    TableReport report = site.deliver("t_2.tsv", column(later)).load();
    assertThat(stored()).isEqualTo(expected);
    assertThat(report.rowsRead()).isEqualTo(later.split("\\|", -1).length);
  }

  @ParameterizedTest(name = "{0} after 3,000 of {1}")
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          0.25                      ~ 7                   ~ 0.25                   ~ 0
          007                       ~ 7                   ~ 007                    ~ 0
          1e3                       ~ 7                   ~ 1e3                    ~ 0
          1.255                     ~ 1.5                 ~ 1.255                  ~ 0
          NA                        ~ 7                   ~ -                      ~ 0
          ERR                       ~ 7                   ~ 7                      ~ 1
          0x1F                      ~ 7                   ~ 7                      ~ 1
          24-01-02                  ~ 2024-01-02          ~ 2024-01-02             ~ 1
          26/04/2024                ~ 03/04/2024          ~ 2024-04-26             ~ 0
          2024-01-02 10:00:00+02:00 ~ 2024-01-02 10:00:00 ~ 2024-01-02 08:00:00+00 ~ 0
          """)
  void valuePastTheSampleIsProvedToo(String last, String usual, String expected, long rejected) {
    TableReport report = site.deliver("t.tsv", column((usual + "|").repeat(3000) + last)).load();
    assertThat(List.of(report.rowsRead(), report.rowsRejected())).containsExactly(3001L, rejected);
    assertThat(site.rows("SELECT v FROM d.t ORDER BY id DESC LIMIT 1")).containsExactly(expected);
  }

  @Test
  void reportExplainsADecisionAndNamesTheSettingForADoubt() {
    TableReport report =
        site.deliver("t.csv", "zip,day\n75011,03/04/2024\n02134,05/06/2024\n").load();
    assertThat(report.columns().get(0).reason()).isEqualTo("since line 3 has \"02134\"");
    assertThat(report.warnings()).singleElement().asString().contains("day", "dateOrder");
    assertThat(site.yaml("t")).doesNotContain("02134", "2024");
  }

  @ParameterizedTest
  @CsvSource({"Europe/Paris", "+02:00"})
  void timeWithNoOffsetIsInTheProjectsZone(String zone) {
    site.application("timezone: '" + zone + "'");
    site.deliver("t_1.csv", "id,v\n1,2024-07-01 12:00:00\n").load();
    site.deliver("t_2.csv", "id,v\n2,1 Jul 2024 12:00\n").load();
    assertThat(site.rows("SELECT DISTINCT v AT TIME ZONE 'UTC' FROM d.t"))
        .containsExactly("2024-07-01 10:00:00");
  }

  @Test
  void strictTableLeavesANewColumnOutAndSaysSo() {
    site.deliver("t_1.csv", "id,name\n1,Ada\n").load();
    TableReport report =
        site.edit("t", "widen", "strict").deliver("t_2.csv", "id,age\n2,30\n").load();
    assertThat(report.warnings()).singleElement().asString().contains("age", "left out");
    assertThat(site.table("t")).containsExactly("1|Ada", "2|-");
  }

  @Test
  void oddHeadersGetDistinctNamesThatStayTheSame() {
    String header = "id,,Prix (€),prix ($),名前,2024,id,{{x}},_source_file\n";
    site.deliver("t_1.csv", header + "1,a,b,c,d,e,f,g,h\n").load();
    assertThat(site.deliver("t_2.csv", header + "2,a,b,c,d,e,f,g,h\n").load().schemaChanges())
        .isEmpty();
    assertThat(site.columns("t"))
        .map(column -> column.split(" ", 2)[0])
        .containsExactly(
            "id", "column_2", "Prix", "prix_2", "名前", "_2024", "id_2", "x", "_source_file_2");
  }

  @Test
  void flatJsonArrayIsDescribedAsStarlakeDoes() {
    site.deliver(
            "orders_20240301.json",
            "[{\"id\":1,\"status\":\"new\",\"at\":\"2024-03-01T09:01:12.529Z\"}]")
        .load();
    assertThat(site.yaml("orders").replace("\"", ""))
        .contains("type: long", "type: string", "type: iso_date_time", "format: JSON_FLAT")
        .contains("encoding: UTF-8", "array: true", "type: APPEND");
  }

  @Test
  void nestedJsonGainsFieldsAndWidensAtAnyDepth() {
    site.deliver("t_1.jsonl", "{\"id\":1,\"u\":{\"n\":\"\"},\"l\":[{\"p\":1}],\"e\":[]}\n").load();
    site.deliver(
            "t_2.jsonl",
            "{\"ID\":2,\"u\":{\"on\":\"2024-01-02\"},\"l\":[{\"p\":1.5},null],\"e\":[true]}\n")
        .load();
    site.deliver("t_3.jsonl", "{\"id\":3,\"u\":{\"on\":\"2024-01-03\"},\"l\":null}\n").load();
    assertThat(site.table("t"))
        .containsExactly(
            "1|{'n': '', 'on': NULL}|[{'p': 1.0}]|[]",
            "2|{'n': NULL, 'on': 2024-01-02}|[{'p': 1.5}, NULL]|[true]",
            "3|{'n': NULL, 'on': 2024-01-03}|-|-");
  }

  @ParameterizedTest(name = "{1} after 3,000 of {0}")
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          1           ~ 1.5                     ~ 1.5
          1           ~ 12345678901234567890123 ~ 12345678901234567890123
          1           ~ "007"                   ~ 007
          0.5         ~ 0.12345678901234567891  ~ 0.12345678901234567891
          "a"         ~ 1.10                    ~ 1.10
          1           ~ {"k":1.00000000000000001} ~ {"k":1.00000000000000001}
          {"a":1}     ~ {"a":1,"b":2}           ~ {'a': 1, 'b': 2}
          [{"a":1}]   ~ [{"A":2}]               ~ [{'a': 2}]
          [[1]]       ~ [[2,3]]                 ~ [[2,3]]
          {"17":1,"18":2} ~ {"19":3}            ~ {"19":3}
          """)
  void jsonValuePastTheSampleKeepsEveryDigitAndKey(String usual, String last, String expected) {
    String first = ("{\"id\":1,\"v\":" + usual + "}\n").repeat(3000);
    assertThat(
            site.deliver("t.json", first + "{\"id\":2,\"v\":" + last + "}").load().rowsRejected())
        .isZero();
    assertThat(site.rows("SELECT v FROM d.t WHERE id = 2")).containsExactly(expected);
  }

  @Test
  void yamlBehindALinkIsUsed() throws Exception {
    site.write(
        "git/t.yml", "version: 1\ntable: {name: t, pattern: 't.csv', attributes: [{name: id}]}");
    Path domain = Files.createDirectories(site.root.resolve("metadata/load/d"));
    Files.createSymbolicLink(domain.resolve("t.sl.yml"), site.root.resolve("git/t.yml"));
    site.deliver("t.csv", "id\n1\n").load();
    assertThat(site.columns("t")).containsExactly("id VARCHAR");
  }

  @Test
  void cleanKeepsTheStrategyAndTheDateOrderAndBacksUp() {
    site.deliver("t_1.csv", "id,day\n1,26/04/2024\n").load();
    site.edit("t", "APPEND", "OVERWRITE")
        .edit("t", "widen", "strict")
        .deliver("t_2.csv", "id,day,more\n2,02/05/2024,x\n");
    assertThat(Run.once(site.request(true, false), Progress.SILENT).exitStatus()).isZero();
    assertThat(site.table("t")).containsExactly("2|2024-05-02|x");
    assertThat(site.yaml("t")).contains("OVERWRITE", "DMY");
    assertThat(site.files("metadata/load/d")).hasSize(3);
  }

  @Test
  void cleanKeepsWhatAPersonSaidOfAnAttribute() {
    site.deliver("t_1.csv", "code,land\nA1,DE\n").load();
    site.edit("t", "name: \"code\"", "name: \"code\"\n      trim: BOTH\n      comment: Ours")
        .edit("t", "name: \"land\"", "name: \"land\"\n      default: FR")
        .deliver("t_2.csv", "code,land\nA2  ,\n");

    assertThat(Run.once(site.request(true, false), Progress.SILENT).exitStatus()).isZero();

    assertThat(site.table("t")).containsExactly("A1|DE", "A2|FR");
    assertThat(site.yaml("t")).contains("Ours");
  }

  @Test
  void cleanLeavesATableOfFixedWidthAsItIsDeclared() {
    site.write(
            "metadata/load/d/t.sl.yml",
            """
            version: 1
            table:
              name: t
              pattern: t.*
              metadata: {format: POSITION}
              attributes:
                - {name: id, type: long, position: {first: 0, last: 2}}
                - {name: code, position: {first: 3, last: 5}}
            """)
        .deliver("t.txt", "201abc\n202def\n");

    assertThat(Run.once(site.request(true, false), Progress.SILENT).exitStatus()).isZero();

    assertThat(site.table("t")).containsExactly("201|abc", "202|def");
  }

  @Test
  void yamlThatWouldLoseStoredValuesIsRefused() {
    site.deliver("t_1.csv", "zip\n02134\n").load();
    site.edit("t", "string", "long").deliver("t_2.csv", "zip\n75011\n");
    assertThat(site.run().problems().get(0).message()).contains("zip", "would not survive");
    assertThat(site.table("t")).containsExactly("02134");
  }

  @Test
  void nativeLoaderRefusesAFileWithOneBadValue() {
    site.application("loader: native");
    assertThat(site.deliver("t_1.csv", "id,n\n1,2\n").load().loader()).isEqualTo("native");
    assertThat(site.rows("FROM d.t")).containsExactly("1|2");
    assertThat(site.deliver("t_2.csv", "id,n\n2,3\n3,ERR\n").refusal()).contains("line 3", "ERR");
    assertThat(
            site.edit("t", "    evolution:", "    loader: embedded\n    evolution:")
                .load()
                .rowsRejected())
        .isOne();
  }
}
