package dev.lading.benchmark;

/** A task on a table, against its bare SQL. */
record TransformCase(String name, String title, String query, long mostRows, Stock stock)
    implements Case {
  @Override
  public String against() {
    return "Its SQL on DuckDB";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    stock.layOut(site);
    return site.duckDb("CREATE TABLE shop.result AS " + query, "shop.result", rows());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    stock.layOut(site);
    site.put("metadata/transform/shop/result.sql", query);
    return new Contender(
        site.lading("transform", "--name", "shop.result"), site.has("shop.result", rows()));
  }

  private long rows() {
    return Math.min(mostRows, stock.rows());
  }
}
