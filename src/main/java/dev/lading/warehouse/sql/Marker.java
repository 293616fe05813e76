package dev.lading.warehouse.sql;

import dev.lading.engine.Rows;
import dev.lading.engine.Session;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.sql.Edits.Match;

/**
 * Turns joins and windows into {@link Marks}, for a batch whose rows have a {@link Rows#NUMBER}.
 * That compares only their keys, which unlike a write can be done under {@link Confinement}.
 */
public final class Marker {
  private static final String NEW_ROW = "lading_s." + Rows.NUMBER;

  private final Session session;
  private final boolean isLarge;
  private int made;

  public Marker(Session session, boolean isLarge) {
    this.session = session;
    this.isLarge = isLarge;
  }

  /**
   * A condition that a row is in one of the pairs.
   *
   * @param table its name, or a query in brackets
   * @param number that of the table's row or of the source's
   */
  public String isMatched(String table, Match match, String number) {
    return isAmong(
        "SELECT %s FROM %s AS t JOIN %s AS lading_s ON %s%s"
            .formatted(number, table, match.source(), match.on(), match.further()),
        number);
  }

  public String isUnmatched(String table, Match match) {
    return "NOT " + isMatched(table, match, NEW_ROW);
  }

  public String ranking(String source, String condition) {
    String others =
        "SELECT %s FROM %s AS lading_s QUALIFY NOT (%s)".formatted(NEW_ROW, source, condition);
    return "NOT " + isAmong(others, NEW_ROW);
  }

  /** A condition that a row's number is among those of a query. */
  public String isAmong(String numbers, String number) {
    String variable = "lading_marks_" + made++;
    return Marks.of(session, variable, numbers, isLarge).include(number);
  }
}
