package dev.lading.warehouse.iceberg;

import static java.util.stream.Collectors.joining;

import dev.lading.warehouse.sql.Edits;
import dev.lading.warehouse.sql.Marker;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types.StructType;

/**
 * Edits to the rows of some data files, as a query for what takes their place. So they go from the
 * old files straight to the new ones.
 */
final class Rewrite implements Edits {
  static final String ROW = "t." + TableReader.NUMBER;

  private final StructType columns;
  private final Marker marker;

  /** They are not matched, and no strategy needs them to be. */
  private final List<String> inserted = new ArrayList<>();

  private final List<String> deleted = new ArrayList<>(List.of("FALSE"));

  /** Conditions for rows that still match, and are written among the inserted ones. */
  private final List<String> moved = new ArrayList<>();

  private String rows;

  /**
   * Starts with no edits.
   *
   * @param rows a query for the columns and a {@link TableReader#NUMBER}
   */
  Rewrite(String rows, StructType columns, Marker marker) {
    this.rows = "(" + rows + ")";
    this.columns = columns;
    this.marker = marker;
  }

  /** In brackets, the files' rows that are left. */
  String kept() {
    return "(FROM %s AS t WHERE NOT (%s))".formatted(rows, String.join(" OR ", deleted));
  }

  /** Whether the query holds the batch's rows while it runs. */
  boolean joins() {
    return !moved.isEmpty();
  }

  String query() {
    String staying =
        moved.stream()
            .map(condition -> " AND NOT " + condition)
            .collect(joining("", "FROM " + kept() + " AS t WHERE TRUE", ""));
    return Conversion.query(staying, columns, columns) + String.join("", inserted);
  }

  @Override
  public void delete(String condition) {
    deleted.add(
        marker.isAmong("SELECT %s FROM %s AS t WHERE %s".formatted(ROW, kept(), condition), ROW));
  }

  @Override
  public void delete(Match match) {
    deleted.add(marker.isMatched(kept(), match, ROW));
  }

  @Override
  public void set(Match match, String column, String value) {
    rows =
        "(SELECT * REPLACE (CASE WHEN %1$s THEN cast_to_type(%3$s, t.%2$s) ELSE t.%2$s END AS %2$s) FROM %4$s AS t)"
            .formatted(marker.isMatched(kept(), match, ROW), column, value, rows);
  }

  /** Only the matched rows are joined. The others keep their order, and so their partitions'. */
  @Override
  public void copy(Match match, List<String> names) {
    String isMatched = marker.isMatched(kept(), match, ROW);
    moved.add(isMatched);
    add(match.copied("(FROM %s AS t WHERE %s)".formatted(kept(), isMatched), names));
  }

  @Override
  public void insert(List<String> names, String values, String source, String condition) {
    // The first part has no rows, and lends the columns that the second lacks.
    String added =
        "FROM %s WHERE FALSE UNION ALL BY NAME FROM (SELECT %s FROM %s AS lading_s WHERE %s) AS inserted(%s)"
            .formatted(rows, values, source, condition, String.join(", ", names));
    add(added);
  }

  @Override
  public String isUnmatched(Match match) {
    return marker.isUnmatched(kept(), match);
  }

  @Override
  public String ranking(String source, String condition) {
    return marker.ranking(source, condition);
  }

  private void add(String query) {
    inserted.add(" UNION ALL " + Conversion.query(query, columns, columns));
  }
}
