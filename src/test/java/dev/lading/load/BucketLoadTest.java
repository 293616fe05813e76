package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lading.project.ProjectRequest;
import dev.lading.report.FileReport;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.storage.AzureStandIn;
import dev.lading.storage.BucketServer.Kind;
import dev.lading.storage.Content;
import dev.lading.storage.GcsStandIn;
import dev.lading.storage.Locations;
import dev.lading.storage.S3Server;
import dev.lading.storage.routing.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs whose project or files are in buckets. */
class BucketLoadTest {
  @AutoClose private static final S3Server S3 = new S3Server();

  @TempDir Path folder;
  private final String bucket = S3.createBucket();
  private final Map<String, String> environment = new HashMap<>(S3.environment());
  private String root;
  private Site site;

  @BeforeEach
  void openSite() {
    S3.reset();
    site = new Site(folder);
    root = folder.toString();
    environment.put("SL_INCOMING", bucket + "/in");
  }

  private Report run() {
    return Run.once(request(), Progress.SILENT);
  }

  private LoadRequest request() {
    ProjectRequest project =
        new ProjectRequest(root, environment, Map.of(), List.of(), ProjectRequest.Overrides.NONE);
    return new LoadRequest(project, List.of(), List.of(), false, false, false, null, null);
  }

  private Report load() {
    Report report = run();
    assertThat(report.exitStatus()).as("%s", report).isZero();
    return report;
  }

  private void deliver(String name, String content) {
    S3.write(bucket + "/in/d/" + name, content);
  }

  @Test
  void stagingInABucketKeepsTheOrderOfSnapshots() {
    environment.remove("SL_INCOMING");
    environment.put("SL_AREA_STAGE", bucket + "/stage");
    site.write(
        "metadata/load/d/t.sl.yml",
        """
        version: 1
        table:
          name: t
          pattern: t_.*
          metadata: {writeStrategy: {type: OVERWRITE}}
          attributes: [{name: id}, {name: v}]
        """);
    site.deliver("t_b.csv", "id;v\n1;old\n").deliver("t_a.csv", "id;v\n1;new\n");

    Staging.run(request(), warning -> {});
    load();
    assertThat(site.table("t")).containsExactly("1|new");
  }

  private void keepFiles() {
    site.write(
        "metadata/load/d/_config.sl.yml",
        "version: 1\nload: {name: d, metadata: {afterLoad: keep, options: {recursive: true}}}");
  }

  private void moveRootToBucket() {
    root = bucket + "/project";
    S3.write(
        root + "/metadata/application.sl.yml",
        """
        version: 1
        application:
          connectionRef: local
          connections:
            local: {type: jdbc, options: {url: "jdbc:duckdb:%s/datasets/duckdb.db"}}
        """
            .formatted(folder));
  }

  private List<String> names(String location) {
    return new Stores(environment)
        .list(location, true).stream().map(file -> Locations.below(location, file.path())).toList();
  }

  /** Runs an action once, before the first such request that follows. */
  private static void before(Kind wanted, String ending, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    S3.before(
        (kind, key) -> {
          if (kind == wanted && key.endsWith(ending) && !done.getAndSet(true)) {
            action.run();
          }
          return 0;
        });
  }

  @Test
  void aProjectLivesInABucket() {
    moveRootToBucket();
    deliver("t_1.csv", "id\n1\n");
    load();
    deliver("t_2.csv", "id,city\n2,Oslo\n3,Rome,too many\n");
    load();

    assertThat(site.table("t")).containsExactly("1|-", "2|Oslo");
    assertThat(S3.read(root + "/metadata/load/d/t.sl.yml")).contains("city");
    assertThat(names(bucket + "/in")).isEmpty();
    assertThat(names(root + "/datasets/archive")).containsExactly("d/t_1.csv", "d/t_2.csv");
    assertThat(names(root + "/datasets/replay")).singleElement().asString().endsWith(".replay");
  }

  @Test
  void aDuckDbFileCannotBeInABucket() {
    root = bucket + "/project";
    deliver("t.csv", "id\n1\n");

    Report report = run();

    assertThat(report.exitStatus()).isEqualTo(2);
    assertThat(report.problems().toString()).contains("would be in a bucket, where it cannot be");
    assertThat(names(bucket)).containsExactly("in/d/t.csv");
  }

  @Test
  void filesMoveFromOneCloudToAnother() {
    try (GcsStandIn google = new GcsStandIn();
        AzureStandIn azure = new AzureStandIn()) {
      String incoming = google.createBucket();
      String archive = azure.createBucket();
      environment.putAll(google.environment());
      environment.putAll(azure.environment());
      environment.putAll(Map.of("SL_INCOMING", incoming, "SL_AREA_ARCHIVE", archive));
      google.write(incoming + "/d/t.csv", "id\n1\n");

      load();

      assertThat(site.table("t")).containsExactly("1");
      assertThat(google.count(Kind.READ)).isOne();
      assertThat(names(incoming)).isEmpty();
      assertThat(azure.read(archive + "/d/t.csv")).isEqualTo("id\n1\n");
    }
  }

  @Test
  void keepsFilesInAReadOnlyBucketAndFindsALateOne() {
    keepFiles();
    IntStream.range(10, 40).forEach(day -> deliver("2024/t_" + day + ".csv", "id\n" + day + "\n"));
    S3.reset();
    S3.before((kind, key) -> kind == Kind.LIST || kind == Kind.READ ? 0 : 403);
    load();
    assertThat(S3.count(Kind.READ)).isEqualTo(30);
    S3.reset();
    deliver("1999/t_1.csv", "id\n1\n");
    S3.reset();

    assertThat(load().tables().get(0).rowsLoaded()).isOne();
    assertThat(S3.count(Kind.READ)).isOne();
    assertThat(site.rows("SELECT count(*), count(DISTINCT id) FROM d.t")).containsExactly("31|31");
    S3.reset();
    load();
    assertThat(S3.count(Kind.READ) + S3.count(Kind.FIND)).isZero();
  }

