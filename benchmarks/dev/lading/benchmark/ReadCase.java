package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;

/**
 * A command that reads every record of an input, and loads none.
 *
 * @param query gives bare DuckDB the same to do, and one row. Its {@code %s} stands for the files
 */
record ReadCase(
    String name,
    String title,
    Input input,
    String against,
    String query,
    Function<Site, Contender> contender)
    implements Case {

  static ReadCase dryRun(String name, Input input) {
    return new ReadCase(
        name,
        "`" + input + "` with `--dry-run`",
        input,
        "DuckDB, reading it",
        "SELECT count(COLUMNS(*)) FROM '%s'",
        site ->
            new Contender(site.lading("autoload", "--dry-run"), Check.reports(input.totalRows())));
  }

  static ReadCase inference(String name, Input input, String reader) {
    return new ReadCase(
        name,
        "`infer-schema` on `" + input + "`",
        input,
        "DuckDB, sampling it all",
        "SELECT list(column_type) FROM (DESCRIBE FROM " + reader + "('%s', sample_size = -1))",
        site -> inferring(site, input));
  }

  /** DuckDB keeps each file open that it samples, so here it only reads them. */
  static ReadCase inferenceFromMany(String name, Input input) {
    return new ReadCase(
        name,
        "`infer-schema` on `" + input + "`",
        input,
        "DuckDB, reading it",
        "SELECT count(COLUMNS(*)) FROM read_csv('%s')",
        site -> inferring(site, input));
  }

  private static Contender inferring(Site site, Input input) {
    return new Contender(
        site.lading("infer-schema", "--input", site.incoming().toString()),
        Check.prints(
            String.format(Locale.ROOT, "Wrote the YAML of 1 table from %,d file", input.files())));
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    Path first = site.deliver(input).get(0);
    Path files = input.files() > 1 ? first.resolveSibling("*") : first;
    return site.duckDb("CREATE TABLE t AS " + query.formatted(files), "t", 1);
  }

  @Override
  public Contender lading(Site site) throws Exception {
    site.deliver(input);
    return contender.apply(site);
  }
}
