package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB lets go of nothing until it reaches its limit, so a load's memory would grow with its
 * size. This brings the limit down to meet it.
 */
public final class MemoryLimit {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  /** Enough for each thread to join or sort any number of rows, by spilling. */
  static final long ROOM = (128L << 20) * Math.max(2, THREADS);

  static final long BLOCK_BYTES = 256 << 10;

  private static final long LEAST_SLACK = 32 << 20;

  private final DuckDBConnection database;

  /** Read once, since DuckDB rounds it down. */
  private @Nullable String limit;

  /** What the statement's CSV buffers took at first. Twice that is ample for those in use. */
  private long firstBuffers;

  private boolean lowered;
  private @Nullable Predicate<Use> lowersAt;
  private boolean keptHigh;
  private int tableRooms = 2;
  private long openBlockBytes;
  private Trimming trimming = Trimming.NOT_YET;

  private enum Trimming {
    NOT_YET,
    BEGUN,
    GIVEN_UP
  }

  /**
   * In bytes.
   *
   * @param blocks those of the file that can be dropped. Their tag also counts the marks of deleted
   *     rows, which cannot
   */
  private record Use(long all, long blocks, long buffers, long tables, long waiting, long limit) {}

  MemoryLimit(DuckDBConnection database) {
    this.database = database;
  }

