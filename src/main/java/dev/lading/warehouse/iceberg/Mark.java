package dev.lading.warehouse.iceberg;

import dev.lading.warehouse.AuditLayout;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The last batch that a table took. It is kept in the table's properties, which outlive the expiry
 * of snapshots and the compaction of files.
 *
 * @param tableId tells the table from an earlier one of its name
 */
record Mark(String tableId, long sequence, String batchId) {
  private static final String SEQUENCE = "lading.sequence";
  static final String BATCH = "lading.batch";

  private static final String LAYOUT = "lading.layout";

  /** The properties that say in which form a table has Lading's records. */
  static final Map<String, String> CURRENT_LAYOUT = Map.of(LAYOUT, "" + AuditLayout.CURRENT);

  static void refuseNewerLayout(Table table) {
    AuditLayout.refuseNewer(
        PropertyUtil.propertyAsInt(table.properties(), LAYOUT, 1), table.name());
  }

  static Mark of(Table table) {
    refuseNewerLayout(table);
    return new Mark(
        table.uuid().toString(),
        Long.parseLong(table.properties().getOrDefault(SEQUENCE, "0")),
        table.properties().getOrDefault(BATCH, ""));
  }

  boolean hasBatch() {
    return !batchId.isEmpty();
  }

  void writeTo(Transaction transaction) {
    transaction
        .updateProperties()
        .set(SEQUENCE, Long.toString(sequence))
        .set(BATCH, batchId)
        .set(LAYOUT, Integer.toString(AuditLayout.CURRENT))
        .commit();
  }
}
