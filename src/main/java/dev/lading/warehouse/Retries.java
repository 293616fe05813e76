package dev.lading.warehouse;

import dev.lading.engine.Workers;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.schema.TableName;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * Tries again what a warehouse says may pass, and nothing else. A batch is tried again whole, from
 * the reading of the ledger on, so a retry never loads what another attempt has committed.
 */
public final class Retries {
  private static final int ATTEMPTS = 7;
  private static final long FIRST_PAUSE_MILLIS = 200;

  private Retries() {}

  /** Another writer's commit came first. */
  public static LadingException conflict(TableName table) {
    return LadingException.passing("Another run has just loaded " + table + ". Run again.", null);
  }

  /** The pauses double, and vary so that two writers who met do not meet again. */
  public static <T> T withBackoff(Supplier<T> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (LadingException e) {
        if (!e.isPassing()) {
          throw e;
        }
        if (attempt == ATTEMPTS) {
          // No longer marked, so that retries within retries do not multiply.
          throw new LadingException(Fault.TRANSIENT, e.getMessage(), e);
        }
        long pause = FIRST_PAUSE_MILLIS << (attempt - 1);
        Workers.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
      }
    }
  }
}
