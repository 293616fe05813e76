package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Locale;

/**
 * A table of orders, and a file of changes to it. Half of those have keys from all over the table,
 * and half are new. {@code --times} multiplies the file alone.
 *
 * @param ignoresAmount whether that column of the table is to stay as it is
 */
record Changes(long tableRows, long plainFileRows, boolean ignoresAmount) {
  static final Changes FEW = new Changes(10_000_000, 100_000, false);
  static final Changes MANY = new Changes(40_000_000, 4_000_000, false);
  static final Changes PARTIAL = new Changes(40_000_000, 4_000_000, true);

  private static final String ROWS =
      """
      SELECT i * %s AS id, TIMESTAMPTZ '%s 00:00:00+00' + to_seconds(i) AS updated,
        'customer ' || hash(i) %% 2000000 AS customer,
        (hash(i + 1) %% 200000 / 100)::DECIMAL(18,2) AS amount, (id // 100000 %% %s)::BIGINT AS region
      FROM range(%s) AS r(i)""";

  long fileRows() {
    return plainFileRows * Input.times();
  }

  String title() {
    return String.format(
        Locale.ROOT,
        "%,d rows into %d million%s",
        fileRows(),
        tableRows / 1_000_000,
        ignoresAmount ? ", but for one column" : "");
  }

  /** A query for the table's rows as they are before. They are in 100 regions. */
  String table() {
    return ROWS.formatted(1, "2023-01-01", 100, tableRows);
  }

  /** Delivers the file, whose rows are in two regions, and returns a query for them. */
  String deliver(Site site) throws Exception {
    Path file = site.cache().resolve("changes-" + fileRows() + "-to-" + tableRows + ".csv");
    if (!Files.exists(file)) {
      Site.execute(
          "jdbc:duckdb:",
          "COPY (SELECT * REPLACE (updated AT TIME ZONE 'UTC' AS updated) FROM (%s)) TO '%s'"
              .formatted(
                  ROWS.formatted(2 * tableRows / fileRows(), "2025-01-01", 2, fileRows()), file));
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    return """
        FROM read_csv('%s', columns = {id: 'BIGINT', updated: 'TIMESTAMPTZ', customer: 'VARCHAR',
          amount: 'DECIMAL(18,2)', region: 'BIGINT'})"""
        .formatted(Files.createLink(site.incoming().resolve("orders_1.csv"), file));
  }

  /** Writes the table's YAML, with some more metadata. */
  void declare(Site site, String metadata) throws Exception {
    site.put(
        "metadata/load/bench/orders.sl.yml",
        """
        version: 1
        table:
          name: orders
          pattern: orders_.*
          metadata: {separator: ',', escape: '"', %s}
          attributes: [{name: id, type: long}, {name: updated, type: timestamp}, {name: customer},
            {name: amount, type: 'decimal(18,2)', ignore: %s}, {name: region, type: long}]
        """
            .formatted(metadata, ignoresAmount));
  }
}