  @Test
  void aKeptZipIsDownloadedAgainOnlyWhenItChanges() {
    keepFiles();
    deliverZip("a.csv", "b.csv");
    load();

    S3.reset();
    load();
    assertThat(S3.count(Kind.READ)).isZero();

    deliverZip("a.csv", "b.csv", "c.csv");
    run();
    assertThat(site.table("c")).containsExactly("1");

    site.write("datasets/bundles/d.json", "damaged");
    assertThat(run().tables()).hasSize(3).allMatch(table -> table.rowsLoaded() == 0);
  }

  private void deliverZip(String... entries) {
    String url = bucket + "/in/d/all.zip";
    Content zipped =
        output -> {
          try (ZipOutputStream zip = new ZipOutputStream(output)) {
            for (String entry : entries) {
              zip.putNextEntry(new ZipEntry(entry));
              zip.write("id\n1\n".getBytes(UTF_8));
            }
          }
        };
    S3.storage().put(url, zipped, S3.storage().find(url).orElse(null));
  }

  @Test
  void aBucketThatCannotBeEmptiedSaysWhatToSet() {
    deliver("t.csv", "id\n1\n");
    S3.fail(Kind.DELETE, 403, Integer.MAX_VALUE);

    assertThat(run().problems().toString()).contains("afterLoad: keep");
    run();

    assertThat(site.table("t")).containsExactly("1");
    assertThat(site.files("datasets/archive")).isEmpty();
  }

  @Test
  void outlastsBusyAnswersAndBrokenDownloads() {
    deliver("t.csv", "id\n" + "1234567\n".repeat(50_000));
    for (Kind kind : Kind.values()) {
      S3.fail(kind, 503, 2);
    }
    S3.cutShort(2);

    load();

    assertThat(site.rows("SELECT count(*), min(id) FROM d.t")).containsExactly("50000|1234567");
  }

  @Test
  void anObjectReplacedBeforeItsDownloadWaits() {
    replacedBefore(Kind.READ);
  }

  @Test
  void anObjectReplacedBeforeTheCommitWaits() {
    replacedBefore(Kind.FIND);
  }

  private void replacedBefore(Kind request) {
    deliver("t_1.csv", "id\n1\n");
    deliver("t_2.csv", "id\n2\n");
    before(request, "t_2.csv", () -> deliver("t_2.csv", "id\n3\n"));

    assertThat(load().tables().get(0).files())
        .extracting(FileReport::outcome)
        .containsExactly(Outcome.LOADED, Outcome.WAITING);
    load();

    assertThat(site.table("t")).containsExactly("1", "3");
  }

  @Test
  void anObjectReplacedAfterTheCommitIsNotDeleted() {
    moveRootToBucket();
    deliver("t.csv", "id\n1\n");
    before(Kind.COPY, "t.csv", () -> deliver("t.csv", "id\n1\n2\n"));

    load();
    load();

    assertThat(site.table("t")).containsExactly("1", "2");
  }

  @Test
  void aRivalsEditOfTheYamlIsNotLost() {
    moveRootToBucket();
    String yaml = root + "/metadata/load/d/t.sl.yml";
    deliver("t_1.csv", "id\n1\n");
    load();
    deliver("t_2.csv", "id,city\n2,Oslo\n");
    before(Kind.READ, "t_2.csv", () -> S3.write(yaml, S3.read(yaml) + "# the rival's\n"));

    assertThat(run().problems().toString()).contains("changed while its table was loading");
    load();

    assertThat(S3.read(yaml)).contains("# the rival's", "city");
    assertThat(site.table("t")).containsExactly("1|-", "2|Oslo");
  }

  @Test
  void aRivalsPendingReplayFileIsLeftAlone() {
    moveRootToBucket();
    deliver("t.csv", "id\n1\n");
    S3.write(root + "/datasets/replay/d/.t.0123456789.0.pending", "id\nx\n");

    load();

    assertThat(names(root + "/datasets/replay")).hasSize(1);
  }

  @Test
  void batchesFitTheScratchSpaceAndTheNextDownloadsMeanwhile() {
    keepFiles();
    environment.put("LADING_SCRATCH_BYTES", "5000");
    IntStream.range(0, 3)
        .forEach(each -> deliver("t_" + each + ".csv", "id\n" + "1\n".repeat(500)));
    AtomicBoolean overlapped = new AtomicBoolean();
    S3.reset();
    // The first batch stands just before its commit until the second's download has begun.
    before(
        Kind.FIND,
        "t_0.csv",
        () -> {
          await().atMost(Duration.ofMinutes(1)).until(() -> S3.count(Kind.READ) >= 2);
          overlapped.set(S3.count(Kind.READ) == 2);
        });

    load();

    assertThat(overlapped).isTrue();
    assertThat(S3.count(Kind.READ)).isEqualTo(3);
    assertThat(site.rows("SELECT count(*) FROM d.t")).containsExactly("1500");
  }

  @Test
  void anObjectBeyondTheScratchSpaceIsNotDownloaded() {
    environment.put("LADING_SCRATCH_BYTES", "100");
    deliver("t.csv", "id\n" + "1\n".repeat(500));
    S3.reset();

    assertThat(run().problems().toString()).contains("t.csv", "larger scratch folder");
    assertThat(S3.count(Kind.READ)).isZero();
  }
}
