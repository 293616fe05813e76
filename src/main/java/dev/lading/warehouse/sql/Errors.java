package dev.lading.warehouse.sql;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.project.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Words a warehouse's failures: the connection, the object and the reason, but no secret. */
public final class Errors {
  private static final String SECRET =
      "(?:password|passphrase|pwd|secret|token|base64|private_?key)";
  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i).*(?:" + SECRET + "|credentials?|(?:secret|account).?(?:access.?)?key)");
  private static final Pattern SECRET_IN_URL =
      Pattern.compile("(?i)(?:" + SECRET + "=([^&;]+)|//[^/:@]*:([^/?;]+)@)");

  /** One that came from a file, or that a client has fetched, is in no option. */
  private static final Pattern WEB_TOKEN = Pattern.compile("eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*");

  private static final Pattern NULL_REFUSED =
      Pattern.compile("(?i)not.null.constraint|non-nullable|required field .* cannot be null");

  /** What a vendor's error means for the run. */
  public enum Verdict {
    /** The vendor says to try again, or the answer was lost. */
    PASSING,
    /** The warehouse will not take a value, so its file is refused. */
    DATA,
    /** The connection's options, its rights or a user's SQL are wrong. */
    SETUP,
    /** A later run may do better, as after a daily quota, but not this one. */
    OTHER
  }

  private final String connection;
  private final List<String> secrets = new ArrayList<>();

  public Errors(Connection connection) {
    this.connection = connection.name();
    connection
        .options()
        .forEach(
            (name, value) -> {
              if (SECRET_OPTION.matcher(name).matches()) {
                secrets.add(value);
              }
              SECRET_IN_URL
                  .matcher(value)
                  .results()
                  .forEach(
                      found -> secrets.add(requireNonNullElse(found.group(1), found.group(2))));
            });
    // A secret that came from a file ends in a line break, which a client may have trimmed.
    secrets.replaceAll(String::strip);
    secrets.removeIf(String::isEmpty);
    secrets.sort(comparingInt(String::length).reversed());
  }

  /** The vendor's exception is left out as a cause, since it may quote a secret or a row. */
  public LadingException of(Verdict verdict, String purpose, String reason) {
    String told = WEB_TOKEN.matcher(reason).replaceAll("***");
    for (String secret : secrets) {
      told = told.replace(secret, "***");
    }
    String message =
        "Cannot %s on connection %s: %s"
            .formatted(purpose, connection, told.strip().lines().findFirst().orElse(""));
    return switch (verdict) {
      case PASSING -> LadingException.passing(message, null);
      case DATA -> new LadingException(Fault.REFUSED_FILE, withWayOut(message), null);
      case SETUP -> LadingException.configuration(message);
      case OTHER -> LadingException.failure(message);
    };
  }

  /** For a statement that had private values before it. A failure of any kind may quote one. */
  static LadingException withoutReason(LadingException failure) {
    String message =
        String.valueOf(failure.getMessage())
            .replaceFirst(
                "(?s)( on connection .*?): .*",
                "$1. The reason may quote a private value, so it is only in the warehouse's own history.");
    return failure.isPassing()
        ? LadingException.passing(message, null)
        : new LadingException(failure.fault(), message, null);
  }

  /** Holds an upload to the count of rows that were sent. */
  public long counted(long sent, long taken, String purpose) {
    if (sent != taken) {
      throw of(Verdict.OTHER, purpose, "it took " + taken + " rows of " + sent + ".");
    }
    return taken;
  }

  private static String withWayOut(String refusal) {
    return NULL_REFUSED.matcher(refusal).find()
        ? refusal.replaceFirst("\\.?$", ". ")
            + "Mark the attribute required, so that only such rows are rejected, or drop the column's NOT NULL."
        : refusal;
  }
}
