package dev.lading.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/** One row that widens two columns of a large table, and adds a third. */
record WidenCase(String name) implements Case {
  private static final Stock STOCK = Stock.ORDERS;

  @Override
  public String title() {
    return "A row that widens two columns of 10 million, and adds one";
  }

  @Override
  public String against() {
    return "SQL by hand";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    STOCK.layOut(site);
    return site.duckDb(
        """
        BEGIN; ALTER TABLE shop.orders ALTER customer TYPE VARCHAR;
        ALTER TABLE shop.orders ALTER amount TYPE DECIMAL(38, 5);
        ALTER TABLE shop.orders ADD _source_file VARCHAR;
        INSERT INTO shop.orders VALUES (0, 'a', 'b', 1.12345, '2024-01-01', 'orders.csv'); COMMIT""",
        STOCK.table,
        STOCK.rows() + 1);
  }

  @Override
  public Contender lading(Site site) throws Exception {
    STOCK.layOut(site);
    Path file = Path.of("datasets/incoming/shop/orders.csv");
    site.put(file.toString(), "id,customer,product,amount,day\n0,007,b,1.12345,2024-01-01\n");
    Files.setLastModifiedTime(site.root().resolve(file), FileTime.fromMillis(0));
    return new Contender(
        site.lading("autoload"),
        Check.prints("widened").and(site.has(STOCK.table, STOCK.rows() + 1)));
  }
}
