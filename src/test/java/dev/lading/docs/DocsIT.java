package dev.lading.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.docs.Pages.Block;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs, in a shell and word for word, each block of commands that needs only Lading and a JDK. */
@Timeout(300)
class DocsIT {
  private static final String LOCAL = "(?!.*://)((\\./)?lading|mkdir -p|cp|export|javac) .*";

  /** What the pages take for granted: a project with a table and a task, and a few files. */
  private static final String GIVEN =
      """
      printf '#!/bin/sh\\nexec sh "$LADING/bin/lading" "$@"\\n' >lading
      chmod +x lading
      mkdir -p datasets/incoming/sales metadata/transform/analytics
      cp -p examples/quickstart/incoming/shop/orders_20240301.csv datasets/incoming/sales
      echo 'SELECT count(*) AS orders FROM sales.orders' >metadata/transform/analytics/daily_revenue.sql
      echo 'task: {table: daily_revenue}' >metadata/transform/analytics/daily_revenue.sl.yml
      lading autoload
      lading yml2xls --xls sheets
      lading yml2xls --xls . --job
      mv analytics.tasks.xlsx jobs.xlsx
      lading bootstrap --project-location my-project
      """;

  @TempDir static Path given;
  @TempDir Path home;

  @BeforeAll
  static void prepare() throws Exception {
    FileUtils.copyDirectory(
        new File("examples"),
        given.resolve("examples").toFile(),
        file -> !file.toPath().endsWith("quickstart/project"));
    run(given, GIVEN);
  }

  /** The build is what runs this test, so its own command is passed over. */
  static Stream<Block> commands() {
    return Pages.blocks("sh")
        .map(block -> new Block(block.page(), block.text().replaceAll("(?m)^mvn verify.*\n", "")))
        .filter(block -> !block.text().isEmpty())
        .filter(block -> block.text().lines().allMatch(line -> line.matches(LOCAL)));
  }

  @ParameterizedTest
  @MethodSource
  void commands(Block block) throws Exception {
    FileUtils.copyDirectory(given.toFile(), home.toFile());

    run(
        home,
        "chmod +x lading; command -v jq >/dev/null || jq() { cat; }\n"
            + block.text().replace("/tmp/", "$HOME/"));
  }

  private static void run(Path home, String script) throws Exception {
    Path java = Path.of(System.getProperty("java.home"));
    ProcessBuilder shell = new ProcessBuilder("bash", "-eo", "pipefail", "-c", script);
    shell.environment().clear();
    shell.environment().put("HOME", home.toString());
    shell.environment().put("SL_ROOT", home.toString());
    shell.environment().put("PATH", home + ":" + java.resolve("bin") + ":" + System.getenv("PATH"));
    shell.environment().put("LADING", Path.of("target/lading").toAbsolutePath().toString());
    shell.environment().put("LADING_CACHE", Path.of("target/cache").toAbsolutePath().toString());
    Process process = shell.directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", script, output).isZero();
  }
}
