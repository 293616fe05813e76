package dev.lading.warehouse.snowflake;

import dev.lading.engine.Sql;
import dev.lading.warehouse.standin.Grammar;
import dev.lading.warehouse.standin.VendorSql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Snowflake's types, functions, file formats and errors in DuckDB's terms. */
final class Translation {
  /** Its group is the scale. */
  static final Pattern NUMBER = Pattern.compile("(?:NUMBER|DECIMAL)\\(\\d+,(\\d+)\\)");

  static final String CATALOG =
      """
      CREATE MACRO parse_json(text) AS CAST(text AS JSON);
      CREATE MACRO convert_timezone(source, target, time) AS timezone(target, timezone(source, time));
      CREATE MACRO get_json(object, key) AS exact_json(object, '$.' || key)::JSON;
      CREATE MACRO strip_null_value(value) AS CAST(value AS JSON);
      CREATE MACRO get(object, key) AS exact_json_text(object, '$.' || key);
      CREATE VIEW snowflake_tables AS SELECT schema_name AS table_schema, table_name,
        estimated_size AS row_count, format('"{}"."{}"', schema_name, table_name) AS id
      FROM duckdb_tables();
      CREATE VIEW snowflake_columns AS SELECT * REPLACE (
        if(data_type = 'TIMESTAMP_S', 0, 9) AS datetime_precision,
        CASE WHEN data_type LIKE 'DECIMAL%' THEN 'NUMBER' WHEN data_type = 'TIMESTAMP_S' THEN 'TIMESTAMP_NTZ'
        WHEN data_type LIKE 'TIMESTAMP%' THEN 'TIMESTAMP_LTZ'
        ELSE coalesce(MAP {'VARCHAR': 'TEXT', 'DOUBLE': 'FLOAT', 'BLOB': 'BINARY', 'JSON': 'VARIANT'}[data_type], data_type)
        END AS data_type) FROM information_schema.columns""";

  private static final Set<String> FUNCTIONS =
      Set.of(
          "NUMBER",
          "GET",
          "PARSE_JSON",
          "TO_JSON",
          "REGEXP_LIKE",
          "CURRENT_ROLE",
          "CONVERT_TIMEZONE",
          "DATEADD",
          "TIMESTAMP_NTZ",
          "STRIP_NULL_VALUE");
  private static final Pattern CSV =
      Pattern.compile(
          "TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = (\\S+) ESCAPE_UNENCLOSED_FIELD = NONE"
              + " FIELD_DELIMITER = (\\S+) SKIP_HEADER = ([01]) SKIP_BLANK_LINES = TRUE NULL_IF = \\(\\)");

  private Translation() {}

  static String of(VendorSql sql, String bare) {
    Grammar.requireKnownFunctions(bare, FUNCTIONS);
    return sql.forDuckDb(
        bare.replace("NUMBER(", "DECIMAL(")
            .replace("ROW_DECIMAL(", "ROW_NUMBER(")
            .replaceAll("\\bFLOAT\\b", "DOUBLE")
            .replaceAll("\\bTIMESTAMP_LTZ\\b", "TIMESTAMPTZ")
            .replaceAll("\\bTIMESTAMP_NTZ\\b", "TIMESTAMP")
            .replaceAll("DATEADD\\(SECOND, (-?\\d+), ", "(to_seconds($1) + ")
            .replaceAll("\\bBINARY\\b", "BLOB")
            .replaceAll("\\bVARIANT\\b", "JSON")
            .replace("STRIP_NULL_VALUE(GET(", "(get_json(")
            .replace("TO_JSON(", "concat(")
            .replace("REGEXP_LIKE(", "regexp_full_match(")
            .replace("information_schema.columns", "snowflake_columns"));
  }

  /** It knows only the formats that change no value: Snowflake's defaults do. */
  static String reading(VendorSql sql, Path file, String select, String format, int width) {
    String path = Sql.text(file.toString());
    Matcher csv = CSV.matcher(format);
    if (select == null && csv.matches() && sql.value(csv.group(1)).equals("\"")) {
      return Grammar.readingCsv(
          file, sql.forDuckDb(csv.group(2)), "\"", csv.group(3).equals("1"), width);
    }
    if (select == null && width == 1 && format.equals("TYPE = JSON NULL_IF = ()")) {
      return Grammar.readingLines(file);
    }
    if (select != null
        && format.matches("TYPE = PARQUET USE_VECTORIZED_SCANNER = TRUE .*NULL_IF = \\(\\)")) {
      return "SELECT %s FROM read_parquet(%s)".formatted(of(sql, select.replace("$1:", "")), path);
    }
    throw new UnsupportedOperationException("unknown file format: " + format);
  }

  static SQLException failure(SQLException duckDb) {
    String message = duckDb.getMessage();
    return message.matches("(?s).*(Conversion|Invalid Input|Constraint) Error.*")
        ? new SQLException(message, "22000", 100080)
        : new SQLException("SQL compilation error:\n" + message, "42000", 904);
  }
}
