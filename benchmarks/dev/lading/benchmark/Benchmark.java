package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times Lading against its baselines, and prints a Markdown table. */
@Command(
    name = "benchmarks/run",
    description = "Times whole processes of Lading and of a baseline, in alternating pairs.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  private static final List<String> NAMES = Cases.ALL.stream().map(Case::name).toList();

  @Option(names = "--cases", split = ",", paramLabel = "NAME", description = "The cases to run.")
  private List<String> cases = NAMES;

  @Option(names = "--pairs", description = "Timed pairs for each case. 0 only makes the inputs.")
  private int pairs = 3;

  @Option(
      names = "--times",
      description =
          "Multiplies the rows of each input file, those that a task reads, and the idle ledger.")
  private int times = 1;

  @Option(names = "--cache", paramLabel = "DIR", description = "Where inputs are kept.")
  private Path cache = Path.of(System.getProperty("benchmark.cache"));

  @Option(names = "--lading", paramLabel = "FILE", description = "The launcher to time.")
  private Path launcher = Path.of(System.getProperty("benchmark.launcher"));

  @Option(
      names = "--postgres",
      paramLabel = "URL",
      description =
          "A server whose schema bench may be dropped. Without one, its case is left out.")
  private String postgres = "";

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (!NAMES.containsAll(cases)) {
      System.err.println("The cases are " + NAMES);
      return 2;
    }
    System.setProperty("benchmark.times", Integer.toString(times));
    Path folder = Files.createDirectories(cache).toAbsolutePath();
    Site site = new Site(Files.createTempDirectory(folder, "site"), folder, launcher, postgres);
    System.out.println(Race.HEADINGS);
    try {
      for (Case subject : Cases.ALL) {
        if (!cases.contains(subject.name())
            || (subject instanceof PostgresCase && postgres.isEmpty())) {
          continue;
        }
        if (pairs == 0) {
          site.clear();
          subject.baseline(site);
        } else {
          System.out.println(Race.run(subject, site, pairs).row());
        }
      }
    } finally {
      site.remove();
    }
    return 0;
  }
}
