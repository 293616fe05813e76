package dev.lading.benchmark.listing;

import dev.lading.benchmark.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a run that finds nothing new among kept objects, against a bare listing of them. */
@Command(name = "benchmarks/run listing", showDefaultValues = true, mixinStandardHelpOptions = true)
public final class ListingBenchmark implements Callable<Integer> {
  @Option(names = "--objects", description = "How many objects the bucket has.")
  private int objects = 100_000;

  @Option(names = "--delays", split = ",", description = "Milliseconds before each page.")
  private List<Integer> delays = List.of(0, 100);

  @Option(names = "--pairs", description = "Timed pairs for each row. 0 only loads the objects.")
  private int pairs = 5;

  @Option(names = "--cache", paramLabel = "DIR", description = "Where the loaded project is kept.")
  private Path cache = Path.of(System.getProperty("benchmark.cache"));

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ListingBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    SyntheticBucket bucket = new SyntheticBucket(objects);
    Path resource = Files.createDirectories(cache.resolve("kept-" + objects)).resolve("kept.yaml");
    Files.writeString(
        resource,
        """
        apiVersion: lading.dev/v1alpha1
        kind: AutoLoad
        metadata: {name: kept}
        spec: {root: ., incoming: "s3://%s/incoming", afterLoad: keep}
        """
            .formatted(SyntheticBucket.NAME));
    List<String> lading =
        List.of(System.getProperty("benchmark.launcher"), "run", resource.toString());
    List<String> bare =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            BareListing.class.getName());
    Usage first = time(lading, bucket, "");
    System.err.printf(
        Locale.ROOT,
        "The first run took %.1f s and %.0f MiB.%n",
        first.seconds(),
        first.mebibytes());
    if (pairs == 0) {
      return 0;
    }
    System.out.println(
        "| Delay for each page, ms | Listing, s | Lading, s | Ratio (range) | Listing, MiB | Lading, MiB |\n|--:|--:|--:|--:|--:|--:|");
    for (int delay : delays) {
      bucket.delayEachPage(delay);
      Usage[] listings = new Usage[pairs];
      Usage[] runs = new Usage[pairs];
      double[] ratios = new double[pairs];
      // The two take turns to go first.
      for (int turn = 0; turn < 2 * pairs; turn++) {
        if (turn % 4 == 0 || turn % 4 == 3) {
          runs[turn / 2] = time(lading, bucket, "Nothing new");
        } else {
          listings[turn / 2] = time(bare, bucket, objects + " objects");
        }
      }
      Arrays.setAll(ratios, pair -> runs[pair].seconds() / listings[pair].seconds());
      Arrays.sort(ratios);
      System.out.printf(
          Locale.ROOT,
          "| %d | %.2f | %.2f | %.2f (%.2f–%.2f) | %.0f | %.0f |%n",
          delay,
          median(listings, Usage::seconds),
          median(runs, Usage::seconds),
          median(ratios),
          ratios[0],
          ratios[pairs - 1],
          median(listings, Usage::mebibytes),
          median(runs, Usage::mebibytes));
    }
    return 0;
  }

  private Usage time(List<String> command, SyntheticBucket bucket, String words)
      throws IOException, InterruptedException {
    Usage used = Usage.of(command, bucket.environment(), cache);
    if (!used.output().contains(words)) {
      throw new IllegalStateException(command + " failed:\n" + used.output());
    }
    return used;
  }

  private static double median(Usage[] runs, ToDoubleFunction<Usage> figure) {
    return median(Arrays.stream(runs).mapToDouble(figure).toArray());
  }

  private static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }
}
