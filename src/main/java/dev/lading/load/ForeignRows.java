package dev.lading.load;

import dev.lading.engine.Plan;
import dev.lading.error.LadingException;
import dev.lading.project.Traits;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Census;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.LedgerEntry.Reach;
import dev.lading.warehouse.Warehouse;
import java.util.List;

/**
 * The rows of a table that came from none of its files, but from another tool or from a person. A
 * reload would lose them.
 *
 * @param rows those that the table has, or 0 if its files need not give as many
 */
record ForeignRows(long rows) {
  /** Fails at once if the table has more rows than were loaded, or some that name no file. */
  static ForeignRows before(Destination destination) {
    Warehouse warehouse = destination.warehouse;
    Definition definition = destination.definition;
    TableName table = definition.target();
    Census census = warehouse.census(table, destination.writing.design());
    List<LedgerEntry> ledger = warehouse.ledger(table, Excerpt.ALL);
    Reloads reloads = new Reloads(ledger.stream().filter(Reloads::isMark).toList());
    if (census.nameless() > 0
        && Reload.standing(ledger).stream().noneMatch(reloads::leaveNameless)) {
      refuse(census.nameless());
    }
    refuse(census.rows() - loadedRows(ledger));
    // Another strategy is meant to leave other rows.
    Traits now = Traits.of(definition.metadata());
    return new ForeignRows(
        destination.lastTraits().filter(now::hasStrategyOf).isPresent() ? census.rows() : 0);
  }

  /** Finds those that hid among the rows which later loads replaced. */
  void refuseLoss(Delivery.Delivered delivered) {
    Plan plan = delivered.plan();
    refuse(
        rows
            - delivered.rows()
            + delivered.superseded()
            - plan.rejects().count()
            - plan.filtered());
  }

  /** Since the last commit that took the place of all rows. */
  private static long loadedRows(List<LedgerEntry> ledger) {
    long since =
        ledger.stream()
            .filter(entry -> Reloads.isMark(entry) || entry.effect().replaced() == Reach.TABLE)
            .mapToLong(LedgerEntry::sequence)
            .max()
            .orElse(0);
    return ledger.stream()
        .filter(entry -> entry.sequence() >= since)
        .mapToLong(entry -> entry.effect().commitRows())
        .sum();
  }

  private static void refuse(long rows) {
    if (rows > 0) {
      throw LadingException.configuration(
          "It has rows that none of its files gives (%s), and a reload would lose them. Copy those that you need, and pass --discardRows."
              .formatted(rows));
    }
  }
}
