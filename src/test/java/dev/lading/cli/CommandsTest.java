package dev.lading.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each flag reaches the run that it is meant for. */
class CommandsTest {
  @TempDir Path root;
  private Cli cli;
  private Path orders;

  @BeforeEach
  void deliverOrders() throws IOException {
    cli = Cli.in(root);
    orders = deliver("sales/orders_1.csv", "id,city\n1,Zürich\n2,Oslo\n".getBytes(UTF_8));
  }

  @Test
  void loadsAndQueries() {
    Result load = cli.run("autoload");

    assertThat(load.out()).contains("Loaded 2 rows from 1 file into 1 table.");
    assertThat(load.err()).isEmpty();
    assertThat(cli.run("query", "SELECT id, city FROM sales.orders ORDER BY id").out())
        .isEqualTo(
            """
            id  city
            ──  ──────
            1   Zürich
            2   Oslo
            (2 rows)
            """);
  }

  @Test
  void queryTellsNullFromEmptyText() {
    cli.run("autoload");
    String sql = "SELECT NULL AS a, '' AS b, 'x,\"y\"' || chr(10) AS \"c,\"";

    assertThat(cli.run("query", "--format", "csv", sql).out())
        .isEqualTo("a,b,\"c,\"\n,\"\",\"x,\"\"y\"\"\n\"\n");
    assertThat(cli.run("query", "--format", "json", sql).out())
        .isEqualTo("[\n{\"a\":null,\"b\":\"\",\"c,\":\"x,\\\"y\\\"\\n\"}\n]\n");
    assertThat(cli.run("query", "--format", "json", sql + " WHERE false").out()).isEqualTo("[]\n");

    assertThat(cli.run("query", "FROM range(2500)").out()).hasLineCount(2_503);
  }

  @Test
  void queryKeepsValuesApartWhateverTheirBytes() {
    cli.run("autoload");

    assertThat(
            cli.run(
                    "query",
                    "--format",
                    "csv",
                    "SELECT 'é😀' COLLATE nocase AS a, NULL AS b, chr(0) COLLATE noaccent AS c, 7 AS d")
                .out())
        .isEqualTo("a,b,c,d\né😀,,\0,7\n");
  }

  @Test
  void queryThatFailsAfterManyRowsSaysWhy() {
    cli.run("autoload");

    Result result =
        cli.run("query", "SELECT if(range < 900000, range, error('too late')) FROM range(1000000)");

    assertThat(result.exitStatus()).isNotZero();
    assertThat(result.err()).contains("too late");
    assertThat(result.out()).doesNotContain("rows)");
  }

  /** DuckDB renames such a column by itself, and other warehouses need not. */
  @Test
  void jsonGivesARepeatedColumnAKeyOfItsOwn() {
    StringWriter out = new StringWriter();
    ResultPrinter printer = ResultPrinter.of(ResultPrinter.Format.JSON, new PrintWriter(out));

    printer.columns(List.of("id", "id"));
    printer.row(List.of("1", "2"));

    assertThat(out.toString()).contains("{\"id\":\"1\",\"id_1\":\"2\"}");
  }

  @Test
  void rootIsTheFlagThenTheVariable(@TempDir Path elsewhere) {
    Cli withVariable = new Cli(elsewhere, Map.of("SL_ROOT", root.toString()));
    Cli withWrongVariable = new Cli(root.getParent(), Map.of("SL_ROOT", elsewhere.toString()));

    assertThat(withVariable.run("autoload", "--dry-run").out()).contains("orders_1.csv");
    assertThat(withWrongVariable.run("autoload", "--root", root.getFileName().toString()).out())
        .contains("Loaded 2 rows");
  }

  @Test
  void dryRunWritesNothing() {
    assertThat(cli.run("autoload", "--dry-run").out()).containsPattern("id +long");
    assertThat(orders).exists();
    assertThat(root.resolve("metadata")).doesNotExist();
    assertThat(root.resolve("datasets/duckdb.db")).doesNotExist();
  }

  @Test
  void selectsDomainsAndTables() throws IOException {
    deliver("sales/items.csv", Files.readAllBytes(orders));
    deliver("web/orders.csv", Files.readAllBytes(orders));

    JsonNode report = load("--domains", "sales", "--tables", "orders", "--loader", "native");

    assertThat(report.findValuesAsText("name")).contains("orders_1.csv");
    assertThat(report.findValuesAsText("loader")).containsExactly("native");
  }

