package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Session;
import dev.lading.warehouse.Confinement;
import java.util.List;

/**
 * Some rows, known by their numbers, as a bit for each in a variable of the engine's session. A
 * statement picks them out as it scans, so it needs no join, holds nothing, and keeps their order.
 *
 * @param variable it holds them until it is used again
 * @param blocks the ranges of numbers in which there are any
 */
public record Marks(String variable, List<Long> blocks, long count) {
  /** DuckDB copies a block for each 2,048 rows that it tests, and tries the blocks in turn. */
  private static final int BLOCK_BITS = 22;

  private static final int LAST = (1 << BLOCK_BITS) - 1;

  /**
   * Runs a query whose one column is a row's number.
   *
   * @param isLarge whether it compares so many rows that it needs {@link Confinement}
   */
  public static Marks of(Session session, String variable, String numbers, boolean isLarge) {
    return Confinement.when(isLarge, session, () -> of(session, variable, numbers));
  }

  /** Those of a query of {@link Winners#losers}, which hold until the next such are marked. */
  public static Marks ofLosers(Session session, String numbers, boolean isLarge) {
    return of(session, "lading_losers", numbers, isLarge);
  }

  private static Marks of(Session session, String variable, String numbers) {
    session.update(
        """
        SET VARIABLE %1$s = (SELECT map(list(block), list(bits)) FROM (
          SELECT n >> %2$s AS block, bitstring_agg(n & %3$s, 0, %3$s) AS bits
          FROM (%4$s) AS marked(n) GROUP BY block))"""
            .formatted(variable, BLOCK_BITS, LAST, numbers),
        share -> {});
    record Block(long number, long count) {}
    List<Block> blocks =
        session.query(
            "SELECT block.key, bit_count(block.value) FROM unnest(map_entries(getvariable('%s'))) AS blocks(block)"
                .formatted(variable),
            row -> new Block(row.getLong(1), row.getLong(2)));
    return new Marks(
        variable,
        blocks.stream().map(Block::number).toList(),
        blocks.stream().mapToLong(Block::count).sum());
  }

  /** A condition, never NULL, that the row with this number is one of them. */
  public String include(String number) {
    if (blocks.isEmpty()) {
      return "FALSE";
    }
    // A block that each row looked up for itself would be copied for each.
    return blocks.stream()
        .map(
            block ->
                "WHEN %1$s THEN get_bit(getvariable('%2$s')[%1$s], (%3$s & %4$s)::INTEGER) = 1"
                    .formatted(block, variable, number, LAST))
        .collect(joining(" ", "(CASE " + number + " >> " + BLOCK_BITS + " ", " ELSE FALSE END)"));
  }
}
