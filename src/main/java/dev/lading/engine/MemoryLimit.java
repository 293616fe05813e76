package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB lets go of nothing until it reaches its limit, so a load's memory would grow with its
 * size. This brings the limit down to meet it.
 */
public final class MemoryLimit {
  /** Enough for each thread to join or sort any number of rows, by spilling. */
  static final long ROOM = (128L << 20) * Math.max(2, Runtime.getRuntime().availableProcessors());

  private static final long LEAST_SLACK = 32 << 20;

  private final DuckDBConnection database;

  /** Read once, since DuckDB rounds it down. */
  private @Nullable String limit;

  /** What the statement's CSV buffers took at first. Twice that is ample for those in use. */
  private long firstBuffers;

  private boolean lowered;
  private boolean keptHigh;

  private record Use(long all, long blocks, long buffers, long limit) {}

  MemoryLimit(DuckDBConnection database) {
    this.database = database;
  }

  /**
   * Leaves a fixed room beside what DuckDB cannot let go of, until {@link #restore}. Statements
   * spill the rest to the scratch folder. None may be running.
   *
   * @return false if it did nothing
   */
  public synchronized boolean lower() {
    if (lowered || keptHigh) {
      return false;
    }
    // A connection can set nothing once its transaction has failed.
    try (Connection beside = database.duplicate()) {
      long most = use(beside).limit();
      visit(beside, LEAST_SLACK);
      // A sort or a join fills its room, and readers and writers need some beside it.
      long wanted = use(beside).all() + ROOM + ROOM / 2;
      if (wanted < most) {
        set(beside, wanted + "B");
        lowered = true;
      }
      return lowered;
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  public synchronized void restore() {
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

  synchronized void beginStatement() {
    firstBuffers = 0;
  }

  /**
   * Drops what DuckDB does not need: all the blocks that it has written, and some of the CSV
   * buffers that it has read. Some stay, to make room for what a running statement takes meanwhile.
   */
  synchronized void trim() {
    if (lowered) {
      return;
    }
    try (Connection beside = database.duplicate()) {
      Use use = use(beside);
      firstBuffers = firstBuffers == 0 ? use.buffers() : firstBuffers;
      long cached = use.blocks() + Math.max(0, use.buffers() - 2 * firstBuffers);
      long working = use.all() - cached;
      long slack = Math.max(LEAST_SLACK, working / 4);
      if (cached > slack + LEAST_SLACK) {
        visit(beside, working + slack);
      }
    } catch (SQLException e) {
      // The statement meets the same fault, and reports it.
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
            SELECT sum(memory_usage_bytes), sum(memory_usage_bytes) FILTER (tag = 'BASE_TABLE'),
              sum(memory_usage_bytes) FILTER (tag = 'CSV_READER'), current_setting('memory_limit') AS most,
              least(try(parse_formatted_bytes(most)), 1::BIGINT << 62)
            FROM duckdb_memory()""")) {
      use.next();
      limit = limit == null ? use.getString(4) : limit;
      return new Use(use.getLong(1), use.getLong(2), use.getLong(3), use.getLong(5));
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
