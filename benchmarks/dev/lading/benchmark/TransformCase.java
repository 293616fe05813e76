package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;

/** A task on a table of 10 million orders, against its bare SQL. */
record TransformCase(String name, String title, String query, long mostRows) implements Case {
  static final long ORDERS = 10_000_000;

  @Override
  public String against() {
    return "Its SQL on DuckDB";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    prepare(site);
    return site.duckDb("CREATE TABLE shop.result AS " + query, "shop.result", rows());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    site.put("metadata/transform/shop/result.sql", query);
    return new Contender(
        site.lading("transform", "--name", "shop.result"), site.has("shop.result", rows()));
  }

  private long rows() {
    return Math.min(mostRows, ORDERS * Input.times());
  }

  static void prepare(Site site) throws Exception {
    Path orders = site.cache().resolve("shop-orders-times-" + Input.times());
    if (!Files.exists(orders)) {
      Site.execute(
          "jdbc:duckdb:",
          """
          ATTACH '%s' AS made; CREATE SCHEMA made.shop;
          CREATE TABLE made.shop.orders AS
          SELECT range AS id, (hash(range) %% 500000)::BIGINT AS customer,
            'product ' || hash(range, 1) %% 2000 AS product,
            ((hash(range, 2) %% 100000) / 100)::DECIMAL(18, 2) AS amount,
            DATE '2024-01-01' + (hash(range, 3) %% 365)::INTEGER AS day
          FROM range(%s)"""
              .formatted(orders, ORDERS * Input.times()));
    }
    Files.copy(orders, site.database());
  }
}
