package dev.lading.warehouse;

import dev.lading.schema.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a table's audit rows go. In the table's own warehouse they are part of its commit. In
 * another they follow that commit, so they never tell of rows that were not loaded.
 */
public record AuditTrail(Warehouse home, Warehouse sink, TableName table) {
  /** The part of a receipt to commit with the rows. */
  public Receipt within(Receipt receipt) {
    return sink == home ? receipt : receipt.forLedger();
  }

  /** Whether some of a receipt cannot be part of its commit. */
  public boolean leavesOut(Receipt receipt) {
    return sink != home && !AuditRows.of(receipt.withFiles(List.of()), table, 0).isEmpty();
  }

  /**
   * Writes the rest of a committed receipt, and what was found since. A second call adds nothing.
   */
  public void after(Receipt receipt, List<Receipt.Finding> findings) {
    record((sink == home ? receipt.forLedger() : receipt).sequel(findings));
  }

  /** For a table whose private values may have been recorded before it had its rules. */
  public void withhold(Instant before) {
    // The sink may have been set since.
    Stream.of(home, sink)
        .distinct()
        .forEach(each -> each.withhold(table, before.truncatedTo(ChronoUnit.MICROS)));
  }

  /** Writes a receipt that has no files, in a commit of its own. */
  public void record(Receipt receipt) {
    if (AuditRows.of(receipt, table, 0).isEmpty()) {
      return;
    }
    Retries.withBackoff(
        () -> {
          long sequence = sink.history(table, List.of()).sequence();
          try (TableLoad load = sink.begin(Target.appending(table, List.of(), sequence))) {
            return load.commit(receipt);
          }
        });
  }
}
