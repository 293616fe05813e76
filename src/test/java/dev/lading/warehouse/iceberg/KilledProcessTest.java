package dev.lading.warehouse.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.storage.BucketServer.Kind;
import dev.lading.storage.S3Server;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run in a process of its own gets SIGKILL as one of its writes reaches the bucket. */
class KilledProcessTest {
  private static final int KILLED = 128 + 9;

  @AutoClose private final S3Server s3 = new S3Server();
  @TempDir Path root;
  @TempDir Path temporary;

  @ParameterizedTest(name = "{0} the commit")
  @CsvSource({"before, v3.metadata.json, 1", "after, version-hint.text, 2"})
  void nextRunLeavesEachRowOnceAndNothingStaged(String side, String fatal, int rowsAfterKill)
      throws Exception {
    String lake = s3.createBucket();
    Rig rig =
        new Rig(root, "shop", Map.of("type", "iceberg", "options", Map.of("warehouse", lake)));
    rig.land("t_1.csv", "id", "1");
    succeed("autoload");
    rig.land("t_2.csv", "id", "2");
    CompletableFuture<Process> victim = new CompletableFuture<>();
    s3.before(
        (kind, key) -> {
          if (kind != Kind.WRITE || !key.equals("shop/t/metadata/" + fatal)) {
            return 0;
          }
          victim.join().destroyForcibly().onExit().join();
          return 503;
        });

    Process run = start();
    victim.complete(run);
    try {
      assertThat(run.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      run.destroyForcibly();
    }
    s3.reset();

    assertThat(run.exitValue()).as(Files.readString(temporary.resolve("log"))).isEqualTo(KILLED);
    assertThat(rows("SELECT id FROM shop.t")).hasSize(rowsAfterKill);
    succeed("autoload");
    assertThat(rows("SELECT id FROM shop.t ORDER BY id")).containsExactly("1", "2");
    assertThat(rows("SELECT path FROM shop_audit.files ORDER BY path"))
        .containsExactly("t_1.csv", "t_2.csv");
    assertThat(s3.storage().list(lake + "/shop/t/data", true)).hasSize(2);
    assertThat(s3.storage().list(lake, true))
        .extracting(StoredFile::path)
        .noneMatch(path -> path.contains("_pending"));
    assertThat(rig.in("archive", "t_2.csv")).exists();
  }

  private Process start() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + temporary,
            "dev.lading.cli.Lading",
            "autoload",
            "--root",
            root.toString());
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder.environment().putAll(s3.environment());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(temporary.resolve("log").toFile())
        .start();
  }

  private List<String> rows(String query) {
    return succeed("query", "--format", "csv", query).lines().skip(1).toList();
  }

  private String succeed(String... arguments) {
    Cli.Result result = new Cli(root, s3.environment()).run(arguments);
    assertThat(result.exitStatus()).as("%s", result).isZero();
    return result.out();
  }
}
