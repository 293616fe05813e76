package dev.lading.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrivacyTest {
  private static final String MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72";

  private TableFixture project;

  @BeforeEach
  void makeProject(@TempDir Path root) {
    project = new TableFixture(root);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ai.starlake.utils.Hide | abc | ``
          hide10x | abc | XXXXXXXXXX
          ai.starlake.utils.Hide("#",3) | a | ###
          Md5 | abc | 900150983cd24fb0d6963f7d28e17f72
          SHA1 | abc | a9993e364706816aba3e25717850c26c9cd0d89d
          SHA256 | abc | ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
          SHA512 | abc | ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f
          INITIALS | John  Doe | J.D.
          ai.starlake.utils.Email(MD5) | abc@x.org | 900150983cd24fb0d6963f7d28e17f72@x.org
          ai.starlake.utils.IPv4(2) | 192.168.2.1 | 192.168.0.0
          ai.starlake.utils.IPv6(1) | 2001:db8::7334 | 2001:db8::0
          ai.starlake.utils.Mask('*',8,4,2) | +3360102030405 | +336********05
          ai.starlake.utils.Mask('*',3,4,2) | 123456 | ***
          """)
  void algorithmIsReallyApplied(String algorithm, String clear, String masked) {
    boolean own = algorithm.startsWith("ai.");
    project.application(
        own ? "privacy: {options: {own: '" + algorithm.replace("'", "''") + "'}}" : "");
    project.table("", "name: id, type: long", "name: v, privacy: " + (own ? "OWN" : algorithm));

    project.deliver("items_1.csv", "id;v\n1;" + clear + "\n2;\n").run();
    project.load("id;v", "3;" + clear, "bad;");

    assertThat(project.rows()).containsExactly("1|" + masked, "2|null", "3|" + masked);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "APPROXLONG20 | long | 800 | 1200 | BIGINT",
        "ApproxDouble(10) | double | 900 | 1100 | DOUBLE",
        "RandomInt(1,50) | short | 1 | 50 | SMALLINT",
        "RandomLong | long | -1e19 | 1e19 | BIGINT",
        "RandomDouble(2,3) | decimal | 2 | 3 | DECIMAL(38,9)"
      })
  void numbersAreMaskedByNumbers(
      String privacy, String type, double low, double high, String stored) {
    project.table("", "name: v, type: %s, privacy: '%s'".formatted(type, privacy));

    project.load("v", "1000\n".repeat(200));

    assertThat(
            project.query(
                "SELECT count(*), min(v) >= %s AND max(v) <= %s, count(DISTINCT v) > 10, any_value(typeof(v)) FROM shop.items"
                    .formatted(low, high)))
        .containsExactly("200|true|true|" + stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "native"})
  void everyLoaderMasksAndSqlKeepsItsCase(String loader) {
    project.table(
        "loader: " + loader,
        "name: a, privacy: MD5",
        "name: b, privacy: \"SQL:'Mr ' || left(b, 1)\"",
        "name: c, script: a",
        "name: d, script: \"'abc'\", privacy: MD5");

    project.load("a;b", "abc;Doe");

    assertThat(project.rows())
        .containsExactly(String.join("|", MD5_OF_ABC, "Mr D", MD5_OF_ABC, MD5_OF_ABC));
  }

  @Test
  void privateValueIsInNoReportRejectOrReplay() {
    project.table(
        "loader: embedded",
        "name: id, type: long",
        "name: born, type: date, privacy: MD5",
        "name: name, privacy: 'SQL:length(name::INT::TEXT)'");

    TableFixture.Load load =
        project.load(
            "id;born;name",
            "1;1961-01-01;1961",
            "x;1961-01-02;1961",
            "3;SECRET;1961",
            "4;1961-01-04;SECRET",
            "5;SECRET");

    assertThat(load.count("Rejected")).isEqualTo(4);
    assertThat(load.output() + project.query("FROM audit.rejected") + project.rows() + replay(load))
        .doesNotContain("SECRET", "1961-01-", ";1961");
  }

  @Test
  void nestedPrivateValuesAreHiddenToo() {
    project.table(
        "format: JSON",
        "name: id, type: long",
        "name: user, attributes: [{name: mails, array: true, privacy: MD5}, {name: city}]");

    TableFixture.Load load =
        project.load(
            "{\"id\": 1, \"user\": {\"mails\": [\"abc\"], \"city\": \"Oslo\"}}",
            "{\"id\": \"x\", \"user\": {\"mails\": [\"SECRET\"], \"MAILS\": \"SECRET\", \"city\": \"Rome\"}}",
            "{\"id\": 3, \"user\": \"SECRET\"}",
            "{\"id\": 4, \"user\": {\"mails\": [SECRET]}}");

    assertThat(project.rows()).containsExactly("1|{'mails': [" + MD5_OF_ABC + "], 'city': Oslo}");
    assertThat(load.count("Rejected")).isEqualTo(3);
    assertThat(load.output() + replay(load)).contains("Rome").doesNotContain("SECRET");
  }

  @Test
  void stagedRowsHoldNoValueThatAwaitsItsSql() throws IOException {
    Attribute name =
        new Attribute(
            "name",
            "string",
            false,
            null,
            null,
            null,
            false,
            false,
            null,
            null,
            null,
            null,
            "SQL:md5(name)",
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);
    Rules rules =
        new Rules(
            List.of(Attribute.of("id", "long"), name),
            Metadata.NONE,
            ZoneOffset.UTC,
            false,
            null,
            Map.of());
    Path file =
        Files.writeString(
            project.root().resolve("items.csv"),
            "id;name\n1;SECRET\n2;SECRET;too many\nx;SECRET\n");

    try (Scratch scratch = Scratch.create();
        Session session = new Bench(scratch, 0).open(ZoneOffset.UTC)) {
      Plan plan =
          new Batch(
                  List.of(new SourceOpener(session, scratch, rules).open("items.csv", file)),
                  rules,
                  scratch)
              .plan();

      assertThat(plan.rejects().count()).isEqualTo(2);
      try (Stream<Path> files = Files.walk(scratch.folder())) {
        assertThat(files.filter(Files::isRegularFile).map(TableFixture::read).collect(joining()))
            .contains("44c7be48226ebad5dca8216674cad62b")
            .doesNotContain("SECRET");
      }
    }
  }

  @Test
  void mendedReplayStoresTheSameMaskAndNeverAMark() {
    project.table(
        "loader: embedded",
        "name: id, type: long",
        "name: a, privacy: MD5",
        "name: b, privacy: 'SQL:upper(b)'");
    TableFixture.Load first = project.load("id;a;b", "1;abc;", "two;abc;", "three;abc;hidden");
    String mended = replay(first).replace("two", "2").replace("three", "3");

    TableFixture.Load second =
        project.deliver(replayFile(first).getFileName().toString(), mended).run();

    assertThat(project.rows())
        .containsExactly("1|" + MD5_OF_ABC + "|null", "2|" + MD5_OF_ABC + "|null");
    assertThat(second.reasons()).singleElement().asString().contains("put the value back");
  }

  @Test
  void xmlRejectIsMaskedAndReplays() {
    project.table(
        "format: XML, options: {rowTag: row}",
        "name: _mail, privacy: MD5",
        "name: id, type: long",
        "name: tag, array: true");
    TableFixture.Load first =
        project.load(
            "<all><row mail='abc'><id>1</id></row>",
            "<row mail='abc'><id>two</id><tag>a&amp;b</tag><tag>c</tag></row></all>");

    project
        .deliver(replayFile(first).getFileName().toString(), replay(first).replace("two", "2"))
        .run();

    // As a whole word, since a run's id may have these letters.
    assertThat(first.output() + replay(first)).doesNotContainPattern("\\babc\\b");
    assertThat(project.rows()).containsExactly(MD5_OF_ABC + "|1|null", MD5_OF_ABC + "|2|[a&b, c]");
    assertThat(project.deliver("items_2.xml", "<all><row mail='A&SECRET'/></all>").run().output())
        .contains("not well-formed")
        .doesNotContain("SECRET");
  }

  @Test
  void fixedWidthRejectKeepsItsPlacesAndCannotReplayItsMark() {
    project.table(
        "format: POSITION",
        "name: pin, privacy: MD5, position: {first: 0, last: 2}",
        "name: n, type: long, position: {first: 3, last: 6}");
    TableFixture.Load first = project.load("abc  07", "abc two");

    TableFixture.Load second =
        project
            .deliver(
                replayFile(first).getFileName().toString(), replay(first).replace("two", "  2"))
            .run();

    assertThat(first.texts()).containsExactly("[pr two");
    assertThat(second.output()).contains("put the value back");
    assertThat(project.rows()).containsExactly(MD5_OF_ABC + "|7");
  }

  @Test
  void markOutsideAReplayIsNotTrusted() {
    project.table("", "name: id", "name: a, privacy: MD5");

    TableFixture.Load load = project.load("id;a", "1;abc", "2;[private MD5:SECRET]");

    assertThat(project.rows()).containsExactly("1|" + MD5_OF_ABC);
    assertThat(load.output()).doesNotContain("SECRET");
  }

  @Test
  void rowThatIsTakenForAHeaderIsNotShownAsColumnNames() {
    project.table("withHeader: true", "name: id", "name: a, privacy: MD5");

    TableFixture.Load load = project.load("one;SECRET", "two;other");

    assertThat(load.exitStatus()).isEqualTo(3);
    assertThat(load.output()).doesNotContain("SECRET");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1;SECRET\n2;SECRET2\n", "one;SECRET\ntwo;other\n"})
  void fileWithNoHeaderIsNotInferredIntoColumnsInClear(String content) {
    project.table("withHeader: false", "name: id", "name: a, privacy: MD5");
    project.deliver("items.csv", content);
    Path yaml = project.root().resolve("metadata/load/shop/items.sl.yml");
    String declared = TableFixture.read(yaml);
    String input = project.root() + "/datasets/incoming/shop/items.csv";

    Cli.Result loaded = Cli.in(project.root()).run("autoload", "--clean");
    Cli.Result inferred = Cli.in(project.root()).run("infer-schema", "--input", input, "--clean");

    assertThat(List.of(loaded, inferred))
        .allSatisfy(
            result ->
                assertThat(result.out() + result.err())
                    .contains("leave out --clean")
                    .doesNotContain("SECRET"));
    assertThat(yaml).hasContent(declared);
  }

  @Test
  void privateColumnThatWasOnlyEmptyDoesNotBecomeAStructInClear() {
    project.table("format: JSON, evolution: widen", "name: a, type: undecided, privacy: HIDE10X");

    project.load("{\"a\": {\"mail\": \"SECRET\"}}");

    assertThat(project.rows()).containsExactly("XXXXXXXXXX");
  }

  @Test
  void repeatedHeaderOfAPrivateFieldDoesNotBecomeAColumnInClear() {
    project.table("separator: ',', evolution: widen", "name: id", "name: a, privacy: MD5");

    TableFixture.Load load = project.load("id,a,a", "1,abc,SECRET");

    assertThat(load.exitStatus()).isEqualTo(3);
    assertThat(load.output()).contains("a#2").doesNotContain("SECRET");
  }

  @Test
  void secondSpellingOfAPrivateFieldDoesNotBecomeAColumnInClear() {
    project.table("format: JSON, evolution: widen", "name: a, privacy: MD5");

    TableFixture.Load load = project.load("{\"a\": \"x\", \"A\": \"SECRET\"}", "{\"A\": \"abc\"}");

    assertThat(project.rows()).containsExactly(MD5_OF_ABC);
    assertThat(load.output()).contains("another spelling").doesNotContain("SECRET");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\": 1, \"mail\": \"SECRET\"}",
        "{\"id\": 1, \"user\": {\"mail\": \"SECRET\"}}"
      })
  void renamedPrivateFieldDoesNotBecomeAColumnInClear(String record) {
    project.table(
        "format: JSON, evolution: widen",
        "name: id",
        "name: user, type: struct, attributes: [{name: email, privacy: MD5}]");

    TableFixture.Load load = project.load(record);

    assertThat(load.exitStatus()).isEqualTo(3);
    assertThat(load.output())
        .contains("lacks the private field user.email")
        .doesNotContain("SECRET");
  }

  @Test
  void newFieldIsAddedIfThePrivateOneComesLate() {
    project.table("format: JSON, evolution: widen", "name: id", "name: a, privacy: MD5");

    project.load("{\"id\": \"x\", \"b\": \"y\"}\n".repeat(30_000) + "{\"a\": \"abc\"}");

    assertThat(project.rows()).hasSize(30_001).anyMatch(row -> row.contains(MD5_OF_ABC));
  }

  @Test
  void renamedPrivateFieldThatIsLeftOutIsHiddenInAReject() throws IOException {
    project.table("separator: ','", "name: id, type: long", "name: email, privacy: MD5");

    TableFixture.Load load = project.load("id,mail", "1,a", "x,SECRET");

    assertThat(replayFile(load)).content().contains("x,[private]");
    assertThat(load.output()).doesNotContain("SECRET");
  }

  @Test
  void unknownAlgorithmLoadsNothing() {
    TableFixture.Load load = project.table("", "name: a, privacy: MD6").load("a", "abc");

    assertThat(load.exitStatus()).isEqualTo(2);
    assertThat(load.output()).contains("The privacy MD6 is unknown");
  }

  private static Path replayFile(TableFixture.Load load) {
    return Path.of(load.table().get("replayFiles").get(0).asText());
  }

  private static String replay(TableFixture.Load load) {
    return TableFixture.read(replayFile(load));
  }
}
