package dev.lading.warehouse;

import static java.util.stream.Collectors.joining;

import dev.lading.project.Traits;
import java.util.List;
import java.util.function.UnaryOperator;

/** Which entries to read of a table's ledger, which may have millions. */
public record Excerpt(Kind kind, List<String> replays) {
  /** In the order in which their files loaded. */
  public static final Excerpt ALL = new Excerpt(Kind.ALL, List.of());

  /** One of the last commit that may have changed a row. */
  public static final Excerpt LAST_CHANGE = new Excerpt(Kind.LAST_CHANGE, List.of());

  /** The last one that has the traits of the table's YAML. */
  public static final Excerpt LAST_TRAITS = new Excerpt(Kind.LAST_TRAITS, List.of());

  enum Kind {
    ALL,
    SINCE_REJECTS,
    LAST_CHANGE,
    LAST_TRAITS
  }

  /** As {@link #ALL}, from the first commit whose rejects are in one of some replay files. */
  public static Excerpt sinceRejectsOf(List<String> replays) {
    return new Excerpt(Kind.SINCE_REJECTS, replays);
  }

  /** A query for {@link Warehouse#privatePaths}, with parameters as for {@link #sql}. */
  public static String privatePaths(
      String ledger, String domain, UnaryOperator<String> column, UnaryOperator<String> text) {
    return "SELECT DISTINCT %s FROM %s WHERE %s = %s AND %s LIKE %s"
        .formatted(
            column.apply("path"),
            ledger,
            column.apply("domain"),
            text.apply(domain),
            column.apply("traits"),
            text.apply("%" + Traits.OF_PRIVACY + "%"));
  }

  /**
   * What follows the WHERE of a query on the ledger.
   *
   * @param ledger its name, or a query in brackets
   * @param ofTable the condition that the table's entries meet
   * @param column spells a column's name
   * @param text spells a text
   */
  public String sql(
      String ledger, String ofTable, UnaryOperator<String> column, UnaryOperator<String> text) {
    String sequence = column.apply("sequence");
    String inOrder = " ORDER BY %s, %s".formatted(sequence, column.apply("place"));
    String last = " ORDER BY %s DESC LIMIT 1".formatted(sequence);
    return ofTable
        + switch (kind) {
          case ALL -> inOrder;
          case SINCE_REJECTS ->
              " AND %1$s >= (SELECT MIN(%1$s) FROM %2$s WHERE %3$s AND %4$s IN (%5$s))%6$s"
                  .formatted(
                      sequence,
                      ledger,
                      ofTable,
                      column.apply("replay"),
                      replays.stream().map(text).collect(joining(", ")),
                      inOrder);
          case LAST_CHANGE ->
              " AND (NOT %s OR %s IS NOT NULL)%s"
                  .formatted(column.apply("empty"), column.apply("replaced"), last);
          case LAST_TRAITS -> " AND " + column.apply("traits") + " IS NOT NULL" + last;
        };
  }
}
