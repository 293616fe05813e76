package dev.lading.warehouse.databricks;

import dev.lading.engine.Sql;
import dev.lading.warehouse.standin.Grammar;
import dev.lading.warehouse.standin.VendorSql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Databricks' types, functions, file formats and errors in DuckDB's terms. */
final class Translation {
  static final String CATALOG =
      """
      CREATE MACRO parse_json(text) AS CAST(text AS JSON);
      CREATE MACRO variant_get(object, path, type) AS
        if(type = 'variant', exact_json(object, path), exact_json_text(object, path));
      CREATE MACRO to_variant_object(value) AS CAST(value AS JSON);
      CREATE MACRO to_utc_timestamp(time, zone) AS timezone(zone, time::TIMESTAMP);
      CREATE TABLE grants (object TEXT, action TEXT, principal TEXT);
      CREATE MACRO is_account_group_member(name) AS name = getvariable('user') || 's';
      CREATE VIEW unity_tables AS SELECT lower(schema_name) AS table_schema,
        lower(table_name) AS table_name, comment FROM duckdb_tables();
      CREATE VIEW unity_columns AS SELECT lower(schema_name) AS table_schema,
        lower(table_name) AS table_name, column_name, column_index AS ordinal_position, comment,
        if(is_nullable, 'YES', 'NO') AS is_nullable,
        coalesce(MAP {'VARCHAR': 'string', 'INTEGER': 'int', 'BLOB': 'binary', 'JSON': 'variant',
          'TIMESTAMP WITH TIME ZONE': 'timestamp'}[data_type], lower(data_type)) AS full_data_type
      FROM duckdb_columns()""";

  private static final Set<String> FUNCTIONS =
      Set.of(
          "VARIANT_GET",
          "CURRENT_USER",
          "IS_ACCOUNT_GROUP_MEMBER",
          "PARSE_JSON",
          "TO_JSON",
          "REGEXP_LIKE",
          "CURRENT_CATALOG",
          "TO_UTC_TIMESTAMP",
          "TO_VARIANT_OBJECT");
  private static final Pattern CSV =
      Pattern.compile(
          "(?s)'header' = 'false'.*'multiLine' = 'true'.*'escape' = '\"', 'mode' = 'FAILFAST', 'sep' = (.*), 'skipRows' = '([01])'");

  private Translation() {}

  static String of(VendorSql sql, String bare) {
    Grammar.requireKnownFunctions(bare, FUNCTIONS);
    return sql.forDuckDb(
        bare.replaceAll("\\bTIMESTAMP\\b", "TIMESTAMPTZ")
            .replaceAll("\\bVARIANT\\b", "JSON")
            .replace("TO_JSON(", "concat(")
            .replace("REGEXP_LIKE(", "regexp_matches(")
            .replace("CURRENT_USER()", "getvariable('user')")
            .replace("CURRENT_CATALOG()", "'main'")
            .replaceAll("information_schema\\.(tables|columns)", "unity_$1"));
  }

  static String parquet(VendorSql sql, String select, Path file) {
    return "BY NAME SELECT %s FROM read_parquet(%s)"
        .formatted(of(sql, select), Sql.text(file.toString()));
  }

  static String text(VendorSql sql, String select, Path file) {
    return "BY NAME SELECT %s FROM (%s) AS lines(value)"
        .formatted(of(sql, select), Grammar.readingLines(file));
  }

  /** It knows only the options that change no value: the defaults do. */
  static String csv(String options, Path file, int width) {
    Matcher known = CSV.matcher(options);
    if (!known.matches()) {
      throw new UnsupportedOperationException("unknown options: " + options);
    }
    return Grammar.readingCsv(file, known.group(1), "\"", known.group(2).equals("1"), width);
  }

  static SQLException failure(SQLException duckDb) {
    String message = duckDb.getMessage();
    if (message.contains("Column with name") && message.contains("already exists")) {
      return new SQLException("[FIELDS_ALREADY_EXISTS] " + message, "42710");
    }
    boolean data = message.matches("(?s).*(Conversion|Invalid Input|Constraint) Error.*");
    return new SQLException(message, data ? "22023" : "42000");
  }
}
