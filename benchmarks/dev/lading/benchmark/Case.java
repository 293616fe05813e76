package dev.lading.benchmark;

import java.util.List;
import java.util.Locale;

/** One row of the table: the same work, done by Lading and by a baseline. */
interface Case {
  /** What {@code --cases} knows it by. */
  String name();

  String title();

  /** What Lading is timed against. */
  String against();

  /** Lays out an empty site for the baseline, and says how to run that. */
  Contender baseline(Site site) throws Exception;

  /** Lays out an empty site for Lading, and says how to run it. */
  Contender lading(Site site) throws Exception;

  /** A process to time, and how to tell afterwards that it did the work. */
  record Contender(List<String> command, Check check) {}

  /** Throws unless the work was done. It is given what the process printed. */
  interface Check {
    void verify(String output) throws Exception;

    default Check and(Check other) {
      return output -> {
        verify(output);
        other.verify(output);
      };
    }

    /** That Lading's report has this count of rows. */
    static Check reports(long rows) {
      return prints(String.format(Locale.ROOT, " %,d ", rows));
    }

    static Check prints(String words) {
      return output -> {
        if (!output.contains(words)) {
          throw new IllegalStateException("Expected " + words + ", but got:\n" + output);
        }
      };
    }
  }
}
