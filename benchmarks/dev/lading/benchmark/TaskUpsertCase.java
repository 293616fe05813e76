package dev.lading.benchmark;

import static dev.lading.benchmark.Stock.PLAIN_ORDERS;

/**
 * A task that upserts into a table, half of whose keys it has. {@code --times} spares the table.
 */
record TaskUpsertCase(String name) implements Case {
  private static final String QUERY = "SELECT * REPLACE (id * 2 AS id) FROM shop.orders";

  @Override
  public String title() {
    return "A task that upserts 10 million rows into 10 million";
  }

  @Override
  public String against() {
    return "SQL by hand";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    prepare(site);
    return site.duckDb(
        """
        BEGIN; CREATE TEMPORARY TABLE s AS %s;
        DELETE FROM shop.result WHERE id IN (SELECT id FROM s); INSERT INTO shop.result FROM s; COMMIT"""
            .formatted(QUERY),
        "shop.result",
        rowsAfter());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    site.put("metadata/transform/shop/result.sql", QUERY);
    site.put(
        "metadata/transform/shop/result.sl.yml",
        "{version: 1, task: {writeStrategy: {type: UPSERT_BY_KEY, key: [id]}}}");
    return new Contender(
        site.lading("transform", "--name", "shop.result"), site.has("shop.result", rowsAfter()));
  }

  private static long rowsAfter() {
    return PLAIN_ORDERS / 2 + Stock.ORDERS.rows();
  }

  private static void prepare(Site site) throws Exception {
    Stock.ORDERS.layOut(site);
    Site.execute(
        "jdbc:duckdb:" + site.database(),
        "CREATE TABLE shop.result AS FROM shop.orders WHERE id < " + PLAIN_ORDERS);
  }
}
