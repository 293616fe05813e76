package dev.lading.engine;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.LongSupplier;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;

/** Watches a statement from beside it, since the thread that runs it is in native code. */
final class StatementWatch implements AutoCloseable {
  private static final ThreadLocal<BooleanSupplier> IN_VAIN =
      ThreadLocal.withInitial(() -> () -> false);

  private static final int LOOKS_PER_TRIM = 10;

  private final MemoryLimit limit;
  private final CountDownLatch done = new CountDownLatch(1);
  private final BooleanSupplier inVain = IN_VAIN.get();

  /** Does some work, whose long statements fail as soon as they are known to be in vain. */
  static long unless(BooleanSupplier inVain, LongSupplier work) {
    IN_VAIN.set(inVain);
    try {
      return work.getAsLong();
    } finally {
      IN_VAIN.remove();
    }
  }

  StatementWatch(Statement statement, DoubleConsumer progress, MemoryLimit limit) {
    this.limit = limit;
    limit.beginStatement();
    Thread runner = Thread.currentThread();
    Thread watcher =
        new Thread(
            () -> watch((DuckDBPreparedStatement) statement, runner, progress), "lading-watch");
    watcher.setDaemon(true);
    watcher.start();
  }

  private void watch(DuckDBPreparedStatement statement, Thread runner, DoubleConsumer progress) {
    try {
      for (int look = 1; !done.await(50, TimeUnit.MILLISECONDS); look++) {
        tendUnlessDone(look % LOOKS_PER_TRIM == 0);
        if (runner.isInterrupted() || inVain.getAsBoolean()) {
          statement.cancel();
        }
        QueryProgress now = statement.getQueryProgress();
        if (now != null && now.getPercentage() >= 0) {
          progress.accept(now.getPercentage() / 100);
        }
      }
    } catch (SQLException | InterruptedException e) {
      // The statement has ended between two looks at it.
    }
  }

  /** Nothing that follows the statement may meet the lower limit, or the trim's connection. */
  private synchronized void tendUnlessDone(boolean trims) {
    if (done.getCount() > 0) {
      limit.lowerIfDue();
      if (trims) {
        limit.trim();
      }
    }
  }

  @Override
  public synchronized void close() {
    done.countDown();
  }
}
