package dev.lading.warehouse.iceberg;

import dev.lading.engine.Forecast;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.Partitioning;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Writes rows partitioned and sorted, in a fixed amount of memory.
 *
 * @param order the quoted columns to sort by
 */
record Arrangement(ParquetWriter writer, List<String> order) {
  /**
   * Runs a query that gives the schema's columns, perhaps twice.
   *
   * @param holdsRows whether the query itself would fill memory
   */
  List<StagedFile> write(String query, boolean holdsRows, DoubleConsumer progress) {
    if (!writer.spec().isPartitioned()) {
      return Confinement.when(
          holdsRows || !order.isEmpty(),
          writer.session(),
          () -> writer.write(sorted(query), progress));
    }
    Partitioning partitioning =
        new Partitioning(
            writer.session(),
            writer.scratch(),
            IcebergTypes.columns(writer.schema().asStruct()),
            Forecast.NONE,
            new Partitions(writer.schema(), writer.spec()).values());
    return partitioning
        .write(
            query,
            progress,
            share ->
                share.isStored() && partitioning.isOnePartition(share.query())
                    ? writer.writeUndivided(sorted(share.query()))
                    : writer.write(sorted(share.query()), share.progress()))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private String sorted(String query) {
    return order.isEmpty() ? query : "FROM (" + query + ") ORDER BY " + String.join(", ", order);
  }
}
