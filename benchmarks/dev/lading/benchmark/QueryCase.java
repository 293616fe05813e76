package dev.lading.benchmark;

/** {@code lading query} printing a tenth of the orders, against DuckDB printing them as CSV. */
record QueryCase(String name, String format) implements Case {
  private static final Stock STOCK = Stock.ORDERS;

  @Override
  public String title() {
    return "`query --format " + format + "`, a million rows";
  }

  @Override
  public String against() {
    return "DuckDB, to CSV";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    STOCK.layOut(site);
    return new Contender(
        site.bareDuckDb("COPY (" + query() + ") TO '/dev/stdout'"), QueryCase::verify);
  }

  @Override
  public Contender lading(Site site) throws Exception {
    STOCK.layOut(site);
    return new Contender(site.lading("query", "--format", format, query()), QueryCase::verify);
  }

  private static String query() {
    return "FROM " + STOCK.table + " WHERE id < " + STOCK.rows() / 10;
  }

  private static void verify(String output) {
    long rows =
        output.lines().filter(line -> line.contains("product ") && line.contains("2024-")).count();
    if (rows != STOCK.rows() / 10) {
      throw new IllegalStateException(rows + " rows were printed.");
    }
  }
}
