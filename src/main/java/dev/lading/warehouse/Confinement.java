package dev.lading.warehouse;

import dev.lading.engine.MemoryLimit;
import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import java.util.function.Supplier;

/**
 * Keeps the comparing of many rows within a fixed amount of memory, by having DuckDB spill. Not all
 * work can be spilled, such as a join on one key that millions of rows have, and the disk may be
 * full. The batch is then tried again with all the memory that there is.
 */
public final class Confinement {
  private Confinement() {}

  /**
   * Does some work on a session. It must change no table: a delete that runs out of memory leaves
   * its rows locked.
   */
  public static <T> T when(boolean isLarge, Session session, Supplier<T> work) {
    MemoryLimit limit = session.memoryLimit();
    if (!isLarge || !limit.lower()) {
      return work.get();
    }
    try {
      return session.inFixedRoom(work);
    } catch (StatementException e) {
      if (!e.mayLackRoom()) {
        throw e;
      }
      limit.keepHigh();
      throw Retries.passing(e.getMessage(), e);
    } finally {
      limit.restore();
    }
  }
}
