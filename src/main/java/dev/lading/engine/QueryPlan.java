package dev.lading.engine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The outline of DuckDB's plan for a query.
 *
 * @param operators the names of all but the scans
 * @param rows how many DuckDB expects of the scans
 */
record QueryPlan(Set<String> operators, long rows) {
  private static final String UNION = "UNION";
  private static final Set<String> ROW_BY_ROW = Set.of("PROJECTION", "FILTER", "UNNEST", UNION);

  /** A plan whose scans give all their rows, and leave any filter to the next operator. */
  static QueryPlan unfiltered(Session session, String query) {
    try (Overrides unused = session.override(Map.of("disabled_optimizers", "filter_pushdown"))) {
      return of(session, query);
    }
  }

  static QueryPlan of(Session session, String query) {
    List<String> plans = session.query("EXPLAIN (FORMAT json) " + query, row -> row.getString(2));
    Set<String> operators = new HashSet<>();
    long rows = 0;
    try (JsonParser plan = new JsonFactory().createParser(plans.get(plans.size() - 1))) {
      String operator = "";
      boolean inScan = false;
      for (JsonToken token = plan.nextToken(); token != null; token = plan.nextToken()) {
        String field = token == JsonToken.FIELD_NAME ? plan.currentName() : "";
        if (field.equals("name")) {
          operator = plan.nextTextValue();
        } else if (field.equals("children")) {
          plan.nextToken();
          inScan = plan.nextToken() == JsonToken.END_ARRAY;
          if (!inScan) {
            operators.add(operator);
          }
        } else if (field.equals("Estimated Cardinality") && inScan) {
          plan.nextToken();
          rows += plan.getValueAsLong();
          inScan = false;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new QueryPlan(operators, rows);
  }

  /** Whether each row passes straight through, whatever the others are and in whichever order. */
  boolean streams() {
    return ROW_BY_ROW.containsAll(operators);
  }

  boolean unites() {
    return operators.contains(UNION);
  }
}
