package dev.lading.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli;
import dev.lading.resource.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text that means something in SQL, YAML, templates, HTML, paths or a terminal stays text. */
class AwkwardTextTest {
  private static final List<String> TEXTS =
      List.of(
          "it's \"quoted\" a",
          "b'); DROP TABLE audit.files; --",
          "{{ PLANTED }} c",
          "${PLANTED} d",
          "{{PLANTED}}",
          "{% if e %}{{ 6 * 7 }}{# #}",
          "</script><script>f()</script>",
          "../../g",
          "h\nkey: value\r\n- i",
          "\u001b[2Jj",
          "=k+1 %s $1 \\ *?[l] $(m) `n`",
          "&o: *p # !q");

  private static final String EXPANDED = "was-expanded";
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path top;
  private Folder root;

  @BeforeEach
  void createRoot() throws IOException {
    root = new Folder(Files.createDirectories(top.resolve("above/project")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{type: jdbc, options: {url: 'jdbc:duckdb:{{SL_ROOT}}/w.db'}}", "{type: iceberg}"})
  void headersAndCellsOutlastTheYamlAndTheWarehouse(String connection) throws IOException {
    root.write(
        "metadata/application.sl.yml",
        "application: {connectionRef: w, connections: {w: %s }}".formatted(connection));
    Map<String, String> record = new LinkedHashMap<>();
    TEXTS.forEach(text -> record.put(text, text));
    // In another order, or the row would be taken for a repeated header.
    List<String> cells = TEXTS.stream().sorted().toList();
    String csv = line(TEXTS) + numbers() + line(cells);
    for (int delivery = 1; delivery <= 2; delivery++) {
      root.write("datasets/incoming/d/flat_" + delivery + ".csv", csv);
      root.write(
          "datasets/incoming/d/keys_" + delivery + ".jsonl", JSON.writeValueAsString(record));
      JsonNode report = JSON.readTree(succeed("autoload", "--reportFormat=json"));

      // The second time, each header finds its column through the YAML.
      assertThat(report.findValues("schemaChanges"))
          .allMatch(delivery == 1 ? any -> true : JsonNode::isEmpty);
    }

    assertThat(rows("SELECT * EXCLUDE (_source_file) FROM d.keys")).containsExactly(TEXTS, TEXTS);
    assertThat(rows("SELECT * EXCLUDE (_source_file) FROM d.flat")).hasSize(4).contains(cells);
    succeed("validate");
    assertNothingEscaped();
  }

  @Test
  void headersOutlastAWorkbook() throws IOException {
    root.write("datasets/incoming/d/t_1.csv", line(TEXTS) + numbers());
    succeed("autoload");
    succeed("yml2xls", "--xls", "sheets");
    Files.delete(root.path().resolve("metadata/load/d/t.sl.yml"));
    Files.delete(root.path().resolve("metadata/load/d/_config.sl.yml"));
    succeed("xls2yml", "--files", "sheets");
    root.write("datasets/incoming/d/t_2.csv", line(TEXTS) + numbers());
    succeed("autoload");

    List<List<String>> rows = rows("SELECT * EXCLUDE (_source_file) FROM d.t");
    assertThat(rows).containsExactly(rows.get(0), rows.get(0));
    assertThat(rows.get(0)).hasSameSizeAs(TEXTS).doesNotContain("null");
    assertNothingEscaped();
  }

  @Test
  void namesOfFilesAndFoldersReachTheLedgerTheArchiveAndEachReport() throws IOException {
    List<String> names = TEXTS.stream().map(text -> "x" + text.replace('/', '|')).toList();
    for (String format : List.of("console", "json", "html")) {
      for (String name : names) {
        String file = name + "_" + format.length() + (format.equals("html") ? "1" : "") + ".csv";
        root.write("datasets/incoming/d/" + file, "id\n1\n");
        root.write(
            "datasets/incoming/" + name + "/t_" + file.substring(name.length() + 1), "id\n1\n");
      }
      assertHarmless(format, succeed("autoload", "--reportFormat", format));
    }

    assertThat(rows("SELECT path FROM audit.files WHERE domain = 'd' AND sequence = 1"))
        .containsExactlyInAnyOrderElementsOf(
            names.stream().map(name -> List.of(name + "_7.csv")).toList());
    assertThat(
            rows(
                "SELECT domain FROM audit.files WHERE domain <> 'd' GROUP BY ALL HAVING count(*) = 3"))
        .containsExactlyInAnyOrderElementsOf(names.stream().map(List::of).toList());
    assertThat(root.files())
        .filteredOn(file -> file.toString().contains("/archive/"))
        .hasSize(6 * names.size());
    succeed("validate");
    assertNothingEscaped();
  }

  @ParameterizedTest
  @ValueSource(strings = {"console", "json", "html"})
  void rejectedTextIsKeptWholeAndShownHarmlessly(String format) throws IOException {
    List<String> misfits =
        TEXTS.stream().map(text -> line(List.of("1", "2", text)).strip()).toList();
    root.write("datasets/incoming/d/t_1.csv", "id,<b>n</b>\n1,2\n");
    succeed("autoload");
    root.write(
        "datasets/incoming/d/t_2.csv",
        "id,<b>n</b>\n"
            + "1,2\n".repeat(50)
            + String.join("\n", misfits.subList(6, 10))
            + "\n"
            + String.join("\n", misfits)
            + "\n");

    assertHarmless(format, succeed("autoload", "--reportFormat", format));

    assertThat(rows("SELECT DISTINCT text FROM audit.rejected"))
        .containsExactlyInAnyOrderElementsOf(misfits.stream().map(List::of).toList());
    Path replay =
        root.files().stream()
            .filter(file -> file.toString().endsWith(".replay"))
            .findAny()
            .orElseThrow();
    assertThat(replay).content().contains(misfits);
    assertHarmless("console", succeed("query", "FROM audit.rejected"));
    assertNothingEscaped();
  }

  @Test
  void fieldsOfAResourceAreNeitherExpandedNorRun() throws IOException {
    String text = String.join(" ", TEXTS);
    String folder = text.replace('/', '|');
    String domain = "x" + TEXTS.get(1) + TEXTS.get(2);
    String incoming = folder.substring(0, 200);
    root.write(incoming + "/" + domain + "/t.csv", "id\n1\n");
    root.write(
        "metadata/load/" + domain + "/t.sl.yml",
        "table: {name: t, pattern: t.csv, attributes: [{name: id}, {name: note, default: '{{note}}'}]}");
    Map<String, Object> spec =
        Map.of(
            "root",
            ".",
            "incoming",
            incoming,
            "domains",
            List.of(domain, text),
            "tables",
            List.of("t", text),
            "options",
            Map.of("note", text));
    root.write(
        "load.yaml",
        JSON.writeValueAsString(
            Map.of("apiVersion", "lading.dev/v1alpha1", "kind", "AutoLoad", "spec", spec)));

    assertHarmless("console", succeed("run", "load.yaml", "--terminationMessage=summary.json"));

    assertThat(rows("SELECT note FROM \"" + domain + "\".t")).containsExactly(List.of(text));
    assertThat(
            RunSummary.fromMessage(Files.readString(root.path().resolve("summary.json")))
                .orElseThrow()
                .rowsLoaded())
        .isEqualTo(1);
    assertNothingEscaped();
  }

  private static void assertHarmless(String format, String output) throws IOException {
    assertThat(output).doesNotContain(EXPANDED, "\u001b", "\r");
    if (format.equals("html")) {
      assertThat(output).doesNotContain("<script", "</script", "<b>n").contains("script&gt;");
    } else if (format.equals("json")) {
      assertThat(output).hasLineCount(1);
      assertThat(JSON.readTree(output).get("status").asText()).isEqualTo("succeeded");
    } else {
      assertThat(output).doesNotContain("\nkey: value");
    }
  }

  private void assertNothingEscaped() throws IOException {
    for (Path file : new Folder(top).files()) {
      assertThat(file).startsWith(root.path());
      assertThat(file).content(ISO_8859_1).doesNotContain(EXPANDED);
    }
  }

  private String succeed(String... arguments) {
    Cli.Result result = new Cli(root.path(), Map.of("PLANTED", EXPANDED)).run(arguments);
    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(result.err()).doesNotContain(EXPANDED, "\u001b", "\nkey: value");
    return result.out();
  }

  private List<List<String>> rows(String sql) throws IOException {
    return JSON.readTree(succeed("query", "--format=json", sql))
        .valueStream()
        .map(row -> row.valueStream().map(JsonNode::asText).toList())
        .toList();
  }

  private static String numbers() {
    return line(IntStream.range(0, TEXTS.size()).mapToObj(Integer::toString).toList());
  }

  private static String line(List<String> cells) {
    return cells.stream()
        .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
        .collect(joining(",", "", "\n"));
  }
}
