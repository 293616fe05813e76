package dev.lading.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.engine.TableFixture;
import dev.lading.storage.AzureStandIn;
import dev.lading.storage.BucketServer;
import dev.lading.storage.BucketServer.Kind;
import dev.lading.storage.Content;
import dev.lading.storage.GcsStandIn;
import dev.lading.storage.S3Server;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tasks that have none of the driver's files but through the staging. */
class StagingTest {
  @TempDir Path root;

  static Stream<BucketServer> stores() {
    return Stream.of(new S3Server(), new GcsStandIn(), new AzureStandIn());
  }

  @ParameterizedTest
  @MethodSource("stores")
  void filesTravelThroughABucketUnreadableAndLeaveNothing(BucketServer server) {
    String bucket = server.createBucket();
    TableFixture project =
        new TableFixture(root).table("loader: spark", "name: id, type: long", "name: note");
    server.write(bucket + "/in/shop/items_1.csv", "id,note\n1,plain\nbad,rejected\n");
    Content packed =
        output -> {
          try (OutputStream gzip = new GZIPOutputStream(output)) {
            gzip.write("id,note\n2,packed\n".getBytes(UTF_8));
          }
        };
    server.storage().put(bucket + "/in/shop/items_2.csv.gz", packed, null);
    List<String> staged = new CopyOnWriteArrayList<>();
    server.before(
        (kind, key) -> {
          if (kind == Kind.DELETE && key.startsWith("staging/")) {
            staged.add(server.read(bucket + "/" + key));
          }
          return 0;
        });
    Map<String, String> environment = new HashMap<>(server.environment());
    environment.put("SL_INCOMING", bucket + "/in");
    environment.put("LADING_STAGING", bucket + "/staging");

    Cli.Result result = new Cli(root, environment).run("autoload");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(project.rows()).containsExactly("1|plain", "2|packed");
    assertThat(project.query("SELECT text FROM audit.rejected")).containsExactly("bad,rejected");
    assertThat(staged).isNotEmpty().noneMatch(text -> text.matches("(?s).*(note|packed|plain).*"));
    assertThat(server.storage().list(bucket, true)).extracting(StoredFile::path).isEmpty();
  }

  @Test
  void whatAKilledRunLeftGoesAfterADayAndOthersFilesStay() throws IOException {
    Path staging = Files.createDirectory(root.resolve("staging"));
    Files.createFile(staging.resolve("lading-staged-of-a-rival"));
    for (String name : List.of("lading-staged-of-a-killed-run", "notes")) {
      Files.setLastModifiedTime(Files.createFile(staging.resolve(name)), FileTime.fromMillis(0));
    }
    TableFixture project = new TableFixture(root).table("loader: spark", "name: id, type: long");
    project.deliver("items.csv", "id\n1\n");

    Cli.Result result = new Cli(root, Map.of("LADING_STAGING", staging.toString())).run("autoload");

    assertThat(project.rows()).as("%s", result).containsExactly("1");
    assertThat(staging.toFile().list()).containsOnly("lading-staged-of-a-rival", "notes");
  }
}
