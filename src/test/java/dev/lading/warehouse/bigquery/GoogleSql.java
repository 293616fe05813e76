package dev.lading.warehouse.bigquery;

import static dev.lading.warehouse.standin.VendorSql.NAME;

import dev.lading.warehouse.standin.Database;
import dev.lading.warehouse.standin.VendorSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs one job's statements on DuckDB, under BigQuery's rules. It refuses any that it does not
 * know.
 */
final class GoogleSql {
  private static final String TABLE = NAME + "\\.(" + NAME + ")\\.(" + NAME + ")";
  private static final Pattern FOREIGN =
      Pattern.compile(
          "\"|::|\\b(VARCHAR|TIMESTAMPTZ|DOUBLE|BLOB|TRY_CAST|TEMPORARY|regexp_full_match)\\b|CAST\\(.* AS BIGNUMERIC\\(");
  private static final List<String> REWRITES =
      List.of(
          NAME + "\\.(?=" + NAME + "\\." + NAME + ")",
          "",
          "UNNEST\\(((?:[^()]|\\([^()]*\\))+)\\) AS (\\w+) WITH OFFSET AS (\\w+)",
          "UNNEST($1) WITH ORDINALITY AS $2s($2, $3)",
          "\\bINT64\\b",
          "BIGINT",
          "\\bFLOAT64\\b",
          "DOUBLE",
          "\\bBYTES\\b",
          "BLOB",
          "\\bTIMESTAMP\\b(?!\\()",
          "TIMESTAMPTZ",
          "\\bNUMERIC\\b",
          "DECIMAL(38, 9)",
          "\\bBIGNUMERIC\\b(?!\\()",
          "DECIMAL(38, 18)",
          "\\bBIGNUMERIC\\b",
          "DECIMAL",
          "\\bSAFE_CAST\\b",
          "TRY_CAST",
          "\\bTIMESTAMP_SUB\\((.+?), (INTERVAL[^)]+)\\)",
          "($1 - $2)",
          "\\bREGEXP_CONTAINS\\b",
          "regexp_matches",
          "\\bJSON_VALUE\\b",
          "exact_json_text",
          "\\bJSON_QUERY\\b",
          "exact_json",
          "\\bJSON_QUERY_ARRAY\\b",
          "exact_json_items",
          "\\bPARSE_JSON\\b",
          "json",
          "\\bTO_JSON_STRING\\b",
          "to_json",
          "\\bTIMESTAMP\\(([^,]+), ([^)]+)\\)",
          "timezone($2, $1::TIMESTAMP)",
          "\\bSESSION_USER\\(\\)",
          "'loader@test.iam.gserviceaccount.com'");

  private final Catalog catalog;
  private final Connection session;
  private final VendorSql sql;
  private final Map<String, String> variables = new HashMap<>();
  private boolean inTransaction;
  private Database.Result last;
  private Matcher found;

  /** A failure, with the API's reason for it. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final String reason;

    Refusal(String reason, String message) {
      super(message);
      this.reason = reason;
    }
  }

  private GoogleSql(Catalog catalog, Connection session, String text) {
    this.catalog = catalog;
    this.session = session;
    this.sql = VendorSql.of(text, '`', true);
  }

  /** Gives the last statement's result. What is not committed by the end is rolled back. */
  static Database.Result run(Catalog catalog, String text) {
    try (Connection session = catalog.database.connect()) {
      GoogleSql script = new GoogleSql(catalog, session, text);
      for (String statement : script.sql.bare().replace("; END IF", "").split(" ?; ?", 0)) {
        script.run(statement);
      }
      return script.last;
    } catch (SQLException e) {
      String message = e.getMessage();
      if (message.contains("Conflict on")) {
        throw new Refusal(
            "invalidQuery", "Transaction is aborted due to concurrent update against table");
      }
      message =
          message.replaceFirst(
              ".*NOT NULL constraint failed: .*\\.(.*)", "Required field $1 cannot be null");
      throw new Refusal(message.contains("does not exist") ? "notFound" : "invalidQuery", message);
    } catch (IllegalArgumentException e) {
      throw new Refusal("invalidQuery", e.getMessage());
    }
  }

  private void run(String statement) throws SQLException {
    require(!FOREIGN.matcher(statement).find(), "Syntax error in " + statement);
    if (is(statement, "DECLARE (\\w+) \\w+(?: DEFAULT (\\d+))?")) {
      variables.put(found.group(1), String.valueOf(found.group(2)));
    } else if (is(statement, "SET (\\w+) = (.*)")) {
      require(variables.containsKey(found.group(1)), "Undeclared variable");
      variables.put(
          found.group(1),
          value(found.group(2).replace("@@row_count", Long.toString(last.changed()))));
    } else if (is(statement, "IF (.*) THEN RAISE USING MESSAGE = (.*)")) {
      if (value(found.group(1)).equals("true")) {
        throw new Refusal("invalidQuery", value(found.group(2)));
      }
    } else if (is(statement, "(BEGIN|COMMIT) TRANSACTION")) {
      inTransaction = found.group(1).equals("BEGIN");
      execute(statement);
    } else if (is(statement, "(?:SELECT|WITH|INSERT) .*")) {
      execute(statement);
    } else if (is(statement, "(?:DELETE FROM|UPDATE|MERGE INTO) " + TABLE + " (.*)")) {
      String rest = found.group(3);
      require(
          statement.startsWith("MERGE") || rest.contains("WHERE "),
          "DELETE and UPDATE must have a WHERE clause");
      catalog.admitChange(table(), sql.forDuckDb(rest));
      execute(statement);
    } else {
      require(!inTransaction, "DDL statements are not supported in a transaction");
      synchronized (catalog) {
        define(statement);
      }
    }
  }

