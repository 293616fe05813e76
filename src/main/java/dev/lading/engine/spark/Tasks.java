package dev.lading.engine.spark;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.Bench;
import dev.lading.engine.Scratch;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;

/** Has Spark run one task for each message. */
final class Tasks {
  private Tasks() {}

  /** Answers a message, in an executor. */
  interface Work extends Function<byte[], byte[]> {}

  /** Gives the answer of one attempt at each task, however many there were. */
  static List<byte[]> run(List<byte[]> messages, Work work) {
    JavaSparkContext spark = Driver.context();
    spark.setInterruptOnCancel(true);
    Future<List<byte[]>> answers =
        spark.parallelize(messages, messages.size()).map(work).collectAsync();
    try {
      return answers.get();
    } catch (InterruptedException e) {
      answers.cancel(true);
      Thread.currentThread().interrupt();
      Workers.stopIfInterrupted();
      throw new IllegalStateException(e);
    } catch (ExecutionException e) {
      throw LadingException.failure(
          "Spark failed: " + Driver.firstLine(requireNonNullElse(e.getCause(), e)));
    }
  }

  /** A task's share of the executor that it runs in. */
  static Bench bench(Scratch scratch) {
    int processors = Runtime.getRuntime().availableProcessors();
    return new Bench(scratch, SparkEnv.get().conf().getInt("spark.executor.cores", processors));
  }
}
