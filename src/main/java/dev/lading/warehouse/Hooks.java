package dev.lading.warehouse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL around a write, in the warehouse's own dialect.
 *
 * @param checks run after {@code postsql} and before the commit, which the first to fail prevents
 */
public record Hooks(List<String> presql, List<String> postsql, List<Check> checks) {
  public static final Hooks NONE = new Hooks(List.of(), List.of(), List.of());

  public boolean hasStatements() {
    return !presql.isEmpty() || !postsql.isEmpty();
  }

  /**
   * An expectation, which holds when its query gives the single value 0.
   *
   * @param call as the YAML has it
   */
  public record Check(String call, String sql) {
    /** Reads its result. A fraction is rounded away from 0, and NULL or NaN is -1. */
    public static long count(@Nullable String result) {
      try {
        return result == null
            ? -1
            : new BigDecimal(result).setScale(0, RoundingMode.UP).longValue();
      } catch (NumberFormatException notFinite) {
        return -1;
      }
    }
  }

  /** A check did not hold, and nothing was committed. */
  public static final class UnmetException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Check check;
    private final long count;

    public UnmetException(Check check, long count) {
      super("the expectation " + check.call() + " gave " + count + ", not 0");
      this.check = check;
      this.count = count;
    }

    public Check check() {
      return check;
    }

    public long count() {
      return count;
    }
  }
}
