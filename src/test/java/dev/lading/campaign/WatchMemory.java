package dev.lading.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Measures one {@code --watch} process over many deliveries, as docs/reliability.md describes. */
class WatchMemory {
  private static final int DELIVERIES = Integer.getInteger("deliveries", 24_000);
  private static final int FILES_PER_PASS = 60;
  private static final int PARTS = 10;

  @TempDir Path folder;

  @Test
  void staysSteady() throws Exception {
    Path root = folder.resolve("project");
    Path incoming = Files.createDirectories(root.resolve("datasets/incoming/shop"));
    Path metadata = Files.createDirectories(root.resolve("metadata"));
    Files.writeString(metadata.resolve("application.sl.yml"), "application: {settle: 100ms}");
    Runner watch = new Runner(0, FaultCampaign.DISTRIBUTION, root, folder.resolve("tmp"), Map.of());
    List<Long> medians = new ArrayList<>();
    List<Long> samples = new ArrayList<>();
    watch.start("--watch");
    try {
      for (int file = 1; file <= DELIVERIES; file++) {
        String rows = (file + ",2024-03-01,19.99,a note\n").repeat(20);
        Path draft = Files.writeString(incoming.resolve(".draft"), "id,day,amount,note\n" + rows);
        Files.move(draft, incoming.resolve("orders_" + file + ".csv"));
        if (file % FILES_PER_PASS == 0) {
          Patience.await(
              "the pass", () -> incoming.toFile().list().length == 0 && watch.run().isEmpty());
          samples.add(residentMebibytes(watch));
        }
        if (file % (DELIVERIES / PARTS) == 0) {
          medians.add(samples.stream().sorted().toList().get(samples.size() / 2));
          samples.clear();
          System.out.printf(
              "%d files, %d passes: %d MiB, %d open files, %d threads%n",
              file,
              watch.output.size(),
              medians.get(medians.size() - 1),
              count(watch, "fd"),
              count(watch, "task"));
        }
      }
    } finally {
      watch.kill();
    }
    // Each pass looks at the last 10,000 archived files, so the work grows until there are as many.
    long warm = medians.get(PARTS / 2);
    assertThat(medians.get(PARTS - 1)).isLessThan(warm + warm / 5);
  }

  private static long residentMebibytes(Runner runner) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + runner.pid(), "status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }

  private static int count(Runner runner, String kind) {
    return Path.of("/proc/" + runner.pid(), kind).toFile().list().length;
  }
}
