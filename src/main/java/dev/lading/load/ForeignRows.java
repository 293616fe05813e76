package dev.lading.load;

import dev.lading.engine.Plan;
import dev.lading.error.LadingException;
import dev.lading.project.Traits;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Census;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Warehouse;
import java.util.List;

/**
 * The rows of a table that came from none of its files, but from another tool or from a person. A
 * reload would lose them.
 *
 * @param rows those that the table has, or 0 if its files need not give as many
 */
record ForeignRows(TableName table, long rows) {
  /** Fails at once if some rows name no file, although each load has named its own. */
  static ForeignRows before(Destination destination) {
    Warehouse warehouse = destination.warehouse;
    Definition definition = destination.definition;
    TableName table = definition.target();
    Census census = warehouse.census(table, destination.writing.design());
    if (census.nameless() > 0) {
      Reloads reloads = Reloads.of(warehouse, table);
      List<LedgerEntry> loads = Reload.standing(warehouse.ledger(table, Excerpt.ALL));
      if (loads.stream().noneMatch(reloads::leaveNameless)) {
        throw refusal(table, census.nameless());
      }
    }
    // Another strategy is meant to leave other rows.
    boolean comparable = destination.lastTraits().hasStrategyOf(Traits.of(definition.metadata()));
    return new ForeignRows(table, comparable ? census.rows() : 0);
  }

  void refuseLoss(Delivery.Delivered delivered) {
    Plan plan = delivered.plan();
    long accounted =
        delivered.rows() - delivered.superseded() + plan.rejects().count() + plan.filtered();
    if (rows > accounted) {
      throw refusal(table, rows - accounted);
    }
  }

  private static LadingException refusal(TableName table, long rows) {
    return LadingException.configuration(
        "%s has rows that none of its files gives (%s), and a reload would lose them. Copy those that you need, and pass --discardRows."
            .formatted(table, rows));
  }
}
