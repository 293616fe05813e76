package dev.lading.skim;

import static dev.lading.skim.State.ODD;

import dev.lading.infer.FieldMatcher;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The keys of one object, from after their opening quote. */
final class JsonKeys {
  /** What could make another spelling of any key: an escape, space, or a letter beyond ASCII. */
  private static final String DOUBTFUL =
      IntStream.range(0, 256)
          .filter(next -> next < ' ' || next == '\\' || next > '~')
          .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
          .toString();

  private JsonKeys() {}

  /**
   * A key that is only another spelling of a known one is odd, since DuckDB would miss it.
   *
   * @param values what follows each known key
   * @param unknown what follows any other
   */
  static State of(Map<String, State> values, State unknown) {
    State first = new State();
    Map<String, State> prefixes = new HashMap<>(Map.of("", first));
    values.forEach(
        (name, value) -> {
          if (name.indexOf('"') < 0 && name.indexOf('\\') < 0) {
            add(State.bytesOf(name), value, first, prefixes);
          }
        });
    if (unknown != ODD && values.keySet().stream().allMatch(JsonKeys::foldsByteForByte)) {
      State other = new State();
      other.on("\"", unknown).on(DOUBTFUL, ODD).onOthers(other);
      Map<String, String> nearMisses = nearMisses(List.copyOf(values.keySet()));
      prefixes.forEach(
          (prefix, state) ->
              state.on(nearMisses.getOrDefault(fold(prefix), "") + ' ', ODD).orAs(other));
    }
    return first;
  }

  private static void add(String key, State value, State first, Map<String, State> prefixes) {
    State state = first;
    for (int length = 1; length <= key.length(); length++) {
      State before = state;
      String next = key.substring(length - 1, length);
      state =
          prefixes.computeIfAbsent(
              key.substring(0, length),
              unused -> {
                State added = new State();
                before.on(next, added);
                return added;
              });
    }
    state.on("\"", value);
  }

  /** For each folded start of a name, the bytes with which some spelling of it goes on. */
  private static Map<String, String> nearMisses(List<String> names) {
    Map<String, String> bytes = new HashMap<>();
    for (String name : names) {
      String folded = fold(name) + '"';
      for (int length = 0; length < folded.length(); length++) {
        String next = folded.substring(length, length + 1);
        bytes.merge(
            folded.substring(0, length),
            next.equals("_") ? "_-" : next + next.toUpperCase(Locale.ROOT),
            (some, more) -> some.contains(more) ? some : some + more);
      }
    }
    return bytes;
  }

  private static boolean foldsByteForByte(String name) {
    return name.equals(name.strip()) && name.chars().allMatch(next -> next >= ' ' && next <= '~');
  }

  /** Folds a name's start, whose last space is no padding. */
  private static String fold(String prefix) {
    return FieldMatcher.fold(prefix.replace(' ', '_'));
  }
}
