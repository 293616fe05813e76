package dev.lading.benchmark;

import dev.lading.benchmark.bare.BareCopy;
import dev.lading.benchmark.input.Input;
import java.nio.file.Path;

/** A CSV file into an empty table of PostgreSQL. Lading infers it, and adds _source_file. */
record PostgresCase(String name, String title, Input input) implements Case {
  @Override
  public String against() {
    return "`COPY`";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    String copy = "COPY bench.orders FROM STDIN (FORMAT csv, HEADER)";
    return new Contender(
        Site.bare(BareCopy.class, "postgres", site.postgres(), copy, prepare(site)), check(site));
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    site.put(
        "metadata/application.sl.yml",
        """
        version: 1
        application:
          connectionRef: server
          audit: {domain: bench}
          connections: {server: {type: jdbc, options: {url: '%s'}}}
        """
            .formatted(site.postgres()));
    return new Contender(site.lading("autoload"), check(site));
  }

  private Path prepare(Site site) throws Exception {
    Site.execute(
        site.postgres(),
        """
        DROP SCHEMA IF EXISTS bench CASCADE; CREATE SCHEMA bench;
        CREATE TABLE bench.orders (order_id bigint, customer_id bigint, customer text, email text,
          country text, status text, quantity bigint, amount numeric(18,2), gift boolean,
          ordered_at timestamptz, ship_date date, note text);
        CHECKPOINT""");
    return site.deliver(input).get(0);
  }

  private Check check(Site site) {
    return Site.has(site.postgres(), "bench.orders", input.totalRows());
  }
}
