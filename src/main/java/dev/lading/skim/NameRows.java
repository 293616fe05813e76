package dev.lading.skim;

import static dev.lading.skim.State.ODD;

import dev.lading.infer.FieldMatcher;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rows that start with two of the columns' names, as a header in another order does. */
final class NameRows {
  /** More would take a wide table longer to prepare than to read. */
  private static final int MOST_NAMES = 256;

  private NameRows() {}

  /** A grammar for {@link State#except}. */
  static State of(List<String> names, String separator) {
    Set<String> spellings = new LinkedHashSet<>();
    for (String name : names.subList(0, Math.min(names.size(), MOST_NAMES))) {
      spellings.add(State.bytesOf(FieldMatcher.fold(name)));
      spellings.add(foldedBytes(name));
    }
    State second = cell(spellings, separator + "\r\n", ODD);
    State first = cell(spellings, separator, second);
    String mark = Skimmer.BYTE_ORDER_MARK;
    return first.on(mark.substring(0, 1), State.text(mark.substring(1), first));
  }

  private static State cell(Set<String> names, String ends, State then) {
    State first = new State();
    Map<String, State> prefixes = new HashMap<>(Map.of("", first));
    for (String name : names) {
      for (int length = 1; length <= name.length(); length++) {
        State state = new State();
        if (prefixes.putIfAbsent(name.substring(0, length), state) == null) {
          prefixes
              .getOrDefault(name.substring(0, length - 1), first)
              .on(spellingsOf(name.charAt(length - 1)), state);
        }
      }
    }
    State closed = new State().on(ends, then);
    closed.on("\" ", closed);
    names.forEach(name -> prefixes.getOrDefault(name, first).on(ends, then).on("\" ", closed));
    return first.on("\" ", first);
  }

  /** Folds only what is ASCII, and leaves other letters in the case and the form that they have. */
  private static String foldedBytes(String name) {
    StringBuilder bytes = new StringBuilder();
    for (char next : State.bytesOf(name).toCharArray()) {
      bytes.append(
          next == ' ' || next == '-' ? '_' : next <= 'Z' ? Character.toLowerCase(next) : next);
    }
    return bytes.toString();
  }

  private static String spellingsOf(char folded) {
    if (folded >= 'a' && folded <= 'z') {
      return "" + folded + Character.toUpperCase(folded);
    }
    return folded == '_' ? "_- " : String.valueOf(folded);
  }
}
