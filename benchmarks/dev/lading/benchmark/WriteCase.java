package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * 100,000 rows into a table of 10 million. Half have keys from all over it, and half are new.
 *
 * @param settings the table's metadata
 * @param sql the same write by hand, from a table {@code s} of the new rows
 */
record WriteCase(String name, String settings, String sql, long rowsAfter) implements Case {
  private static final String ROWS =
      """
      SELECT %s AS id, TIMESTAMPTZ '%s 00:00:00+00' + to_seconds(i) AS updated,
        'customer ' || hash(i) %% 2000000 AS customer,
        (hash(i + 1) %% 200000 / 100)::DECIMAL(18,2) AS amount, (id // 100000 %% %s)::BIGINT AS region
      FROM range(%s) AS r(i)""";

  @Override
  public String title() {
    return "100,000 rows into 10 million";
  }

  @Override
  public String against() {
    return "SQL by hand";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    return site.duckDb(
        """
        BEGIN; CREATE TEMPORARY TABLE s AS FROM read_csv('%s', columns = {id: 'BIGINT',
          updated: 'TIMESTAMPTZ', customer: 'VARCHAR', amount: 'DECIMAL(18,2)', region: 'BIGINT'});
        %s; COMMIT"""
            .formatted(prepare(site), sql),
        "bench.orders",
        rowsAfter);
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    site.put(
        "metadata/load/bench/orders.sl.yml",
        """
        version: 1
        table:
          name: orders
          pattern: orders_.*
          metadata: {separator: ',', escape: '"', %s}
          attributes: [{name: id, type: long}, {name: updated, type: timestamp}, {name: customer},
            {name: amount, type: 'decimal(18,2)'}, {name: region, type: long}]
        """
            .formatted(settings));
    return new Contender(site.lading("autoload"), site.has("bench.orders", rowsAfter));
  }

  /** Lays out the table as it is before the write, and returns the file of new rows. */
  private Path prepare(Site site) throws Exception {
    boolean versions = settings.contains("SCD2");
    Path table = site.cache().resolve(versions ? "versions.db" : "orders.db");
    Path batch = site.cache().resolve("changes.csv");
    if (!Files.exists(table)) {
      Site.execute(
          "jdbc:duckdb:" + table,
          """
          CREATE SCHEMA bench; CREATE TABLE bench.orders AS SELECT *%s FROM (%s);
          COPY (SELECT * REPLACE (updated AT TIME ZONE 'UTC' AS updated) FROM (%s)) TO '%s'"""
              .formatted(
                  versions ? ", updated AS sl_start_ts, NULL::TIMESTAMPTZ AS sl_end_ts" : "",
                  ROWS.formatted("i", "2023-01-01", 100, 10_000_000),
                  ROWS.formatted("i * 200", "2024-01-01", 2, 100_000),
                  batch));
      Files.setLastModifiedTime(batch, FileTime.fromMillis(0));
    }
    Files.copy(table, site.database());
    return Files.createLink(site.incoming().resolve("orders_1.csv"), batch);
  }
}
