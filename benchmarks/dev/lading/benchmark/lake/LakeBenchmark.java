package dev.lading.benchmark.lake;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.benchmark.Usage;
import dev.lading.storage.Content;
import dev.lading.storage.S3Server;
import dev.lading.storage.Storage;
import dev.lading.storage.routing.Stores;
import dev.lading.warehouse.iceberg.GlueServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * Times JSON from S3 into an Iceberg table in Glue, against plain Spark doing the same. Takes the
 * folder of the files, the number of pairs, Lading's launcher, Spark's class path, and how many
 * copies of the files to load, which may be a fraction.
 */
public final class LakeBenchmark {
  /** About 50 MB. */
  private static final int OBJECT_ROWS = 128_125;

  private final Map<String, String> environment;
  private final Path scratch = Files.createTempDirectory("lading-benchmark-");

  private LakeBenchmark(Map<String, String> environment) throws IOException {
    this.environment = environment;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (S3Server s3 = new S3Server();
        GlueServer glue = new GlueServer()) {
      LakeBenchmark benchmark = new LakeBenchmark(glue.environment(s3.environment()));
      Storage storage = new Stores(s3.environment());
      String drop = s3.createBucket("drop");
      long rows = upload(Path.of(arguments[0]), Double.parseDouble(arguments[4]), storage, drop);
      glue.createDatabase("bench", s3.createBucket("lake") + "/bench");
      System.out.println(
          "| Spark, s | Lading, s | Ratio | Spark, CPU s | Lading, CPU s | Ratio | Spark, MiB | Lading, MiB |\n|--:|--:|--:|--:|--:|--:|--:|--:|");
      for (int pair = 0; pair < Integer.parseInt(arguments[1]); pair++) {
        // The two take turns to go first.
        Usage early = pair % 2 == 0 ? benchmark.lading(arguments[2], pair) : null;
        Usage spark = benchmark.spark(arguments[3], pair);
        Usage lading = early == null ? benchmark.lading(arguments[2], pair) : early;
        for (String table : List.of("spark_" + pair, "lading_" + pair)) {
          requireRows(rows, table, glue, storage);
        }
        System.out.printf(
            Locale.ROOT,
            "| %.1f | %.1f | %.2f | %.1f | %.1f | %.2f | %.0f | %.0f |%n",
            spark.seconds(),
            lading.seconds(),
            lading.seconds() / spark.seconds(),
            spark.cpuSeconds(),
            lading.cpuSeconds(),
            lading.cpuSeconds() / spark.cpuSeconds(),
            spark.mebibytes(),
            lading.mebibytes());
      }
    }
  }

  private Usage lading(String launcher, int pair) throws IOException, InterruptedException {
    Path root = Files.createDirectory(scratch.resolve("project-" + pair));
    Path script =
        Files.writeString(
            root.resolve("job.sql"),
            """
            CREATE S3 CONNECTION drop_s3;
            CREATE TABLE default_glue_catalog.bench.lading_%1$d();
            CREATE JOB load CONTENT_TYPE = JSON AS COPY FROM S3 drop_s3 BUCKET = 'drop' PREFIX = 'events/'
              INTO default_glue_catalog.bench.lading_%1$d;
            """
                .formatted(pair));
    return Usage.of(
        List.of(launcher, "sql", "--root", root.toString(), script.toString()),
        environment,
        scratch);
  }

  private Usage spark(String classPath, int pair) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));

    command.addAll(
        List.of(
            "-cp",
            classPath,
            SparkIntoIceberg.class.getName(),
            "s3a://drop/events/",
            "bench.spark_" + pair));
    return Usage.of(command, environment, scratch);
  }

  /** Returns the number of rows. */
  private static long upload(Path folder, double copies, Storage storage, String bucket)
      throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    long rows = Math.round(copies * lines.size());
    for (long start = 0; start < rows; start += OBJECT_ROWS) {
      String text =
          LongStream.range(start, Math.min(start + OBJECT_ROWS, rows))
              .mapToObj(row -> lines.get((int) (row % lines.size())))
              .collect(joining("\n"));
      storage.put(bucket + "/events/" + start + ".json", Content.of(text), null);
    }
    return rows;
  }

  private static void requireRows(long rows, String table, GlueServer glue, Storage storage)
      throws IOException {
    String metadata =
        glue.table("bench", table).orElseThrow().findValue("metadata_location").asText();
    List<String> totals =
        new ObjectMapper()
            .readTree(storage.read(storage.find(metadata).orElseThrow()))
            .findValuesAsText("total-records");
    if (!totals.get(totals.size() - 1).equals(Long.toString(rows))) {
      throw new IllegalStateException(table + " has " + totals + " rows, not " + rows);
    }
  }
}
