package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** So many new tables in one run, each from a file of 1,000 rows. */
record TablesCase(String name, int tables) implements Case {
  @Override
  public String title() {
    return tables + " tables of 1,000 rows";
  }

  @Override
  public String against() {
    return "DuckDB";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    StringBuilder sql = new StringBuilder();
    deliver(site);
    for (int table = 0; table < tables; table++) {
      sql.append("CREATE TABLE %s AS FROM '%s';".formatted(table(table), file(site, table)));
    }
    return site.duckDb(sql.toString(), table(tables - 1), Input.SMALL.totalRows());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    deliver(site);
    return new Contender(site.lading("autoload"), site.has("audit.files", tables));
  }

  private void deliver(Site site) throws Exception {
    Path orders = site.deliver(Input.SMALL).get(0);
    for (int table = 0; table < tables; table++) {
      Files.copy(orders, file(site, table), StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.delete(orders);
  }

  private static Path file(Site site, int table) {
    return site.incoming().resolve(table(table) + ".csv");
  }

  private static String table(int number) {
    return "shop" + number + "orders";
  }
}
