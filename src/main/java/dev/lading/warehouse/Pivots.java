package dev.lading.warehouse;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import java.util.Locale;

/**
 * DuckDB runs a PIVOT that lists no values as several statements, and then does not say how many
 * rows it has written. So such a query's rows first go to a temporary table.
 */
public final class Pivots {
  private static final String TABLE = "temp.lading_pivoted";

  private Pivots() {}

  /** A single statement's query for the same rows, which holds until the next call. */
  public static String settled(Session session, String query) {
    String isSeveral = "SELECT (json_serialize_sql(%s) ->> 'error')::BOOLEAN::INTEGER";
    if (!query.toLowerCase(Locale.ROOT).contains("pivot")
        || session.count(isSeveral.formatted(Sql.text(query))) == 0) {
      return query;
    }
    session.executeLong("CREATE OR REPLACE TEMPORARY TABLE " + TABLE + " AS " + query);
    return "SELECT * FROM " + TABLE;
  }
}
