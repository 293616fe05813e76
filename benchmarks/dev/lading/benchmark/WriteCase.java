package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Changes to a table in DuckDB.
 *
 * @param settings the table's metadata
 * @param sql the same write by hand, from a table {@code s} of the new rows
 * @param tablePercent with {@code filePercent}, how many rows the table has afterwards
 */
record WriteCase(
    String name, String settings, String sql, int tablePercent, int filePercent, Changes changes)
    implements Case {
  WriteCase(String name, String settings, String sql, int tablePercent, int filePercent) {
    this(name, settings, sql, tablePercent, filePercent, Changes.FEW);
  }

  WriteCase large() {
    return new WriteCase(name + "-large", settings, sql, tablePercent, filePercent, Changes.MANY);
  }

  @Override
  public String title() {
    return changes.title();
  }

  @Override
  public String against() {
    return "SQL by hand";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    return site.duckDb(
        "BEGIN; CREATE TEMPORARY TABLE s AS %s; %s; COMMIT".formatted(prepare(site), sql),
        "bench.orders",
        rowsAfter());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    changes.declare(site, settings);
    return new Contender(site.lading("autoload"), site.has("bench.orders", rowsAfter()));
  }

  private long rowsAfter() {
    return (changes.tableRows() * tablePercent + changes.fileRows() * filePercent) / 100;
  }

  /** Lays out the table as it is before the write, and returns a query for the new rows. */
  private String prepare(Site site) throws Exception {
    boolean versions = settings.contains("SCD2");
    Path table = site.cache().resolve((versions ? "versions-" : "orders-") + changes.tableRows());
    if (!Files.exists(table)) {
      Site.execute(
          "jdbc:duckdb:" + table,
          "CREATE SCHEMA bench; CREATE TABLE bench.orders AS SELECT *%s FROM (%s)"
              .formatted(
                  versions ? ", updated AS sl_start_ts, NULL::TIMESTAMPTZ AS sl_end_ts" : "",
                  changes.table()));
    }
    Files.copy(table, site.database());
    return changes.deliver(site);
  }
}
