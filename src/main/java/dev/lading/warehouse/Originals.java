package dev.lading.warehouse;

import dev.lading.engine.Untouched;
import java.nio.file.Path;
import java.util.List;

/**
 * Files of one shape, for a warehouse to read by itself.
 *
 * @param columns the column of each of the shape's fields, or an empty name for one that is not
 *     read
 */
public record Originals(
    Untouched.Shape shape, List<String> columns, boolean emptyIsNull, List<File> files) {
  /**
   * One file.
   *
   * @param location where it landed: a path, or an object's URL
   * @param landed its bytes on this machine
   */
  public record File(String location, Path landed, Untouched content) {
    /** What to upload. */
    public Path sendable() {
      return content.asLanded() ? landed : content.plain();
    }

    /** Whether {@link #sendable} is in gzip. */
    public boolean isPacked() {
      return content.asLanded() && location.endsWith(".gz");
    }
  }

  public long records() {
    return files.stream().mapToLong(file -> file.content().records()).sum();
  }

  /** The warehouse would not read the files as the engine does. The load can only be closed. */
  public static final class UnfitException extends Exception {
    private static final long serialVersionUID = 1L;

    public UnfitException(String reason) {
      super(reason, null, false, false);
    }
  }
}
