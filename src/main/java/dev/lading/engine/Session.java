package dev.lading.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.lading.error.LadingException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One connection to DuckDB in this process, sized for the machine or its container. */
public final class Session implements AutoCloseable {
  /** Has a column's values begin in a whole block. Smaller parts cannot be spilled. */
  public static final Map<String, String> WHOLE_BLOCKS =
      Map.of("initial_column_segment_size", Long.toString(MemoryLimit.BLOCK_BYTES));

  /** Keeping track of progress costs DuckDB a twentieth of a load, and only a terminal shows it. */
  private static final boolean WATCHED = Boolean.getBoolean("lading.terminal");

  /** No ALTER is among them, since a checkpoint would read back all that a watch had spilled. */
  private static final Pattern ONE_CHANGE =
      Pattern.compile("(?i)\\s*(?:COPY|CREATE|DELETE|INSERT|MERGE|SET|UPDATE)\\s[^;]*+;?\\s*");

  private final DuckDBConnection connection;
  private final MemoryLimit limit;
  private final EmptyInserts emptyInserts;

  /** Reads one row of a result. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** A column, with its type as DuckDB spells it. */
  public record Described(String name, String type) {}

  private Session(DuckDBConnection connection) {
    this.connection = connection;
    this.limit = new MemoryLimit(connection);
    this.emptyInserts = new EmptyInserts(connection);
  }

