package dev.lading.campaign;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for what must happen, for longer than a busy machine takes. */
final class Patience {
  static final Duration LIMIT = Duration.ofMinutes(5);

  private Patience() {}

  static void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(LIMIT);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Gave up waiting for " + what);
      }
      Thread.sleep(10);
    }
  }
}
