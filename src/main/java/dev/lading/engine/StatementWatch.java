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

  StatementWatch(Statement statement, DoubleConsumer progress) {
    Thread runner = Thread.currentThread();
    Thread watcher =
        new Thread(
            () -> watch((DuckDBPreparedStatement) statement, runner, progress), "lading-watch");
    watcher.setDaemon(true);
    watcher.start();
  }

  private void watch(DuckDBPreparedStatement statement, Thread runner, DoubleConsumer progress) {
    try {
      while (!done.await(50, TimeUnit.MILLISECONDS)) {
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

  @Override
  public void close() {
    done.countDown();
  }
}
