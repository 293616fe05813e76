package dev.lading.warehouse;

import dev.lading.engine.Forecast;
import dev.lading.engine.MemoryLimit;
import dev.lading.engine.Overrides;
import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Keeps the comparing of many rows within a fixed amount of memory, by having DuckDB spill. Not all
 * work can be spilled, such as a join on one key that millions of rows have, and the disk may be
 * full. The batch is then tried again with all the memory that there is.
 */
public final class Confinement {
  private Confinement() {}

  /**
   * Does some work on a session. It must change no table that outlasts a failure: a delete that
   * runs out of memory leaves its rows locked.
   */
  public static <T> T when(boolean isLarge, Session session, Supplier<T> work) {
    return isLarge ? within(1, session, work) : work.get();
  }

  /** The same for a partitioned write, which holds rows beside those of its query. */
  static <T> T partitioning(Session session, Supplier<T> work) {
    return within(2, session, work);
  }

  /** For a user's query into a temporary table. Only a large result is confined, not the query. */
  public static <T> T staging(Session session, Supplier<T> work) {
    session.memoryLimit().lowerOnceStaged();
    return restoring(session.memoryLimit(), work);
  }

  /**
   * The same for a COPY of a user's query into a file. Returns the count of its rows.
   *
   * @param statement gives the COPY of a query to a file
   */
  public static long copying(
      Session session, String query, Path file, BiFunction<String, Path, String> statement) {
    Supplier<Long> copy = () -> session.update(statement.apply(query, file), share -> {});
    if (Forecast.of(session, query).suitsOneThread()) {
      try (Overrides unused = session.override(Map.of("threads", "1"))) {
        return copy.get();
      }
    }
    session.memoryLimit().lowerOnceAheadOf(file);
    return restoring(session.memoryLimit(), copy);
  }

  private static <T> T within(int rooms, Session session, Supplier<T> work) {
    MemoryLimit limit = session.memoryLimit();
    return limit.lower(rooms) ? restoring(limit, () -> session.inFixedRoom(work)) : work.get();
  }

  private static <T> T restoring(MemoryLimit limit, Supplier<T> work) {
    try {
      return work.get();
    } catch (StatementException e) {
      if (!e.mayLackRoom() || !limit.isLowered()) {
        throw e;
      }
      limit.keepHigh();
      throw LadingException.passing(e.getMessage(), e);
    } finally {
      limit.restore();
    }
  }
}