  @Test
  void optionsAreVariables() throws IOException {
    Files.writeString(
        Files.createDirectories(root.resolve("metadata")).resolve("env.sl.yml"),
        "env:\n  incoming_path: \"{{SL_ROOT}}/{{landing}}\"\n");
    Files.move(root.resolve("datasets/incoming"), root.resolve("in,box"));

    assertThat(load("--options", "landing=in,box,other=1").at("/rowsLoaded").asInt()).isEqualTo(2);
  }

  @Test
  void refusalReachesTheLogAndAnEncodingMendsIt() throws IOException {
    deliver("sales/cities.csv", "id,city\n1,Zürich\n".getBytes("windows-1252"));

    Result refused = cli.run("autoload", "--reportFormat", "html");

    assertThat(refused.exitStatus()).isEqualTo(3);
    assertThat(refused.out()).startsWith("<!DOCTYPE html>");
    assertThat(refused.err()).contains("Refused: sales.cities", "cities.csv");
    assertThat(load("--encoding", "windows-1252").at("/rowsLoaded").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-03-01T06:00:00.000Z", "2024-03-01T06:00:00.000+0000"})
  void scheduledDateIsReported(String date) throws IOException {
    assertThat(load("--scheduledDate", date).at("/scheduledDate").asText()).isEqualTo(date);
  }

  @Test
  void inferSchemaWritesYamlAndLoadsNothing() {
    Result result =
        cli.run(
            "infer-schema",
            "--input=datasets/incoming/sales/orders_1.csv",
            "--domain=shop",
            "--table=sold",
            "--write=overwrite",
            "--outputDir=out");

    assertThat(result.exitStatus()).isZero();
    assertThat(result.out()).containsPattern("id +long").contains("Wrote the YAML of 1 table");
    assertThat(root.resolve("out/shop/sold.sl.yml")).content().contains("OVERWRITE", "city");
    assertThat(orders).exists();
  }

  @ParameterizedTest
  @CsvSource({"out, false", "metadata/load, true"})
  void inferringAgainKeepsWhatAPersonWrote(String folder, boolean isProjects) throws IOException {
    String[] infer = {"infer-schema", "--input=" + orders, "--outputDir=" + folder, "--clean"};
    cli.run(infer);
    Path yaml = root.resolve(folder + "/sales/orders.sl.yml");
    String edited =
        Files.readString(yaml).replaceFirst("( +)type: .?string.?", "$0\n$1privacy: MD5");
    Files.writeString(yaml, edited);

    assertThat(cli.run(infer).exitStatus()).isZero();

    assertThat(Path.of(yaml + ".1.bak")).hasContent(edited).content().contains("MD5");
    assertThat(Files.readString(yaml).contains("MD5")).isEqualTo(isProjects);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "autolod                                          | Did you mean: lading autoload",
        "autoload --accesToken hunter2                    | Unknown option '--accesToken'",
        "autoload --accesToken=hunter2                    | Unknown option '--accesToken'",
        "autoload --reportFormat xml                      | --reportFormat",
        "autoload --scheduledDate 2024-03-01              | yyyy-MM-dd",
        "autoload --scheduledDate 2024-02-30T06:00:00.000Z | yyyy-MM-dd",
        "autoload --watch --dry-run                       | Leave out --watch",
        "infer-schema                                     | --input",
        "query                                            | SQL"
      })
  void wrongUsageLoadsNothing(String commandLine, String advice) {
    Result result = cli.run(commandLine.split(" "));

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(advice).doesNotContain("hunter2", "\tat ");
    assertThat(orders).exists();
  }

  @Test
  void helpAndCompletionKnowEveryCommand() {
    assertThat(cli.run("--help").out()).contains("autoload", "infer-schema", "query");
    assertThat(cli.run("autoload", "--help").out()).contains("--scheduledDate", "--root");
    assertThat(cli.run("completion").out()).contains("infer-schema", "--dry-run", "html");
  }

  private JsonNode load(String... flags) throws IOException {
    String[] arguments = ("autoload --reportFormat json " + String.join(" ", flags)).split(" ");
    Result result = cli.run(arguments);
    assertThat(result.exitStatus()).as(result.err()).isZero();
    return new ObjectMapper().readTree(result.out());
  }

  private Path deliver(String name, byte[] content) throws IOException {
    Path file = root.resolve("datasets/incoming").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(Files.write(file, content), FileTime.fromMillis(0));
  }
}
