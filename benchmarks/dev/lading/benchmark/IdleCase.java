package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;

/** A run with nothing to do, beside a ledger of files that came one a minute. */
record IdleCase(String name, String title, long files) implements Case {
  @Override
  public String against() {
    return "DuckDB, counting the ledger";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    prepare(site);
    return site.duckDb("SELECT count(*) FROM audit.files", "audit.files", files * Input.times());
  }

  @Override
  public Contender lading(Site site) throws Exception {
    prepare(site);
    return new Contender(site.lading("autoload"), Check.prints("Nothing new to load"));
  }

  /** One entry is that of a real load, and the others are copies of it. */
  private void prepare(Site site) throws Exception {
    site.deliver(Input.SMALL);
    site.run(site.lading("autoload"));
    Site.execute(
        "jdbc:duckdb:" + site.database(),
        """
        INSERT INTO audit.files
        SELECT files.* REPLACE ('orders_' || n || '.csv' AS path, sha256(n::VARCHAR) AS hash,
          'orders_' || n || '.csv' AS archive_path, n + 1 AS sequence, uuid() AS batch_id,
          timestamp - to_minutes(%1$s - n) AS timestamp)
        FROM audit.files, range(1, %1$s) AS numbers(n)"""
            .formatted(files * Input.times()));
  }
}
