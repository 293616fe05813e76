package dev.lading.benchmark;

import static dev.lading.benchmark.TransformCase.ORDERS;

import dev.lading.benchmark.input.Input;
import java.nio.file.Path;

/**
 * A task that takes 10 million orders out of DuckDB, against a bare COPY to Parquet.
 *
 * @param sink the keys of the task's sink
 * @param options those of the COPY
 */
record ExportCase(String name, String title, String sink, String options) implements Case {
  private static final String QUERY = "FROM shop.orders";

  private static final String APPLICATION =
      """
      {version: 1, application: {connectionRef: duck, connections: {lake: {type: iceberg},
        duck: {type: jdbc, options: {url: 'jdbc:duckdb:%s'}}}}}""";

  @Override
  public String against() {
    return "DuckDB, to Parquet";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    TransformCase.prepare(site);
    Path parquet = site.root().resolve("t.parquet");
    return site.duckDb(
        "COPY (%s) TO '%s' (%s)".formatted(QUERY, parquet, options),
        "read_parquet('" + parquet + "')",
        ORDERS * Input.times());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    TransformCase.prepare(site);
    site.put("metadata/application.sl.yml", APPLICATION.formatted(site.database()));
    site.put("metadata/transform/shop/result.sql", QUERY);
    site.put("metadata/transform/shop/result.sl.yml", "{version: 1, task: {sink: {" + sink + "}}}");
    String folder = sink.contains("lake") ? "iceberg/shop/result" : "shop/result";
    return new Contender(
        site.lading("transform", "--name", "shop.result"),
        Site.has(
            "jdbc:duckdb:",
            "'%s/datasets/%s/**/*.parquet'".formatted(site.root(), folder),
            ORDERS * Input.times()));
  }
}
