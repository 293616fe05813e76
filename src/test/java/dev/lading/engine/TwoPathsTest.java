package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.format.BrokenFileException;
import dev.lading.project.Metadata;
import dev.lading.project.NewTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Any file that DuckDB is left to read gives the rows that checking each record would give. */
class TwoPathsTest {
  private static final List<String> NOISE =
      List.of(
          "0",
          "9",
          "-",
          "+",
          ".",
          "e",
          " ",
          ",",
          ";",
          ":",
          "\"",
          "\"\"",
          "\\",
          "\n",
          "\r",
          "\r\n",
          "\n\n",
          "T",
          "Z",
          "A",
          "_",
          "é",
          "{",
          "}",
          "[",
          "]",
          "null",
          "\uFEFF",
          "0000000000000001");
  private static final String ROWS =
      """
      id,price,ratio,ok,day,seen,sent,note
      1,2.50,1.5e-3,true,2024-02-29,2024-03-01 09:30:00,2024-03-01T09:30:00Z,"a, ""b""
      c"
      "-20","0.05","0.25","false","2023-12-31","2024-03-01T23:59:59.5","2024-03-01T23:00:00.25Z",x y
      3,,,,,,,
      """;
  private static final String LOCAL_ROWS =
      """
      net;tax;due;paid;sent
      1234,50;0,125;29.02.2024;12/31/2023;13-1-2024
      "-5678,05";7;"1.3.2024";1/2/2024;01-12-2024
      9012,3;;;;
      """;
  private static final String RECORDS =
      """
      {"id":1,"Price":2.50,"ratio":1.5e-3,"ok":true,"to":{"a b":"x\\"y"},"ns":[1,2],"any":{"1":[0.5],"2":"b"}}
      {"id":-20,"Price":null,"ratio":0.25,"to":{"a b":null},"ns":[],"any":7}
      """;

  static Stream<Arguments> files() {
    return Stream.of(
        Arguments.of("t.csv", ROWS, false),
        Arguments.of("t.csv", ROWS.replace("T23:59:59.5", " 23:59:59"), true),
        Arguments.of(
            "t.csv", "Report\r\n\r\n\"by, us\"\r\n\r\n,a,b,c\r\n,x,y,1\r\n,,w,2\r\n", false),
        Arguments.of("t.csv", "sep=;\na;b\nx;y\nb;x\n", false),
        Arguments.of("t.csv", LOCAL_ROWS, false),
        Arguments.of("t.csv", LOCAL_ROWS, true),
        Arguments.of("t.csv", "1,x\n2,y\n", false),
        Arguments.of("t.csv", "name\nx\n\"y\"\n", false),
        Arguments.of("t.json", RECORDS, false),
        Arguments.of("t.json", RECORDS, true),
        Arguments.of("t.json", "[" + RECORDS.replace("}\n{", "},\n{") + "]\n", false),
        Arguments.of("t.json", RECORDS.replace(",\"", ",\n \""), false));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("files")
  void whateverIsSpoiled(String name, String clean, boolean strict, @TempDir Path folder)
      throws IOException {
    Random random = new Random(clean.length());
    ZoneId zone = ZoneId.of("Europe/Paris");
    Path file = Files.writeString(folder.resolve(name), clean);
    try (Scratch scratch = Scratch.within(folder);
        Session session = Session.open("", false, folder, zone)) {
      Metadata inferring = NewTables.whileInferring(Metadata.NONE);
      Rules blank = new Rules(List.of(), inferring, zone, false, null, Map.of());
      Source first = new SourceOpener(session, scratch, blank).open(name, file);
      Rules rules =
          new Rules(
              new Batch(List.of(first), blank, scratch).decide().attributes(),
              strict ? Metadata.NONE : inferring,
              zone,
              false,
              null,
              Map.of());
      int scanned = 0;
      for (int round = 0; round < Integer.getInteger("rounds", 120); round++) {
        String text = round == 0 ? clean : spoiled(clean, random);
        // The layout stays that of the clean file, as it does where the fault lies deep in one.
        Files.writeString(file, text);
        Optional<List<String>> fast = scanned(first, rules, session, scratch);
        assertThat(round > 0 || fast.isPresent()).as("the clean file is scanned").isTrue();
        if (fast.isPresent()) {
          assertThat(fast.get()).as(text).isEqualTo(checked(first, rules, session, scratch));
          scanned++;
        }
      }
      assertThat(scanned).isPositive();
    }
  }

  private static String spoiled(String clean, Random random) {
    StringBuilder text = new StringBuilder(clean);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      List<String> lines = text.toString().lines().toList();
      switch (random.nextInt(5)) {
        case 0 -> text.deleteCharAt(at);
        case 1 -> text.append(lines.get(random.nextInt(lines.size()))).append('\n');
        default ->
            text.replace(at, at + random.nextInt(2), NOISE.get(random.nextInt(NOISE.size())));
      }
    }
    return text.toString();
  }

  private static Optional<List<String>> scanned(
      Source source, Rules rules, Session session, Scratch scratch) {
    Optional<Rows> rows =
        new Pass(List.of(source), List.of(List.of()), rules).rows(new Bench(scratch, 0));
    try {
      if (rows.isEmpty()) {
        return Optional.empty();
      }
      rows.get().writeWith(query -> session.update("CREATE OR REPLACE TABLE t AS " + query));
      return Optional.of(texts(session, "FROM t", rules));
    } catch (Rows.UnprovedException e) {
      return Optional.empty();
    }
  }

  private static List<String> checked(Source source, Rules rules, Session session, Scratch scratch)
      throws IOException {
    try {
      Jobs.Check job = new Jobs.Check(Survey.whole(source), List.of(), 0, rules, Expressions.NONE);
      CheckedFile checked = CheckedFile.of(job, new Bench(scratch, 0));
      if (!checked.firstRejects().isEmpty()) {
        return List.of(checked.firstRejects().toString());
      }
      return checked.rows().rows() == 0
          ? List.of()
          : texts(session, StagingFile.query(List.of(checked.rows()), rules.stored(), ""), rules);
    } catch (BrokenFileException e) {
      return List.of(e.getMessage());
    }
  }

  /** A variant's numbers may be spelled anew, so they are compared as JSON. */
  private static List<String> texts(Session session, String query, Rules rules) {
    List<String> columns = rules.stored().stream().map(each -> Sql.name(each.name())).toList();
    return session.query(
        "SELECT json(to_json(r)) FROM (SELECT %s FROM (%s)) AS r"
            .formatted(String.join(", ", columns), query),
        row -> row.getString(1));
  }
}
