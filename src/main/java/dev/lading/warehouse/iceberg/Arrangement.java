package dev.lading.warehouse.iceberg;

import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import dev.lading.warehouse.Confinement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.types.TypeUtil;

/**
 * Writes rows partitioned and sorted, in a fixed amount of memory.
 *
 * <p>DuckDB holds all the rows until the average partition has enough to flush, and cannot spill
 * all that it then makes of them. So a write that spills much is given up for two passes: the first
 * deals the partitions out to buckets, and the second writes one bucket at a time.
 *
 * @param order the quoted columns to sort by
 */
record Arrangement(ParquetWriter writer, List<String> order) {
  /** DuckDB keeps 100 files open. */
  private static final int BUCKETS = 64;

  private static final int FLUSHED_VALUES = 800_000;
  private static final String BUCKET = Sql.ownColumn("bucket");

  /**
   * Runs a query that gives the schema's columns, perhaps twice.
   *
   * @param holdsRows whether the query itself would fill memory
   */
  List<StagedFile> write(String query, boolean holdsRows, DoubleConsumer progress) {
    return writer.spec().isPartitioned()
        ? Confinement.partitioning(session(), () -> partitioned(query, progress))
        : Confinement.when(
            holdsRows || !order.isEmpty(), session(), () -> writer.write(sorted(query), progress));
  }

  private List<StagedFile> partitioned(String query, DoubleConsumer progress) {
    try (Overrides unusedFlushing = flushingAt(LongRows.GROUP_ROWS)) {
      try (Overrides unused = session().memoryLimit().spillLittle()) {
        return writer.write(sorted(query), progress);
      } catch (StatementException e) {
        if (!e.mayLackRoom()) {
          throw e;
        }
      }
      return inBuckets(query, progress);
    }
  }

  private List<StagedFile> inBuckets(String query, DoubleConsumer progress) {
    String keys = String.join(", ", new Partitions(writer.schema(), writer.spec()).values());
    List<StagedFile> files = new ArrayList<>();
    try (Scratch scratch = writer.scratch().part()) {
      for (String rows : deal(query, keys, scratch.newFile(), progress)) {
        String partitions = "SELECT count(*) FROM (SELECT DISTINCT %s %s)".formatted(keys, rows);
        files.addAll(
            session().count(partitions) == 1
                ? writer.writeUndivided(sorted(rows))
                : writer.write(sorted(rows), share -> {}));
      }
    }
    return files;
  }

  /** Returns a query for each bucket that has rows. */
  private List<String> deal(String query, String keys, Path folder, DoubleConsumer progress) {
    // Small row groups do no harm here, and DuckDB holds fewer rows for them.
    try (Overrides unused = flushingAt(4096)) {
      session()
          .update(
              "COPY (SELECT *, hash(%1$s) %% %2$s AS %3$s FROM (%4$s)) TO %5$s (%6$s, COMPRESSION lz4, PARTITION_BY (%3$s))"
                  .formatted(
                      keys,
                      BUCKETS,
                      BUCKET,
                      query,
                      Sql.text(folder.toString()),
                      Session.asParquet()),
              progress);
    }
    return IntStream.range(0, BUCKETS)
        .mapToObj(bucket -> folder.resolve(BUCKET + "=" + bucket))
        .filter(Files::exists)
        .map(bucket -> "FROM " + Sql.parquet(List.of(bucket.resolve("*.parquet"))))
        .toList();
  }

  /** DuckDB would hold as many rows of a thousand columns as of ten. */
  private Overrides flushingAt(int mostRows) {
    int columns = TypeUtil.getProjectedIds(writer.schema()).size();
    int rows = Math.max(1, Math.min(mostRows, FLUSHED_VALUES / columns));
    return session().override(Map.of("partitioned_write_flush_threshold", Integer.toString(rows)));
  }

  private String sorted(String query) {
    return order.isEmpty() ? query : "FROM (" + query + ") ORDER BY " + String.join(", ", order);
  }

  private Session session() {
    return writer.session();
  }
}
