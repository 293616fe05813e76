package dev.lading.benchmark;

import java.nio.file.Path;

/**
 * A task that takes a table out of DuckDB, against a bare COPY to Parquet.
 *
 * @param sink the keys of the task's sink
 * @param options those of the COPY
 * @param query gives each row of the stock once
 */
record ExportCase(String name, String title, String sink, String options, Stock stock, String query)
    implements Case {
  private static final String APPLICATION =
      """
      {version: 1, application: {connectionRef: duck, connections: {lake: {type: iceberg},
        duck: {type: jdbc, options: {url: 'jdbc:duckdb:%s'}}}}}""";

  ExportCase(String name, String title, String sink, String options, Stock stock) {
    this(name, title, sink, options, stock, "FROM " + stock.table);
  }

  @Override
  public String against() {
    return "DuckDB, to Parquet";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    stock.layOut(site);
    Path parquet = site.root().resolve("t.parquet");
    return site.duckDb(
        "COPY (%s) TO '%s' (%s)".formatted(query, parquet, options),
        "read_parquet('" + parquet + "')",
        stock.rows());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    stock.layOut(site);
    site.put("metadata/application.sl.yml", APPLICATION.formatted(site.database()));
    site.put("metadata/transform/shop/result.sql", query);
    site.put("metadata/transform/shop/result.sl.yml", "{version: 1, task: {sink: {" + sink + "}}}");
    String folder = sink.contains("lake") ? "iceberg/shop/result" : "shop/result";
    return new Contender(
        site.lading("transform", "--name", "shop.result"),
        Site.has(
            "jdbc:duckdb:",
            "'%s/datasets/%s/**/*.parquet'".formatted(site.root(), folder),
            stock.rows()));
  }
}
