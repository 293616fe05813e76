package dev.lading.benchmark;

import dev.lading.benchmark.Case.Contender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The times of one case, in pairs of whole processes. */
record Race(Case subject, List<Pair> pairs) {
  static final String HEADINGS =
      """
      | Case | | Against | Seconds | Ratio (range) | CPU seconds | Peak memory, MiB | Database, MiB |
      |---|---|---|--:|--:|--:|--:|--:|""";

  private static final double MEBIBYTE = 1 << 20;

  private record Measurement(double seconds, double cpu, double resident, double database) {}

  private record Pair(Measurement baseline, Measurement lading) {}

  private interface Side {
    Contender prepare(Site site) throws Exception;
  }

  /** The two take turns to go first, so that neither gains from the other's warming of caches. */
  static Race run(Case subject, Site site, int count) throws Exception {
    List<Pair> pairs = new ArrayList<>();
    while (pairs.size() < count) {
      if (pairs.size() % 2 == 0) {
        Measurement lading = measure(subject::lading, site);
        pairs.add(new Pair(measure(subject::baseline, site), lading));
      } else {
        pairs.add(new Pair(measure(subject::baseline, site), measure(subject::lading, site)));
      }
    }
    return new Race(subject, pairs);
  }

  String row() {
    double[] ratios = sorted(pair -> pair.lading.seconds / pair.baseline.seconds);
    return String.format(
        Locale.ROOT,
        "| `%s` | %s | %s | %s | **%.2f** (%.2f–%.2f) | %s | %s | %s |",
        subject.name(),
        subject.title(),
        subject.against(),
        both("%.2f", Measurement::seconds),
        median(ratios),
        ratios[0],
        ratios[ratios.length - 1],
        both("%.1f", Measurement::cpu),
        both("%.0f", Measurement::resident),
        both("%.0f", Measurement::database));
  }

  private static Measurement measure(Side side, Site site) throws Exception {
    site.clear();
    Contender contender = side.prepare(site);
    // What was just written must not be flushed while the clock runs.
    site.run(List.of("sync"));
    Usage used = site.run(contender.command());
    long database =
        site.database().toFile().length() + Path.of(site.database() + ".wal").toFile().length();
    contender.check().verify(used.output());
    return new Measurement(
        used.seconds(), used.cpuSeconds(), used.mebibytes(), database / MEBIBYTE);
  }

  /** The median of a figure for Lading, and then for the baseline. */
  private String both(String format, ToDoubleFunction<Measurement> figure) {
    return String.format(
        Locale.ROOT,
        format + " / " + format,
        median(sorted(pair -> figure.applyAsDouble(pair.lading))),
        median(sorted(pair -> figure.applyAsDouble(pair.baseline))));
  }

  private double[] sorted(ToDoubleFunction<Pair> figure) {
    return pairs.stream().mapToDouble(figure).sorted().toArray();
  }

  private static double median(double[] sorted) {
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }
}
