package dev.lading.benchmark;

import static dev.lading.benchmark.LoadCase.DUCKDB;
import static dev.lading.benchmark.LoadCase.PARQUET;
import static dev.lading.benchmark.LoadCase.PARSER;
import static dev.lading.benchmark.LoadCase.SPARK;
import static dev.lading.benchmark.LoadCase.UNPACKED;
import static dev.lading.benchmark.LoadCase.clean;
import static dev.lading.benchmark.LoadCase.duckDb;
import static dev.lading.benchmark.LoadCase.parquet;
import static dev.lading.benchmark.Stock.ARTICLES;
import static dev.lading.benchmark.Stock.ORDERS;

import dev.lading.benchmark.input.Input;
import java.util.List;

/** Every case, in the order of the published table. */
final class Cases {
  private static final String INSERT = "INSERT INTO bench.orders FROM s";
  private static final String REPLACE_BY_KEY =
      "DELETE FROM bench.orders WHERE id IN (SELECT id FROM s); " + INSERT;

  private static final WriteCase APPEND =
      new WriteCase("append", "writeStrategy: {type: APPEND}", INSERT, 100, 100);
  private static final WriteCase OVERWRITE =
      new WriteCase(
          "overwrite",
          "writeStrategy: {type: OVERWRITE}",
          "TRUNCATE bench.orders; " + INSERT,
          0,
          100);
  private static final WriteCase BY_PARTITION =
      new WriteCase(
          "by-partition",
          "writeStrategy: {type: OVERWRITE_BY_PARTITION}, sink: {partition: [region]}",
          "DELETE FROM bench.orders WHERE region IN (SELECT region FROM s); " + INSERT,
          98,
          100);
  private static final WriteCase UPSERT =
      new WriteCase(
          "upsert", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", REPLACE_BY_KEY, 100, 50);
  private static final WriteCase UPSERT_BY_TIME =
      new WriteCase(
          "upsert-by-time",
          "writeStrategy: {type: UPSERT_BY_KEY_AND_TIMESTAMP, key: [id], timestamp: updated}",
          """
              DELETE FROM bench.orders AS t USING s WHERE t.id = s.id AND s.updated > t.updated;
              INSERT INTO bench.orders FROM s WHERE id NOT IN (SELECT id FROM bench.orders)""",
          100,
          50);
  private static final WriteCase DELETE_INSERT =
      new WriteCase(
          "delete-insert",
          "writeStrategy: {type: DELETE_THEN_INSERT, key: [id]}",
          REPLACE_BY_KEY,
          100,
          50);
  private static final WriteCase SCD2 =
      new WriteCase(
          "scd2",
          "writeStrategy: {type: SCD2, key: [id], timestamp: updated}",
          """
              UPDATE bench.orders AS t SET sl_end_ts = now() FROM s
                WHERE t.id = s.id AND sl_end_ts IS NULL AND s.updated > t.updated;
              INSERT INTO bench.orders SELECT *, now(), NULL FROM s
                WHERE NOT EXISTS (FROM bench.orders AS t WHERE t.id = s.id AND sl_end_ts IS NULL)""",
          100,
          100);

  static final List<Case> ALL =
      List.of(
          LoadCase.of(Input.SMALL, "CSV, 1,000 rows", DUCKDB),
          LoadCase.of(Input.CSV_TENTH, "CSV, 50 MB", DUCKDB),
          LoadCase.of(Input.CSV, "CSV, 500 MB", DUCKDB),
          LoadCase.of(Input.HUGE, "CSV, 5 GB", DUCKDB),
          LoadCase.of(Input.HUGE, "CSV, 5 GB, told it has 1 GiB", DUCKDB)
              .within("1g")
              .named("huge-in-1g"),
          LoadCase.of(Input.QUOTED, "CSV, 460 MB, all in quotes", DUCKDB),
          LoadCase.of(
              Input.EUROPEAN,
              "CSV, 190 MB, titles and decimal commas",
              duckDb("FROM read_csv('%s', skip = 3, decimal_separator = ',')")),
          LoadCase.of(Input.LONG_TEXT, "CSV, 210 MB, cells of 10 KB", DUCKDB),
          LoadCase.of(Input.LONG_TEXT_HUGE, "CSV, 2.1 GB, cells of 10 KB", DUCKDB),
          LoadCase.of(Input.LONG_TEXT_VAST, "CSV, 21 GB, cells of 10 KB", DUCKDB),
          LoadCase.of(Input.BROAD, "CSV, 500 MB, 100 columns", DUCKDB),
          LoadCase.of(Input.WIDE, "CSV, 190 MB, 2,000 columns", DUCKDB),
          LoadCase.of(Input.MANY, "5,000 files of 100 rows", DUCKDB),
          LoadCase.of(Input.TINY, "10,000 files of one row", DUCKDB),
          LoadCase.of(Input.TINY_HUGE, "100,000 files of one row", DUCKDB),
          new TablesCase("tables", 200),
          new IdleCase("idle", "Nothing to do, a million files loaded", 1_000_000),
          LoadCase.of(Input.JSON, "Nested JSON Lines, 400 MB", DUCKDB),
          LoadCase.of(Input.JSON_HUGE, "Nested JSON Lines, 4 GB", DUCKDB),
          LoadCase.of(Input.JSON_ARRAY, "A JSON array, 200 MB", DUCKDB),
          LoadCase.of(Input.DEEP, "JSON Lines, 130 MB, 30 levels", DUCKDB),
          LoadCase.of(Input.PARQUET, "Parquet, 4 million rows", DUCKDB),
          LoadCase.of(Input.FIXED_WIDTH, "Fixed width, 110 MB", duckDb(Declared.POSITIONS_SQL))
              .under(Declared.POSITIONS),
          LoadCase.of(Input.XML, "XML, 100 MB", PARSER),
          LoadCase.of(Input.AVRO, "Avro, a million rows", PARSER),
          LoadCase.of(Input.EXCEL, "Excel, 100,000 rows", PARSER),
          LoadCase.of(Input.GZIP, "CSV, 200 MB, in gzip", DUCKDB),
          LoadCase.of(Input.ZSTD, "CSV, 200 MB, in zstd", DUCKDB),
          LoadCase.of(Input.ZIP, "CSV, 200 MB, in a zip", UNPACKED),
          LoadCase.of(Input.BZIP2, "CSV, 50 MB, in bzip2", UNPACKED),
          LoadCase.of(Input.BAD_ROWS, "`csv` with 0.1% bad rows", clean(Input.CSV)),
          LoadCase.of(Input.LATE_TYPE, "`csv` with a wider type in its last row", clean(Input.CSV)),
          LoadCase.of(Input.BAD_JSON, "`json` with 0.1% broken lines", clean(Input.JSON)),
          LoadCase.of(Input.LATE_KEY, "`json` with a new key in its last line", clean(Input.JSON)),
          LoadCase.of(Input.CSV, "`csv` with patterns and hashes", duckDb(Declared.PATTERNS_SQL))
              .under(Declared.PATTERNS)
              .named("patterns"),
          LoadCase.of(
                  Input.CSV,
                  "`csv` with a `postsql` and an expectation",
                  duckDb(Declared.HOOKS_SQL))
              .under(Declared.HOOKS)
              .named("hooks"),
          ReadCase.dryRun("dry-run", Input.CSV),
          ReadCase.inference("infer-csv", Input.CSV, "read_csv"),
          ReadCase.inference("infer-json", Input.JSON, "read_json"),
          ReadCase.inferenceFromMany("infer-tiny", Input.TINY),
          ReadCase.inferenceFromMany("infer-tiny-huge", Input.TINY_HUGE),
          new RedoCase("reload", "`reload` of `csv`", Input.CSV, false),
          new RedoCase("reload-tiny", "`reload` of `tiny`", Input.TINY, false),
          new RedoCase("reload-tiny-huge", "`reload` of `tiny-huge`", Input.TINY_HUGE, false),
          new RedoCase("replace", "`csv` again, with `--onChange replace`", Input.CSV, true),
          new WidenCase("widen"),
          new QueryCase("query", "table"),
          new QueryCase("query-csv", "csv"),
          new QueryCase("query-json", "json"),
          LoadCase.of(Input.CSV, "`csv`, native loader", DUCKDB).by("native").named("native"),
          LoadCase.of(Input.SPARK_TENTH, "CSV, 200 MB in 20 files, Spark loader", SPARK)
              .by("spark"),
          LoadCase.of(Input.SPARK, "CSV, 2 GB in 20 files, Spark loader", SPARK).by("spark"),
          LoadCase.of(Input.SMALL, "`small`, Spark loader", SPARK).by("spark").named("spark-small"),
          LoadCase.of(Input.SMALL, "`small`, by `lading run`", DUCKDB)
              .started(Declared::resource)
              .named("run-small"),
          LoadCase.of(Input.CSV, "`csv`, by `lading run`", DUCKDB)
              .started(Declared::resource)
              .named("run"),
          LoadCase.of(Input.SMALL, "`small` into local Iceberg", PARQUET)
              .under(Declared.ICEBERG)
              .named("iceberg-small"),
          LoadCase.of(Input.CSV, "`csv` into local Iceberg", PARQUET)
              .under(Declared.ICEBERG)
              .named("iceberg"),
          LoadCase.of(
                  Input.CSV, "`iceberg` in 12 partitions", parquet("", ", PARTITION_BY (country)"))
              .under(Declared.iceberg("partition: [country]"))
              .named("iceberg-partitioned"),
          LoadCase.of(
                  Input.CSV,
                  "`iceberg` in 731 partitions",
                  parquet("", ", PARTITION_BY (ship_date)"))
              .under(Declared.iceberg("partition: [ship_date]"))
              .named("iceberg-days"),
          LoadCase.of(Input.CSV, "`iceberg` with clustering", parquet(" ORDER BY customer_id", ""))
              .under(Declared.iceberg("clustering: [customer_id]"))
              .named("iceberg-clustered"),
          LoadCase.of(
                  Input.CSV,
                  "`iceberg` with partitions and clustering",
                  parquet(" ORDER BY customer_id", ", PARTITION_BY (country)"))
              .under(Declared.iceberg("partition: [country], clustering: [customer_id]"))
              .named("iceberg-arranged"),
          LoadCase.of(Input.CSV, "`iceberg` with a `postsql`", parquet(" WHERE order_id >= 0", ""))
              .under(Declared.icebergWithPostsql("DELETE FROM bench.orders WHERE order_id < 0"))
              .named("iceberg-postsql"),
          new PostgresCase("postgres-small", "`small` into PostgreSQL", Input.SMALL),
          new PostgresCase("postgres", "`csv` into PostgreSQL", Input.CSV),
          APPEND,
          OVERWRITE,
          BY_PARTITION,
          UPSERT,
          UPSERT_BY_TIME,
          DELETE_INSERT,
          SCD2,
          OVERWRITE.large(),
          BY_PARTITION.large(),
          UPSERT.large(),
          UPSERT_BY_TIME.large(),
          DELETE_INSERT.large(),
          SCD2.large(),
          new WriteCase(
              "upsert-partial",
              UPSERT.settings(),
              """
              MERGE INTO bench.orders USING s USING (id)
              WHEN MATCHED THEN UPDATE SET updated = s.updated, customer = s.customer, region = s.region
              WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.updated, s.customer, NULL, s.region)""",
              100,
              50,
              Changes.PARTIAL),
          new LakeUpsertCase("iceberg-upsert", Changes.FEW, false),
          new LakeUpsertCase("iceberg-upsert-large", Changes.MANY, false),
          new LakeUpsertCase("iceberg-upsert-partial", Changes.PARTIAL, true),
          new TransformCase(
              "transform",
              "A task, 10 million rows to 10 million",
              "SELECT id, customer, upper(product) AS product, amount * 2 AS gross, day FROM shop.orders",
              Long.MAX_VALUE,
              ORDERS),
          new TransformCase(
              "aggregate",
              "A task, 10 million rows to 500,000",
              "SELECT customer, count(*) AS orders, sum(amount) AS spent, max(day) AS latest FROM shop.orders GROUP BY customer",
              500_000,
              ORDERS),
          new TransformCase(
              "transform-long",
              "A task, 20,000 rows of 10 KB",
              "FROM shop.articles",
              Long.MAX_VALUE,
              ARTICLES),
          new TaskUpsertCase("transform-upsert"),
          new ExportCase(
              "export",
              "A task, 10 million rows to Parquet",
              "format: parquet",
              "FORMAT parquet",
              ORDERS),
          new ExportCase(
              "export-days",
              "`export` in 365 partitions",
              "format: parquet, partition: [day]",
              "PARTITION_BY (day)",
              ORDERS),
          new ExportCase(
              "export-iceberg",
              "`export` into local Iceberg",
              "connectionRef: lake",
              "COMPRESSION zstd",
              ORDERS),
          new ExportCase(
              "export-union",
              "`export` of a `UNION ALL`",
              "format: parquet",
              "FORMAT parquet",
              ORDERS,
              "FROM shop.orders WHERE day < '2024-07-01' UNION ALL FROM shop.orders WHERE day >= '2024-07-01'"),
          new ExportCase(
              "export-long",
              "A task, 20,000 rows of 10 KB to Parquet",
              "format: parquet",
              "FORMAT parquet",
              ARTICLES),
          new ExportCase(
              "export-long-days",
              "`export-long` in 731 partitions",
              "format: parquet, partition: [published]",
              "PARTITION_BY (published)",
              ARTICLES),
          new WorkbookCase("workbook"));

  private Cases() {}
}
