package dev.lading.format;

import java.util.Locale;

/** Sizes past which a file is refused, so that a wrong or hostile one cannot exhaust memory. */
public final class Limits {
  public static final int RECORD_CHARACTERS = 32 << 20;
  public static final int COLUMNS = 10_000;
  public static final int DEPTH = 64;
  public static final int NAME_CHARACTERS = 10_000;

  private Limits() {}

  /** The most that so many packed bytes may unpack to. Real data seldom grows 50-fold. */
  public static long unpackedBytes(long packedBytes) {
    return (256L << 20) + 500 * packedBytes;
  }

  public static BrokenFileException unpacksTooLarge() {
    return new BrokenFileException(
        "it unpacks to more than the limit of 256 MiB plus 500 times its size; send it unpacked");
  }

  static BrokenFileException recordTooLong(long line) {
    return new BrokenFileException(
        "the record at line "
            + line
            + " is longer than the limit of 32 million characters; look for a quote or a bracket"
            + " that is never closed");
  }

  public static BrokenFileException tooManyColumns() {
    return new BrokenFileException(
        String.format(Locale.ROOT, "it has more than the limit of %,d columns", COLUMNS));
  }

  public static BrokenFileException nameTooLong() {
    return new BrokenFileException(
        "it has a column name longer than the limit of 10,000 characters; check its separator");
  }
}
