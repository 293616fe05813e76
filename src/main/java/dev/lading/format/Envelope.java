package dev.lading.format;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What the names in a JSON or XML document say: a wrapper around records, or one record. */
public final class Envelope {
  private static final Pattern WORD_BREAK = Pattern.compile("[-_. ]+|(?<=[a-z])(?=[A-Z])");
  private static final Pattern RECORDS =
      Pattern.compile("(?i)data|records?|results?|rows?|values?|entry|entries|features");

  /** One such word says that a name is about the delivery. */
  private static final Pattern TELLING =
      Pattern.compile(
          "(?i)pages?|paging|pagination|next(page|link)?|prev|previous|cursor|offset|more|meta(data)?"
              + "|links?|export(ed)?|generated|request|response");

  /** These say so only among themselves: {@code total_count}, but not {@code order_total}. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?i)(total|row|record)?(count|results?|size)|total|limit|max|start|at|num|records|rows|items"
              + "|incomplete|status|success|ok|done|api|version|kind|object|source|expand|errors?|warnings?");

  private Envelope() {}

  /** Whether a name is one that programs give to the records of any answer. */
  public static boolean holdsRecords(String name) {
    return RECORDS.matcher(name).matches();
  }

  /** Whether a name beside the records speaks of their delivery, as {@code next_page} does. */
  public static boolean isAboutDelivery(String name) {
    String[] words = WORD_BREAK.split(name);
    return name.matches("[@_$].*")
        || Arrays.stream(words).anyMatch(TELLING.asMatchPredicate())
        || (Arrays.stream(words).allMatch(PLAIN.asMatchPredicate())
            && !holdsRecords(name)
            && !name.equalsIgnoreCase("items"));
  }

  /** Some names for a sentence. */
  public static String list(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(names.size(), 10)))
        + (names.size() > 10 ? ", …" : "");
  }
}
