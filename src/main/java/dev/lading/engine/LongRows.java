package dev.lading.engine;

import dev.lading.format.RecordReader;
import dev.lading.format.Value;
import dev.lading.schema.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * Keeps memory flat for a large batch of long rows. DuckDB holds a row group in memory, unpacked,
 * until it is full. It sizes groups by their count of rows alone, gathers five on each thread, and
 * takes several more to keep the rows' order. Spilling is no way out: it takes half as long again
 * for long text, and runs out of memory all the same for thousands of columns.
 *
 * @param groupRows how many rows a group should have
 * @param writers how many threads should each fill groups of their own, or 0 for a batch that is
 *     left to DuckDB
 */
public record LongRows(int groupRows, int writers) {
  /** DuckDB's own size. */
  public static final int GROUP_ROWS = 122_880;

  private static final LongRows NONE = new LongRows(GROUP_ROWS, 0);
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final int VECTOR_ROWS = 2048;
  private static final long MOST_GROUP_BYTES = 256 << 20;
  private static final int LONG_ROW_BYTES = 512;
  private static final long LEAST_FILE_BYTES = 32 << 20;
  private static final int SAMPLE = 50;

  /** Judges a batch by its first records. */
  public static LongRows in(Plan plan) {
    return in(plan.sources(), plan.columns(), groupBytes(), THREADS);
  }

  /** Judges the result of a query. */
  public static LongRows in(Forecast result, List<Column> columns) {
    return of((double) result.rows(), (double) result.rowBytes(), columns, groupBytes(), THREADS);
  }

  private static long groupBytes() {
    return Math.min(MOST_GROUP_BYTES, Session.memory() / 4 / THREADS);
  }

  static LongRows in(List<Source> sources, List<Column> columns, long groupBytes, int threads) {
    try {
      long bytes = 0;
      for (Source source : sources) {
        bytes += Files.size(source.path());
      }
      if (bytes < LEAST_FILE_BYTES) {
        return NONE;
      }
      Source first = sources.get(0);
      Sample sample = Sample.of(first);
      double rows =
          first.layout() instanceof ParquetLayout parquet
              ? (double) parquet.rows(first.path()) * bytes / Files.size(first.path())
              : bytes / sample.characters;
      return of(rows, sample.valueBytes, columns, groupBytes, threads);
    } catch (IOException e) {
      // Loading meets the same fault, and names it.
      return NONE;
    }
  }

  private static LongRows of(
      double rows, double valueBytes, List<Column> columns, long groupBytes, int threads) {
    double rowBytes = Math.max(valueBytes, Long.BYTES * columns.size());
    int groupRows =
        (int)
            Math.min(
                GROUP_ROWS,
                VECTOR_ROWS * Math.max(1, (long) (groupBytes / rowBytes) / VECTOR_ROWS));
    // Beside its group, a thread holds a block of the file for each column.
    double writerBytes = groupRows * rowBytes + MemoryLimit.BLOCK_BYTES * columns.size();
    int writers = (int) Math.max(1, Math.min(threads, 1.5 * groupBytes * threads / writerBytes));
    // With less than a group for each thread, DuckDB would only copy the rows once more.
    return rowBytes >= LONG_ROW_BYTES && rows > groupRows * (long) threads
        ? new LongRows(groupRows, writers)
        : NONE;
  }

  /** Lets each thread write a group of its own as soon as it is full. */
  public Overrides giveUpOrder(Session session) {
    return session.override(
        writers == 0
            ? Map.of()
            : Map.of(
                "preserve_insertion_order",
                "false",
                "write_buffer_row_group_count",
                "1",
                "threads",
                Integer.toString(writers)));
  }

  /**
   * Has rows come in their file's order, whatever a connection's preActions have set. Several
   * threads would read any number of long ones ahead.
   */
  public Overrides keepOrder(Session session) {
    return session.override(
        writers == 0
            ? Map.of("preserve_insertion_order", "true")
            : Map.of("preserve_insertion_order", "true", "threads", "1"));
  }

  /** The mean size of a record, in its file and in memory. */
  private record Sample(double characters, double valueBytes) {
    static Sample of(Source source) throws IOException {
      LongSummaryStatistics texts = new LongSummaryStatistics();
      LongSummaryStatistics values = new LongSummaryStatistics();
      try (RecordReader reader = source.layout().open(source.path())) {
        while (texts.getCount() < SAMPLE && reader.next()) {
          texts.accept(reader.text().length());
          if (reader.problem() == null) {
            values.accept(bytes(reader.fields()));
          }
        }
      }
      return new Sample(Math.max(1, texts.getAverage()), values.getAverage());
    }

    private static long bytes(Value value) {
      if (value instanceof Value.Fields fields) {
        return bytes(fields.values());
      }
      if (value instanceof Value.Items items) {
        return bytes(items.values());
      }
      return Math.max(
          Long.BYTES, value instanceof Value.Scalar scalar ? scalar.text().length() : 0);
    }

    private static long bytes(List<Value> values) {
      return values.stream().mapToLong(Sample::bytes).sum();
    }
  }
}