  /** Loads DuckDB's library and its driver, which takes as long as starting a small run does. */
  public static void warmUp() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
      Class.forName(DuckDBDriver.class.getName());
      memory();
    } catch (ClassNotFoundException | LinkageError e) {
      // Opening a session meets the same failure, and reports it.
    }
  }

  /**
   * Opens a database.
   *
   * @param file its file, or empty for one in memory
   * @param zone the zone of times that name none
   */
  public static Session open(String file, boolean readOnly, Path scratch, ZoneId zone) {
    Properties settings = new Properties();
    settings.setProperty("duckdb.read_only", Boolean.toString(readOnly));
    // A run must never download code.
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("temp_directory", scratch.resolve("spill").toString());
    settings.setProperty("threads", Integer.toString(Runtime.getRuntime().availableProcessors()));
    settings.setProperty("memory_limit", memory() / 2 + "B");
    // Each file is read once, so a cache of them only takes memory.
    settings.setProperty("enable_external_file_cache", "false");
    settings.setProperty("jdbc_stream_results", "true");
    try {
      Session session = start("jdbc:duckdb:" + file, settings);
      session.keepTimeIn(nameOf(zone));
      session.execute(
          "SET enable_progress_bar_print = false; SET enable_progress_bar = " + WATCHED);
      // A checkpoint would write all of a large load again, only to fill up its last row groups.
      session.execute("SET max_vacuum_tasks = 0");
      return session;
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  private static Session start(String url, Properties settings) throws SQLException {
    try {
      return new Session((DuckDBConnection) new DuckDBDriver().connect(url, settings));
    } catch (SQLException e) {
      if (!new StatementException(e).isOutOfMemory()) {
        throw e;
      }
      // A killed run may have left a large table's new column in the log.
      settings.putAll(WHOLE_BLOCKS);
      Session session = new Session((DuckDBConnection) new DuckDBDriver().connect(url, settings));
      WHOLE_BLOCKS.keySet().forEach(name -> session.execute("RESET " + name));
      return session;
    }
  }

  /**
   * The options of a COPY to Parquet. Each thread holds a row group in memory, which by its count
   * of rows alone would be gigabytes of long ones.
   */
  public static String asParquet() {
    return "FORMAT parquet, ROW_GROUP_SIZE_BYTES " + Math.min(64 << 20, memory() / 32);
  }

  public void execute(String sql) {
    stream(sql, result -> result);
  }

  /** Runs any statements and drops their results. A single change is watched, as in an update. */
  public void executeLong(String sql) {
    // The driver streams a last query: it computes only what is read, and loses an error. But it
    // lets nothing watch the statements before the last.
    String ended = ONE_CHANGE.matcher(sql).matches() ? sql : sql + "\n; SELECT 1";
    run(
        sql,
        () -> {
          try (Statement statement = connection.createStatement()) {
            return watched(
                statement,
                share -> {},
                () -> {
                  statement.execute(ended);
                  return EmptyInserts.UNKNOWN;
                });
          }
        });
  }

  /** Runs a short statement, and returns the number of rows that it changed. */
  public long update(String sql) {
    return run(
        sql,
        () -> {
          try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
          }
        });
  }

  /** Runs a statement that may be long. It reports its progress, and ends on an interrupt. */
  public long update(String sql, DoubleConsumer progress) {
    return run(
        sql,
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return watched(statement, progress, statement::executeLargeUpdate);
          }
        });
  }

  private long watched(Statement statement, DoubleConsumer progress, EmptyInserts.Work work)
      throws SQLException {
    try (StatementWatch unused = new StatementWatch(statement, progress, limit)) {
      return work.run();
    } catch (SQLException e) {
      Workers.stopIfInterrupted();
      StatementException failure = new StatementException(e);
      if (limit.blamesTrimming(failure)) {
        throw LadingException.passing(failure.getMessage(), failure);
      }
      throw e;
    }
  }

  /**
   * Runs a COPY that keeps the order of its rows. Left to itself DuckDB reads ahead of a slow disk,
   * by up to a quarter of its memory.
   */
  public long copyInOrder(String sql, DoubleConsumer progress) {
    return inFixedRoom(() -> update(sql, progress));
  }

  /** Has each sort, join and copy of some work plan for a fixed amount of memory. */
  public <T> T inFixedRoom(Supplier<T> work) {
    execute("SET operator_memory_limit = '" + MemoryLimit.ROOM + "B'");
    try {
      return work.get();
    } finally {
      try {
        execute("RESET operator_memory_limit");
      } catch (StatementException e) {
        // A failed transaction can set nothing. It then stays for a while, and fails no statement.
      }
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader) {
    List<T> rows = new ArrayList<>();
    stream(
        sql,
        result -> {
          while (result.next()) {
            rows.add(reader.read(result));
          }
          return rows;
        });
    return rows;
  }

  /** The columns that a query would give. */
  public List<Described> describe(String query) {
    return query("DESCRIBE " + query, row -> new Described(row.getString(1), row.getString(2)));
  }

  public long count(String sql) {
    return query(sql, row -> row.getLong(1)).get(0);
  }

  /** Hands over a statement's whole result, if it has one, to be read as it is computed. */
  public void stream(String sql, RowReader<?> reader) {
    run(
        sql,
        () -> {
          try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
              try (ResultSet result = statement.getResultSet()) {
                reader.read(result);
              }
            }
            return EmptyInserts.UNKNOWN;
          }
        });
  }

  private synchronized long run(String sql, EmptyInserts.Work work) {
    try {
      return emptyInserts.around(sql, work);
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  public boolean isInTransaction() {
    String transaction = "SELECT txid_current()";
    long first = count(transaction);
    return count(transaction) == first;
  }

  public MemoryLimit memoryLimit() {
    return limit;
  }

  public Overrides override(Map<String, String> settings) {
    return new Overrides(connection, settings);
  }

  /** Another connection to the same database, which reads times as this one does. */
  Connection connect() throws SQLException {
    String zone = query("SELECT current_setting('TimeZone')", row -> row.getString(1)).get(0);
    Session other = new Session(connection.duplicate());
    other.keepTimeIn(zone);
    return other.connection;
  }

  private void keepTimeIn(String zone) {
    execute("SET TimeZone = " + Sql.text(zone) + "; SET Calendar = 'gregorian'");
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new StatementException(e);
    }
  }

  /** DuckDB knows a fixed offset only in whole hours, under a name with the sign turned round. */
  private static String nameOf(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    int seconds = offset.getTotalSeconds();
    if (seconds % 3600 != 0) {
      throw LadingException.configuration(
          "The timezone " + zone + " is no whole hour. Name a region, such as Asia/Kolkata.");
    }
    return seconds == 0 ? "UTC" : String.format(Locale.ROOT, "Etc/GMT%+d", -seconds / 3600);
  }

  static long memory() {
    OperatingSystemMXBean machine =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    // The heap is a quarter of what the JVM was told that it has, which may be less.
    return Math.min(machine.getTotalMemorySize(), 4 * Runtime.getRuntime().maxMemory());
  }
}
