package dev.lading.benchmark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The YAML of the cases that have some, and the SQL with which bare DuckDB does the same. */
final class Declared {
  private static final String EMAIL = "[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\\.[A-Za-z]{2,6}";
  private static final String COUNTRY = "[A-Z]{2}";
  private static final String STATUS = "placed|paid|shipped|delivered|returned";

  static final Map<String, String> PATTERNS =
      Map.of(
          "metadata/types/types.sl.yml",
          """
          version: 1
          types:
            - {name: email, pattern: '%s'}
            - {name: country, pattern: '%s'}
            - {name: status, pattern: '%s'}
          """
              .formatted(EMAIL, COUNTRY, STATUS),
          "metadata/load/bench/orders.sl.yml",
          """
          version: 1
          table:
            name: orders
            pattern: orders.*
            metadata: {separator: ","}
            attributes:
              - {name: order_id, type: long}
              - {name: customer_id, type: long}
              - {name: customer, privacy: MD5}
              - {name: email, type: email, privacy: SHA256}
              - {name: country, type: country}
              - {name: status, type: status}
              - {name: quantity, type: long}
              - {name: amount, type: double}
              - {name: gift, type: boolean}
              - {name: ordered_at, type: timestamp}
              - {name: ship_date, type: date}
              - {name: note}
          """);

  static final String PATTERNS_SQL =
      """
      SELECT * REPLACE (md5(customer) AS customer, sha256(email) AS email) FROM '%%s'
      WHERE regexp_full_match(email, '%s') AND regexp_full_match(country, '%s')
        AND regexp_full_match(status, '%s')"""
          .formatted(EMAIL, COUNTRY, STATUS);

  static final Map<String, String> POSITIONS =
      Map.of(
          "metadata/load/bench/payments.sl.yml",
          """
          version: 1
          table:
            name: payments
            pattern: payments.*
            metadata: {format: POSITION}
            attributes:
              - {name: id, type: long, position: {first: 0, last: 9}}
              - {name: payee, trim: RIGHT, position: {first: 10, last: 29}}
              - {name: day, type: date, position: {first: 30, last: 39}}
              - {name: amount, type: 'decimal(18,2)', position: {first: 40, last: 51}}
              - {name: country, position: {first: 52, last: 53}}
          """);

  static final String POSITIONS_SQL =
      """
      SELECT line[1:10]::BIGINT AS id, rtrim(line[11:30]) AS payee, line[31:40]::DATE AS day,
        line[41:52]::DECIMAL(18,2) AS amount, line[53:54] AS country
      FROM read_csv('%s', header = false, delim = '|', quote = '', columns = {line: 'VARCHAR'})""";

  private static final String DAILY =
      "CREATE TABLE daily AS SELECT ship_date, count(*), sum(amount) FROM %s GROUP BY ALL";
  private static final String STRAYS =
      "SELECT count(*) FROM %s WHERE quantity < 0 OR NOT contains(email, '@')";

  static final Map<String, String> HOOKS =
      Map.of(
          "metadata/expectations/bench.j2",
          "{% macro sound() %}" + STRAYS.formatted("sl_this") + "{% endmacro %}",
          "metadata/load/bench/orders.sl.yml",
          """
          version: 1
          table:
            name: orders
            pattern: orders.*
            metadata: {evolution: widen, separator: ","}
            postsql: ["%s"]
            expectations: [{expect: sound(), failOnError: true}]
          """
              .formatted(DAILY.formatted("bench.orders")));

  static final String HOOKS_SQL =
      "FROM '%s'; " + DAILY.formatted("t") + "; CREATE TABLE strays AS " + STRAYS.formatted("t");

  static final Map<String, String> ICEBERG =
      Map.of(
          "metadata/application.sl.yml",
          "{version: 1, application: {connectionRef: lake, connections: {lake: {type: iceberg}}}}");

  private Declared() {}

  /** Local Iceberg, with some keys of its tables' sink. */
  static Map<String, String> iceberg(String sink) {
    return icebergWith("_config", "load: {metadata: {sink: {" + sink + "}}}");
  }

  /** The table's columns are left to inference. */
  static Map<String, String> icebergWithPostsql(String statement) {
    return icebergWith(
        "orders",
        "table: {name: orders, pattern: orders.*, metadata: {evolution: widen, separator: ','}, postsql: ['%s']}"
            .formatted(statement));
  }

  private static Map<String, String> icebergWith(String name, String keys) {
    Map<String, String> files = new HashMap<>(ICEBERG);
    files.put("metadata/load/bench/" + name + ".sl.yml", "{version: 1, " + keys + "}");
    return files;
  }

  /** Writes an AutoLoad resource for the site, and gives the command that each pod runs. */
  static List<String> resource(Site site) throws Exception {
    site.put(
        "bench.yaml",
        "{apiVersion: lading.dev/v1alpha1, kind: AutoLoad, metadata: {name: bench}, spec: {root: '%s'}}"
            .formatted(site.root()));
    return List.of(site.launcher().toString(), "run", site.root().resolve("bench.yaml").toString());
  }
}
