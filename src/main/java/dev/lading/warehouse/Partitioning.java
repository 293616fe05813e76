package dev.lading.warehouse;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lading.engine.Forecast;
import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps a partitioned COPY within a fixed amount of memory.
 *
 * <p>DuckDB holds all the rows until the average partition has enough to flush, and cannot spill
 * all that it then makes of them. So a write that spills much is given up for two passes: the first
 * deals the partitions out to buckets, and the second writes one bucket at a time.
 *
 * @param keys expressions that tell the partitions apart
 */
public record Partitioning(
    Session session, Scratch scratch, List<Column> columns, Forecast forecast, List<String> keys) {
  /** DuckDB keeps 100 files open. */
  private static final int BUCKETS = 64;

  private static final int FLUSHED_VALUES = 800_000;
  private static final int USUAL_ROW_BYTES = 128;
  private static final String BUCKET = Sql.ownColumn("bucket");

  /**
   * The rows of some whole partitions.
   *
   * @param isStored whether its query only reads files, and so is cheap to run again
   */
  public record Share(String query, boolean isStored, DoubleConsumer progress) {}

  /**
   * Runs a query of the columns, perhaps twice, and returns what the writer gave for each share.
   *
   * @param writer must write to a new place each time
   */
  public <T> List<T> write(String query, DoubleConsumer progress, Function<Share, T> writer) {
    return confined(
        () -> {
          try (Overrides unused = session.memoryLimit().spillLittle()) {
            return List.of(writer.apply(new Share(query, false, progress)));
          } catch (StatementException e) {
            if (!e.mayLackRoom()) {
              throw e;
            }
          }
          try (Scratch buckets = scratch.part()) {
            deal(query, buckets.folder(), progress);
            return filesIn(buckets).stream().map(files -> writer.apply(shareOf(files))).toList();
          }
        });
  }

  /** The same for a user's query, which runs once and with all the memory that it needs. */
  public <T> List<T> writeResult(String query, Function<Share, T> writer) {
    try (Scratch buckets = scratch.part()) {
      long count = deal(query, buckets.folder(), share -> {});
      List<List<Path>> files = filesIn(buckets);
      // Few rows need no room, and a statement for each bucket would only slow them.
      return count > 0 && count <= flushedRows(LongRows.GROUP_ROWS)
          ? List.of(writer.apply(shareOf(files.stream().flatMap(List::stream).toList())))
          : confined(() -> files.stream().map(each -> writer.apply(shareOf(each))).toList());
    }
  }

  public boolean isOnePartition(String query) {
    String distinct = "SELECT DISTINCT %s FROM (%s)".formatted(String.join(", ", keys), query);
    return session.count("SELECT count(*) FROM (" + distinct + ")") == 1;
  }

  private <T> T confined(Supplier<T> work) {
    try (Overrides unused = flushingAt(LongRows.GROUP_ROWS)) {
      return Confinement.partitioning(session, work);
    }
  }

  /** Returns the count of the rows. */
  private long deal(String query, Path folder, DoubleConsumer progress) {
    // Small row groups do no harm here, and DuckDB holds fewer rows for them.
    try (Overrides unused = flushingAt(4096)) {
      return session.update(
          "COPY (SELECT *, hash(%1$s) %% %2$s AS %3$s FROM (%4$s)) TO %5$s (%6$s, COMPRESSION lz4, PARTITION_BY (%3$s))"
              .formatted(
                  String.join(", ", keys),
                  BUCKETS,
                  BUCKET,
                  query,
                  Sql.text(folder.toString()),
                  Session.asParquet()),
          progress);
    }
  }

  /** Those of each bucket that has rows. */
  private static List<List<Path>> filesIn(Scratch buckets) {
    return List.copyOf(
        buckets.files().stream()
            .collect(groupingBy(Path::getParent, TreeMap::new, toList()))
            .values());
  }

  private static Share shareOf(List<Path> files) {
    return new Share("FROM " + Sql.parquet(files), true, share -> {});
  }

  /** DuckDB holds some ten times this many rows, however many or long their values are. */
  private int flushedRows(int most) {
    long byValues = FLUSHED_VALUES / new DataType.Struct(columns).leaves();
    long byBytes = (long) most * USUAL_ROW_BYTES / Math.max(USUAL_ROW_BYTES, forecast.rowBytes());
    return (int) Math.max(1, Math.min(byValues, byBytes));
  }

  private Overrides flushingAt(int mostRows) {
    return session.override(
        Map.of("partitioned_write_flush_threshold", Integer.toString(flushedRows(mostRows))));
  }
}
