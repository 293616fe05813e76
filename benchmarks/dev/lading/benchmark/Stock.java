package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;

/** A table that a case finds in its database. {@code --times} multiplies its rows. */
enum Stock {
  ORDERS("shop.orders") {
    @Override
    long rows() {
      return PLAIN_ORDERS * Input.times();
    }

    @Override
    String query(Path cache) {
      return """
          SELECT range AS id, (hash(range) %% 500000)::BIGINT AS customer,
            'product ' || hash(range, 1) %% 2000 AS product,
            ((hash(range, 2) %% 100000) / 100)::DECIMAL(18, 2) AS amount,
            DATE '2024-01-01' + (hash(range, 3) %% 365)::INTEGER AS day
          FROM range(%s)"""
          .formatted(rows());
    }
  },

  /** Rows of 10 KB. */
  ARTICLES("shop.articles") {
    @Override
    long rows() {
      return Input.LONG_TEXT.totalRows();
    }

    @Override
    String query(Path cache) throws Exception {
      return "FROM '" + Input.LONG_TEXT.generate(cache) + "/*.csv'";
    }
  };

  static final long PLAIN_ORDERS = 10_000_000;

  final String table;

  Stock(String table) {
    this.table = table;
  }

  abstract long rows();

  abstract String query(Path cache) throws Exception;

  void layOut(Site site) throws Exception {
    Path made = site.cache().resolve(table.replace('.', '-') + "-times-" + Input.times());
    if (!Files.exists(made)) {
      Site.execute(
          "jdbc:duckdb:",
          "ATTACH '%s' AS made; CREATE SCHEMA made.shop; CREATE TABLE made.%s AS %s"
              .formatted(made, table, query(site.cache())));
    }
    Files.copy(made, site.database());
  }
}
