package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * What a strategy does to one table, each edit after the last. In conditions and values, {@code t}
 * is a row of the table and {@code lading_s} one of the source. Names are quoted.
 */
public interface Edits {
  /**
   * The pairs of rows that belong together.
   *
   * @param source a table's name or a query in brackets
   * @param on the condition that joins it to the table
   * @param further empty, or AND and a condition that a pair must meet too
   */
  record Match(String source, String on, String further) {
    /** A query on DuckDB for a table's matched rows, as {@link #copy} would leave them. */
    public String copied(String table, List<String> columns) {
      String values =
          columns.stream()
              .map(name -> "cast_to_type(lading_s.%1$s, t.%1$s) AS %1$s".formatted(name))
              .collect(joining(", "));
      return "SELECT t.* REPLACE (%s) FROM %s AS t JOIN %s AS lading_s ON %s%s"
          .formatted(values, table, source, on, further);
    }
  }

  void delete(String condition);

  void delete(Match match);

  /** Gives the matched rows a value that does not depend on the source. */
  void set(Match match, String column, String value);

  /** Gives the matched rows the source's values of some columns. */
  void copy(Match match, List<String> columns);

  /** Adds the rows of a source that meet a condition. */
  void insert(List<String> columns, String values, String source, String condition);

  /** A condition that a row of the source is in none of the pairs, as the table is now. */
  String isUnmatched(Match match);

  /** Stands in for a condition with a window over the source, which most of its rows meet. */
  String ranking(String source, String condition);
}
