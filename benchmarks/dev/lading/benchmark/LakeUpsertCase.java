package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/** An upsert into local Iceberg, against writing a Parquet file again with the same changes. */
record LakeUpsertCase(String name, Changes changes) implements Case {
  @Override
  public String title() {
    return changes.title() + ", in local Iceberg";
  }

  @Override
  public String against() {
    return "DuckDB, to Parquet";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    String after = "'" + site.root().resolve("t.parquet") + "'";
    return site.duckDb(
        """
        CREATE TEMPORARY TABLE s AS %s;
        COPY (FROM '%s' ANTI JOIN s USING (id) UNION ALL FROM s) TO %s (COMPRESSION zstd)"""
            .formatted(changes.deliver(site), before(site), after),
        after,
        rowsAfter());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    for (Map.Entry<String, String> file : Declared.ICEBERG.entrySet()) {
      site.put(file.getKey(), file.getValue());
    }
    Changes.declare(site, "format: PARQUET");
    Files.createLink(site.incoming().resolve("orders_0.parquet"), before(site));
    site.run(site.lading("autoload"));
    Changes.declare(site, "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}");
    changes.deliver(site);
    return new Contender(
        site.lading("autoload"),
        report ->
            Check.prints(Long.toString(rowsAfter()))
                .verify(site.run(site.lading("query", Site.counting("bench.orders")))));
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
