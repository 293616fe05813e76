package dev.lading.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalLong;

/**
 * Sizes the buffers in which DuckDB reads large text files, so that each gives one row group.
 *
 * <p>DuckDB stores a buffer's rows as they are if they fill 90 to 100% of a row group. Any others
 * it stores twice, and the last of them on one thread, which costs up to a quarter of a load.
 */
public final class Buffers {
  public static final int ROWS = LongRows.GROUP_ROWS / 20 * 19;
  private static final double TOLERANCE = 1.07;
  private static final long LEAST_BYTES = 4 << 20;
  private static final long MOST_BYTES = 64 << 20;
  private static final int PROBES = 8;
  private static final int PROBE_BYTES = 256 << 10;

  private Buffers() {}

  /** Lines say nothing of rows whose cells have line breaks. */
  static String forCsv(List<Path> files, List<List<String>> sample) {
    long broken = sample.stream().flatMap(List::stream).filter(cell -> cell.contains("\n")).count();
    return broken > (TOLERANCE - 1) * sample.size() ? "" : option("buffer_size", files);
  }

  static String forJson(List<Path> files) {
    return option("maximum_object_size", files);
  }

  /** An option after a comma, or nothing. */
  private static String option(String name, List<Path> files) {
    OptionalLong size = size(files);
    return size.isPresent() ? ", " + name + " = " + size.getAsLong() : "";
  }

  /** None suits unless the lines are about as long throughout. */
  private static OptionalLong size(List<Path> files) {
    DoubleSummaryStatistics lineBytes = new DoubleSummaryStatistics();
    try {
      for (int probe = 0; probe < PROBES; probe++) {
        Path file = files.get(probe * files.size() / PROBES);
        long bytes = Files.size(file);
        if (bytes < 2 * LEAST_BYTES) {
          return OptionalLong.empty();
        }
        lineBytes.accept(
            (double) PROBE_BYTES / lines(file, (bytes - PROBE_BYTES) / (PROBES - 1) * probe));
      }
    } catch (IOException e) {
      // Reading the rows meets the same fault, and names it.
      return OptionalLong.empty();
    }
    long size = (long) (ROWS * lineBytes.getAverage());
    boolean suits =
        lineBytes.getMax() <= TOLERANCE * lineBytes.getMin()
            && size >= LEAST_BYTES
            && size <= MOST_BYTES
            && size <= Session.memory() / 16 / Runtime.getRuntime().availableProcessors();
    return suits ? OptionalLong.of(size) : OptionalLong.empty();
  }

  private static int lines(Path file, long from) throws IOException {
    int lines = 0;
    for (byte next : TextFiles.bytes(file, from, PROBE_BYTES)) {
      lines += next == '\n' ? 1 : 0;
    }
    return lines;
  }
}
