package dev.lading.load;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Awkward files under the other loaders, from the folder that {@code -Dcases} names. A case has the
 * deliveries {@code run1}, {@code run2} and so on for the domain {@code d}, and an {@code
 * expect.json} with queries and their rows, the words of a refusal, or both if either is right.
 */
@EnabledIfSystemProperty(named = "cases", matches = ".+")
class CasesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int REFUSED = 3;

  @TempDir Path root;
  private long clock;

  static Stream<Path> cases() throws IOException {
    return below(Path.of(System.getProperty("cases")), "expect.json").stream().map(Path::getParent);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void sparkIsRight(Path folder) throws Exception {
    JsonNode expected = JSON.readTree(folder.resolve("expect.json").toFile());
    Cli.Result result = load(folder, "spark");

    if (result.exitStatus() == REFUSED && expected.has("refused")) {
      for (JsonNode word : expected.at("/refused/mentions")) {
        assertThat(result.out()).containsIgnoringCase(word.asText());
      }
      assertRefusedWhole(result);
    } else {
      assertRows(expected, result);
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void nativeIsRightOrRefuses(Path folder) throws Exception {
    Cli.Result result = load(folder, "native");

    if (result.exitStatus() == REFUSED) {
      System.out.println("The native loader refuses " + folder.getFileName());
      assertRefusedWhole(result);
    } else {
      assertRows(JSON.readTree(folder.resolve("expect.json").toFile()), result);
    }
  }

  /** Gives the first run that failed, or the last. */
  private Cli.Result load(Path folder, String loader) throws IOException {
    Cli.Result result = null;
    for (int run = 1; Files.exists(folder.resolve("run" + run)); run++) {
      Path delivery = folder.resolve("run" + run);
      for (Path file : below(delivery, "")) {
        Path copy = root.resolve("datasets/incoming").resolve(delivery.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy, REPLACE_EXISTING);
        Files.setLastModifiedTime(copy, FileTime.fromMillis(clock += 1000));
      }
      result = Cli.in(root).run("autoload", "--loader", loader, "--reportFormat", "json");
      assertThat(JSON.readTree(result.out()).findValuesAsText("loader")).allMatch(loader::equals);
      if (result.exitStatus() != 0) {
        break;
      }
    }
    return result;
  }

  private void assertRows(JsonNode expected, Cli.Result result) throws SQLException {
    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(expected.path("checks")).isNotEmpty();
    for (JsonNode check : expected.get("checks")) {
      JsonNode found = JSON.valueToTree(rows(check.get("sql").asText()));
      assertThat(found).as(check.get("sql").asText()).isEqualTo(check.get("rows"));
    }
  }

  /** The tables hold only what the audit table says was loaded, which is none of those files. */
  private void assertRefusedWhole(Cli.Result result) throws IOException, SQLException {
    List<JsonNode> refused =
        JSON.readTree(result.out()).findParents("outcome").stream()
            .filter(file -> file.get("outcome").asText().equals("refused"))
            .toList();
    assertThat(refused).isNotEmpty();
    for (JsonNode file : refused) {
      assertThat(root.resolve("datasets/incoming/d").resolve(file.get("name").asText())).exists();
      assertThat(rows("SELECT path FROM audit.files"))
          .doesNotContain(List.of(file.get("name").asText()));
    }
    assertThat(
            rows(
                "SELECT coalesce(sum(estimated_size), 0) FROM duckdb_tables() WHERE schema_name = 'd'"))
        .isEqualTo(rows("SELECT coalesce(sum(countAccepted), 0) FROM audit.audit WHERE success"));
  }

  /** As DuckDB spells them, which is how the cases do. */
  private List<List<String>> rows(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + root.resolve("datasets/duckdb.db"));
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
      List<List<String>> rows = new ArrayList<>();
      for (ResultSet result =
              statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")");
          result.next(); ) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private static List<Path> below(Path folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }
}
