package dev.lading.error;

import java.nio.file.FileSystemException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A failure whose message is a sentence for the user: what is wrong, where, and the way out. */
public final class LadingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Fault fault;

  /** The cause by which a failure is known to be worth another attempt. */
  private static final class Passing extends Exception {
    private static final long serialVersionUID = 1L;

    Passing(@Nullable Throwable cause) {
      super(cause);
    }
  }

  public LadingException(Fault fault, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.fault = fault;
  }

  public static LadingException configuration(String message) {
    return new LadingException(Fault.CONFIGURATION, message, null);
  }

  public static LadingException refusal(String message) {
    return new LadingException(Fault.REFUSED_FILE, message, null);
  }

  public static LadingException failure(String message) {
    return new LadingException(Fault.TRANSIENT, message, null);
  }

  /** A failure of an outside system: what was being done, then the system's own reason. */
  public static LadingException failure(String action, Exception cause) {
    return new LadingException(Fault.TRANSIENT, action + ": " + reason(cause), cause);
  }

  /** A failure that another attempt may not meet. */
  public static LadingException passing(String message, @Nullable Throwable cause) {
    return new LadingException(Fault.TRANSIENT, message, new Passing(cause));
  }

  public boolean isPassing() {
    return getCause() instanceof Passing;
  }

  public Fault fault() {
    return fault;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** File system exceptions often carry only a path, and say the rest with their class. */
  private static String reason(Exception cause) {
    if (cause instanceof FileSystemException onFile && onFile.getReason() == null) {
      String kind = cause.getClass().getSimpleName().replace("Exception", "");
      return kind.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT)
          + " ("
          + onFile.getFile()
          + ")";
    }
    return String.valueOf(cause.getMessage());
  }
}
