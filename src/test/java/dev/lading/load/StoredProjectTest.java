package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.storage.Content;
import dev.lading.storage.S3Server;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Projects as earlier releases wrote them, which must go on working. Never make one again: mend the
 * product. A release adds its own with {@code -Dstore=VERSION}. Iceberg's files name each other by
 * absolute location, so the lake's folder is put in a bucket, whose URL is the same everywhere.
 */
class StoredProjectTest {
  private static final Path STORED = Path.of("src/test/stored");
  private static final List<String> DOMAINS = List.of("shop", "lake");
  private static final String FIRST =
      "Order No,zip,total,day\n1,02134,5,31/01/2024\n2,10001,7,01/02/2024\n";
  private static final String SECOND =
      "Order No,zip,total,day,note\n3,00501,2.5,02/02/2024,new\n4,too,many,cells,in,here\n";
  private static final String EVENTS =
      "{\"id\":1,\"user\":{\"name\":\"Ada\",\"tags\":[\"a\",\"b\"]},\"at\":\"2024-03-01T06:00:00+01:00\"}\n";

  private final S3Server server = new S3Server();
  private final String lake = server.createBucket("stored");

  @TempDir Path root;
  private long clock;

  static Stream<Path> releases() {
    return Stream.of(STORED.toFile().listFiles())
        .map(release -> release.toPath().resolve("project.zip"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void opensWhole(Path zip) throws IOException {
    unpack(zip);
    run("validate");

    for (String domain : DOMAINS) {
      assertThat(rows(domain, "SELECT id, \"user\".tags[2], epoch(\"at\")::BIGINT FROM @.events"))
          .containsExactly("1,b,1709269200");
      assertThat(rows(domain, "SELECT path, line, text FROM audit.rejected"))
          .containsExactly("orders_2.csv,3,\"4,too,many,cells,in,here\"");
      assertThat(rows(domain, "SELECT sum(countAccepted), sum(countRejected) FROM audit.audit"))
          .containsExactly("4,1");
      String yaml = Files.readString(root.resolve("metadata/load/" + domain + "/orders.sl.yml"));

      // The ledger knows one file, and the start of another. The day's order is in the YAML.
      deliver(domain, "orders_2.csv", SECOND);
      deliver(domain, "orders_1.csv", FIRST + "5,00000,9,03/02/2024\n");
      for (Path replay : files(root.resolve("datasets/replay/" + domain))) {
        String mended =
            Files.readString(replay)
                .replace("too,many,cells,in,here", "04004,1.5,04/02/2024,mended");
        deliver(domain, replay.getFileName().toString(), mended);
      }
      run("autoload", "--domains", domain);

      String total = domain.equals("lake") ? "total_decimal" : "total";
      assertThat(
              rows(
                  domain,
                  "SELECT order_no, zip, %s::DECIMAL(9,1), day, note FROM @.orders ORDER BY 1"
                      .formatted(total)))
          .containsExactly(
              "1,02134,5.0,2024-01-31,",
              "2,10001,7.0,2024-02-01,",
              "3,00501,2.5,2024-02-02,new",
              "4,04004,1.5,2024-02-04,mended",
              "5,00000,9.0,2024-02-03,");
      assertThat(root.resolve("metadata/load/" + domain + "/orders.sl.yml")).hasContent(yaml);
    }
    run("reload", "shop.events");
    assertThat(files(root.resolve("datasets/incoming"))).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(named = "store", matches = ".+")
  void store() throws IOException {
    write(
        "metadata/application.sl.yml",
        """
        version: 1
        application:
          connectionRef: "{{TARGET}}"
          connections:
            shop: {type: jdbc, options: {url: "jdbc:duckdb:{{SL_ROOT}}/datasets/duckdb.db"}}
            lake: {type: iceberg, options: {warehouse: "%s"}}
        """
            .formatted(lake));
    write("metadata/env.sl.yml", "env: {TARGET: shop}\n");
    write("metadata/load/lake/_config.sl.yml", "load: {metadata: {sink: {connectionRef: lake}}}\n");
    for (String domain : DOMAINS) {
      deliver(domain, "orders_1.csv", FIRST);
      deliver(domain, "events_1.jsonl", EVENTS);
      run("autoload");
      deliver(domain, "orders_2.csv", SECOND);
      run("autoload");
    }
    Path release = Files.createDirectories(STORED.resolve(System.getProperty("store")));
    assertThat(release.resolve("project.zip")).doesNotExist();
    try (FileSystem zip =
        FileSystems.newFileSystem(release.resolve("project.zip"), Map.of("create", "true"))) {
      for (Path file : files(root)) {
        put(zip.getPath("project", root.relativize(file).toString()), Files.readAllBytes(file));
      }
      for (StoredFile object : server.storage().list(lake, true)) {
        put(
            zip.getPath("lake", object.path().substring(lake.length())),
            server.storage().read(object));
      }
    }
  }

  private void unpack(Path file) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      for (Path entry : files(zip.getPath("/project"))) {
        put(
            root.resolve(entry.toString().substring("/project/".length())),
            Files.readAllBytes(entry));
      }
      for (Path entry : files(zip.getPath("/lake"))) {
        Content content = output -> Files.copy(entry, output);
        server.storage().put(lake + entry.toString().substring("/lake".length()), content, null);
      }
    }
  }

  /** In the SQL, {@code @} stands for the domain, which is also its connection's name. */
  private List<String> rows(String domain, String sql) {
    return run("query", "--options=TARGET=" + domain, "--format=csv", sql.replace("@", domain))
        .lines()
        .skip(1)
        .toList();
  }

  private String run(String... arguments) {
    Cli.Result result = new Cli(root, server.environment()).run(arguments);
    assertThat(result.exitStatus()).as("%s", result).isZero();
    return result.out();
  }

  private void deliver(String domain, String name, String text) throws IOException {
    Files.setLastModifiedTime(
        write("datasets/incoming/" + domain + "/" + name, text),
        FileTime.fromMillis(clock += 1000));
  }

  private Path write(String path, String text) throws IOException {
    return put(root.resolve(path), text.getBytes(UTF_8));
  }

  private static Path put(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