  private void define(String statement) throws SQLException {
    if (is(
        statement,
        "CREATE SCHEMA IF NOT EXISTS "
            + NAME
            + "\\.("
            + NAME
            + ")( OPTIONS \\(location = [^ ]+\\))?")) {
      execute("CREATE SCHEMA IF NOT EXISTS " + found.group(1));
    } else if (is(
        statement,
        "(?=CREATE TABLE IF NOT EXISTS "
            + TABLE
            + ")(.*?)((?: PARTITION BY (?:"
            + NAME
            + " ?|DATE\\("
            + NAME
            + "\\)))?(?: CLUSTER BY "
            + NAME
            + "(?:, "
            + NAME
            + "){0,3})?(?: ?OPTIONS \\(.*\\))?)")) {
      execute(found.group(3));
      catalog.extras(table()).layout = sql.forDuckDb(found.group(4)).strip();
    } else if (is(
        statement, "ALTER TABLE " + TABLE + " ALTER COLUMN (" + NAME + ") SET DATA TYPE (.*)")) {
      String before = catalog.typeOf(table(), sql.value(found.group(3)));
      require(
          before.matches("BIGINT|DECIMAL.*") && found.group(4).matches("(BIG)?NUMERIC"),
          "The column's type is not assignable to the new type");
      execute(statement);
    } else if (is(
        statement,
        "ALTER TABLE "
            + TABLE
            + " (ADD COLUMN IF NOT EXISTS (?!.*NOT NULL).*|(?:DROP|RENAME) COLUMN .*|ALTER COLUMN [^ ]+ DROP NOT NULL)")) {
      alter(found.group(3));
    } else if (is(
        statement,
        "ALTER TABLE " + TABLE + " SET OPTIONS \\((partition_expiration_days = \\d+)\\)")) {
      Catalog.Extras extras = catalog.extras(table());
      extras.layout =
          extras.layout.replaceFirst("partition_expiration_days = \\d+", found.group(3));
      execute("SELECT 1 FROM %s.%s LIMIT 0".formatted(found.group(1), found.group(2)));
    } else if (is(statement, "DROP TABLE " + TABLE)) {
      catalog.drop(table());
    } else if (is(
        statement,
        "GRANT (" + NAME + ") ON TABLE " + NAME + "\\.(" + NAME + ")\\.(" + NAME + ") TO (.*)")) {
      require(
          sql.value(found.group(1)).startsWith("roles/"),
          "Role is not supported for this resource");
      catalog
          .extras(List.of(sql.value(found.group(2)), sql.value(found.group(3))))
          .grants
          .add(sql.forDuckDb(found.group(1) + " " + found.group(4)));
    } else if (is(
        statement,
        "CREATE OR REPLACE ROW ACCESS POLICY "
            + NAME
            + " ON "
            + TABLE
            + " GRANT TO \\((.*?)\\) FILTER USING \\((.*)\\)")) {
      execute(
          "SELECT COUNT(*) FROM %s.%s WHERE %s"
              .formatted(found.group(1), found.group(2), found.group(4)));
      catalog
          .extras(table())
          .policies
          .put(sql.forDuckDb(found.group(3)), sql.forDuckDb(found.group(4)).strip());
    } else {
      throw new Refusal("invalidQuery", "Syntax error: the stand-in does not know " + statement);
    }
  }

  private void alter(String actions) throws SQLException {
    Catalog.Extras extras = catalog.extras(table());
    for (String action : actions.split(", (?=(ADD|DROP) COLUMN )", -1)) {
      require(
          !action.matches("(DROP|RENAME) .*")
              || (extras.policies.isEmpty()
                  && !extras.layout.contains(sql.forDuckDb(action.split("[ ,]", -1)[2]))),
          "Row access policies, partitioning or clustering keep the column as it is");
      execute("ALTER TABLE %s.%s %s".formatted(found.group(1), found.group(2), action));
    }
  }

  private String value(String expression) throws SQLException {
    return String.valueOf(
        Database.run(session, translate("SELECT " + expression)).rows().get(0).get(0));
  }

  private void execute(String statement) throws SQLException {
    last = Database.run(session, translate(statement));
  }

  private String translate(String statement) {
    String text = withStructsBuilt(statement);
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      text = text.replace(variable.getKey(), "(" + variable.getValue() + ")");
    }
    for (int index = 0; index < REWRITES.size(); index += 2) {
      text = text.replaceAll(REWRITES.get(index), REWRITES.get(index + 1));
    }
    for (String before = ""; !before.equals(text); ) {
      before = text;
      text =
          text.replaceAll("ARRAY<([^<>]*)>", "$1[]").replaceAll("STRUCT<([^<>]*)>", "STRUCT($1)");
    }
    return sql.forDuckDb(text);
  }

  /** DuckDB makes a struct of a subquery's row. */
  private static String withStructsBuilt(String text) {
    int start = text.lastIndexOf("STRUCT(");
    if (start < 0) {
      return text;
    }
    int open = start + "STRUCT".length();
    int end = open;
    for (int depth = 0; end == open || depth > 0; end++) {
      depth += text.charAt(end) == '(' ? 1 : text.charAt(end) == ')' ? -1 : 0;
    }
    return withStructsBuilt(
        text.substring(0, start)
            + "(SELECT built FROM (SELECT "
            + text.substring(open + 1, end)
            + " AS built)"
            + text.substring(end));
  }

  private List<String> table() {
    return List.of(sql.value(found.group(1)), sql.value(found.group(2)));
  }

  private boolean is(String statement, String form) {
    found = Pattern.compile(form).matcher(statement);
    return found.matches();
  }

  static void require(boolean rule, String otherwise) {
    if (!rule) {
      throw new Refusal("invalidQuery", otherwise);
    }
  }
}
