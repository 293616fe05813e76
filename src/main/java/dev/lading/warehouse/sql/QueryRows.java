package dev.lading.warehouse.sql;

import dev.lading.engine.Rows;
import dev.lading.engine.Session;
import dev.lading.warehouse.Target;

/**
 * The {@link Winners} among a task's rows, where the engine has stored them.
 *
 * @param query gives the target's columns and a {@link Rows#NUMBER}
 */
public record QueryRows(String query, Rows.Stored stored) {
  /** From so many on, their keys alone take much memory. */
  private static final long LARGE_COUNT = 250_000;

  /** Takes a query like {@link #query} for all the rows. */
  public static QueryRows winning(Session session, Target target, String rows, long count) {
    boolean isLarge = count >= LARGE_COUNT;
    if (!Winners.keepsOnePerKey(target.strategy())) {
      return new QueryRows(rows, new Rows.Stored(count, isLarge));
    }
    String numbers =
        new Winners(DuckDbDialect.TEMPORARY, target).losers(Rows.NUMBER, "(" + rows + ")");
    Marks losers = Marks.ofLosers(session, numbers, isLarge);
    return new QueryRows(
        "SELECT * FROM (%s) AS r WHERE NOT %s".formatted(rows, losers.include(Rows.NUMBER)),
        new Rows.Stored(count - losers.count(), isLarge));
  }
}
