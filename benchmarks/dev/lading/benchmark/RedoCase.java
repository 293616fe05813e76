package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An input, into a table that has its rows already.
 *
 * @param isChanged whether {@code csv} comes again with other bytes, or the files are reloaded
 */
record RedoCase(String name, String title, Input input, boolean isChanged) implements Case {
  @Override
  public String against() {
    return "SQL by hand";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    Path file = prepare(site);
    String rows =
        input.files() == 1
            ? "SELECT *, '%s' AS _source_file FROM '%s'".formatted(file.getFileName(), file)
            : "SELECT *, parse_filename(filename) AS _source_file FROM '%s'"
                .formatted(file.resolveSibling("*.csv"));
    String sql =
        isChanged
            ? "BEGIN; DELETE FROM bench.orders WHERE _source_file = '%s'; INSERT INTO bench.orders %s; COMMIT"
                .formatted(file.getFileName(), rows)
            : "CREATE OR REPLACE TABLE bench.orders AS " + rows;
    return site.duckDb(sql, "bench.orders", input.totalRows());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    Path file = prepare(site);
    if (isChanged) {
      Files.createLink(site.incoming().resolve(file.getFileName()), file);
    }
    return new Contender(
        isChanged
            ? site.lading("autoload", "--onChange", "replace")
            : site.lading("reload", "bench.orders"),
        Check.reports(input.totalRows()).and(site.has("bench.orders", input.totalRows())));
  }

  /** Loads the input, and returns the file whose rows come next. */
  private Path prepare(Site site) throws Exception {
    Path file = site.deliver(input).get(0);
    site.run(site.lading("autoload"));
    return (isChanged ? Input.LATE_EDIT : input).generate(site.cache()).resolve(file.getFileName());
  }
}
