package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/** An upsert into local Iceberg, against writing a Parquet file again with the same changes. */
record LakeUpsertCase(String name, Changes changes, boolean partitioned) implements Case {
  @Override
  public String title() {
    return changes.title() + ", in local Iceberg" + (partitioned ? " with 100 partitions" : "");
  }

  @Override
  public String against() {
    return "DuckDB, to Parquet";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    String after = "'" + site.root().resolve("t.parquet") + "'";
    String changed =
        changes.ignoresAmount()
            ? "SELECT s.* REPLACE (t.amount AS amount) FROM s LEFT JOIN t USING (id)"
            : "FROM s";
    return site.duckDb(
        """
        CREATE TEMPORARY TABLE s AS %s; CREATE TEMPORARY VIEW t AS FROM '%s';
        COPY (FROM t ANTI JOIN s USING (id) UNION ALL %s) TO %s (COMPRESSION zstd%s)"""
            .formatted(
                changes.deliver(site),
                before(site),
                changed,
                after,
                partitioned ? ", PARTITION_BY (region)" : ""),
        "read_parquet(" + after + ")",
        rowsAfter());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    for (Map.Entry<String, String> file : Declared.ICEBERG.entrySet()) {
      site.put(file.getKey(), file.getValue());
    }
    String sink = partitioned ? ", sink: {partition: [region]}" : "";
    Changes.MANY.declare(site, "format: PARQUET" + sink);
    Files.createLink(site.incoming().resolve("orders_0.parquet"), before(site));
    site.run(site.lading("autoload"));
    changes.declare(site, "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}" + sink);
    changes.deliver(site);
    return new Contender(
        site.lading("autoload"),
        report ->
            Check.prints(Long.toString(rowsAfter()))
                .verify(site.run(site.lading("query", Site.counting("bench.orders"))).output()));
  }

  private long rowsAfter() {
    return changes.tableRows() + changes.fileRows() / 2;
  }

  private Path before(Site site) throws Exception {
    Path file = site.cache().resolve("orders-" + changes.tableRows() + ".parquet");
    if (!Files.exists(file)) {
      Site.execute(
          "jdbc:duckdb:", "COPY (%s) TO '%s' (COMPRESSION zstd)".formatted(changes.table(), file));
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    return file;
  }
}
