package dev.lading.engine;

/**
 * Sizes the buffers in which DuckDB reads large delimited files. The rows of its own small ones are
 * stored twice, once alone and once merged into row groups, which costs a seventh of a load.
 */
final class Buffers {
  /**
   * A buffer's last row group is short. With fewer than three full ones between two such, DuckDB
   * writes them all again, so this leaves room for rows that are longer than the first ones.
   */
  private static final double FEWEST_ROWS = 4.5 * 122_880;

  private static final long LEAST_BYTES = 32 << 20;
  private static final long MOST_BYTES = 128 << 20;

  private Buffers() {}

  /** The option for {@code read_csv}, after a comma, or nothing where the default is best. */
  static String option(int files, long bytes, double rowBytes) {
    int threads = Runtime.getRuntime().availableProcessors();
    long perFile = bytes / files / Math.max(LEAST_BYTES, (long) (FEWEST_ROWS * rowBytes));
    // Each thread gets as many buffers, or one would work on alone at the end.
    perFile -= files == 1 ? perFile % threads : 0;
    if (perFile * files < threads) {
      return "";
    }
    long size = bytes / files / perFile + (1 << 16);
    boolean fits = size <= MOST_BYTES && 8 * size * threads <= Session.memory();
    return fits ? ", buffer_size = " + size : "";
  }
}