  /**
   * Leaves a fixed room beside what DuckDB cannot let go of, until {@link #restore}. Statements
   * spill the rest to the scratch folder. None may be running.
   *
   * @param rooms how many parts of a statement, such as sorts and joins, get one each
   * @return false if it did nothing
   */
  public synchronized boolean lower(int rooms) {
    if (lowered || keptHigh) {
      return false;
    }
    // A connection can set nothing once its transaction has failed.
    try (Connection beside = database.duplicate()) {
      // This notes the limit to come back to.
      use(beside);
      visit(beside, LEAST_SLACK);
      // A sort or a join fills its room, and readers and writers need some beside it.
      leave(beside, rooms * ROOM + ROOM / 2 + 2 * openBlockBytes);
      return lowered;
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  /**
   * Lowers it in the midst of a long statement, once that has filled a room with temporary tables.
   * Its joins and sorts have taken what they need by then.
   */
  public synchronized void lowerOnceStaged() {
    lowersAt = use -> use.tables() > ROOM;
  }

  /**
   * The same for a COPY that keeps the order of its rows, once it has read far ahead of its file.
   * Until the file is begun, the rows that wait are the query's own.
   */
  public synchronized void lowerOnceAheadOf(Path file) {
    lowersAt = use -> use.waiting() > ROOM / 2 && file.toFile().length() > BLOCK_BYTES;
  }

  public synchronized boolean isLowered() {
    return lowered;
  }

  public synchronized void restore() {
    lowersAt = null;
    if (!lowered) {
      return;
    }
    lowered = false;
    try (Connection beside = database.duplicate()) {
      set(beside, requireNonNull(limit));
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  /** Has {@link #lower} do nothing from now on. */
  public synchronized void keepHigh() {
    keptHigh = true;
  }

  /** Leaves tables one room in place of two, for as long as rows wait in a temporary one. */
  public synchronized void staging(boolean stages) {
    tableRooms = stages ? 1 : 2;
  }

  /** Leaves each thread, beside those rooms, the block that it is filling for each column. */
  public synchronized void filling(List<Column> columns) {
    openBlockBytes = THREADS * BLOCK_BYTES * new DataType.Struct(columns).leaves();
  }

  /** Has statements run out of memory once they have spilled a few rooms' worth. */
  public Overrides spillLittle() {
    try (Connection beside = database.duplicate();
        Statement statement = beside.createStatement();
        ResultSet spilled =
            statement.executeQuery("SELECT sum(size) FROM duckdb_temporary_files()")) {
      spilled.next();
      return new Overrides(
          database, Map.of("max_temp_directory_size", (spilled.getLong(1) + 4 * ROOM) + "B"));
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  synchronized void beginStatement() {
    firstBuffers = 0;
  }

  /** A table can grow faster than {@link #trim} spills it, where a lower limit holds it back. */
  synchronized void lowerIfDue() {
    if (lowersAt == null || lowered || keptHigh) {
      return;
    }
    try (Connection beside = database.duplicate()) {
      if (lowersAt.test(use(beside))) {
        leave(beside, ROOM + 2 * openBlockBytes);
      }
    } catch (SQLException e) {
      // The next look tries again.
    }
  }

  /**
   * Drops what DuckDB does not need: all the blocks that it has written, and some of the CSV
   * buffers that it has read. Some stay, to make room for what a running statement takes meanwhile.
   *
   * <p>It also spills tables beyond their rooms. Those hold the row groups that are being filled,
   * and a whole block for each part of a column that waits to share one, which may be until the
   * end.
   */
  synchronized void trim() {
    if (lowered || trimming == Trimming.GIVEN_UP) {
      return;
    }
    try (Connection beside = database.duplicate()) {
      Use use = use(beside);
      firstBuffers = firstBuffers == 0 ? use.buffers() : firstBuffers;
      long cached =
          use.blocks()
              + Math.max(0, use.buffers() - 2 * firstBuffers)
              + Math.max(0, use.tables() - tableRooms * ROOM - openBlockBytes);
      long working = use.all() - cached;
      long slack = Math.max(LEAST_SLACK, working / 4);
      if (cached > slack + LEAST_SLACK) {
        trimming = Trimming.BEGUN;
        visit(beside, working + slack);
      }
    } catch (SQLException e) {
      // The statement meets the same fault, and reports it.
    }
  }

  /**
   * A statement that asks for much in the very moment of a {@link #trim} runs out of memory. If
   * that may have happened, this ends the trims and returns true.
   */
  synchronized boolean blamesTrimming(StatementException failure) {
    boolean blames = trimming == Trimming.BEGUN && !lowered && failure.isOutOfMemory();
    trimming = blames ? Trimming.GIVEN_UP : trimming;
    return blames;
  }

  private void leave(Connection beside, long room) throws SQLException {
    Use use = use(beside);
    if (use.all() + room < use.limit()) {
      set(beside, (use.all() + room) + "B");
      lowered = true;
    }
  }

  /** Lowers the limit for a moment, which drops blocks before it spills anything. */
  private void visit(Connection beside, long bytes) {
    try {
      set(beside, bytes + "B", requireNonNull(limit));
    } catch (SQLException e) {
      // More is in use. DuckDB has let go of the rest, and leaves the limit as it was.
    }
  }

  private Use use(Connection beside) throws SQLException {
    try (Statement statement = beside.createStatement();
        ResultSet use =
            statement.executeQuery(
                """
            SELECT sum(memory_usage_bytes),
              least(sum(memory_usage_bytes) FILTER (tag = 'BASE_TABLE'), (
                SELECT sum(approximate_size - dead_nodes) * %s FROM duckdb_eviction_queues()
                WHERE starts_with(queue_type, 'BLOCK'))),
              sum(memory_usage_bytes) FILTER (tag = 'CSV_READER'),
              sum(memory_usage_bytes) FILTER (tag = 'IN_MEMORY_TABLE'),
              sum(memory_usage_bytes) FILTER (tag = 'COLUMN_DATA'), current_setting('memory_limit') AS most,
              least(try(parse_formatted_bytes(most)), 1::BIGINT << 62)
            FROM duckdb_memory()"""
                    .formatted(BLOCK_BYTES))) {
      use.next();
      limit = limit == null ? use.getString(6) : limit;
      return new Use(
          use.getLong(1),
          use.getLong(2),
          use.getLong(3),
          use.getLong(4),
          use.getLong(5),
          use.getLong(7));
    }
  }

  private static void set(Connection beside, String... sizes) throws SQLException {
    try (Statement statement = beside.createStatement()) {
      statement.execute(
          Stream.of(sizes)
              .map(size -> "SET memory_limit = " + Sql.text(size))
              .collect(joining("; ")));
    }
  }
}
