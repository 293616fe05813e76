package dev.lading.infer;

import dev.lading.project.Attribute;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds the attribute of a source field: by its exact name, else in another case or spacing. */
public final class FieldMatcher {
  public static final int NONE = -1;

  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, List<Integer>> similar = new HashMap<>();

  public FieldMatcher(List<Attribute> attributes) {
    for (int index = 0; index < attributes.size(); index++) {
      if (attributes.get(index).script() == null) {
        add(attributes.get(index).name(), index);
      }
    }
  }

  /** The form in which "Order ID" and "order_id" are one name, however its accents are encoded. */
  public static String fold(String name) {
    return Normalizer.normalize(name.strip().toLowerCase(Locale.ROOT), Normalizer.Form.NFC)
        .replace("\r", "")
        .replace('\n', '_')
        .replace('\u00a0', '_')
        .replace(' ', '_')
        .replace('-', '_');
  }

  void add(String name, int index) {
    exact.putIfAbsent(name, index);
    similar.computeIfAbsent(fold(name), unused -> new ArrayList<>()).add(index);
  }

  /** The index of the attribute for a name that stands alone, or {@link #NONE}. */
  public int match(String name) {
    return match(List.of(name))[0];
  }

  /** The attribute's index, or {@link #NONE}, for each name of one record. No two share one. */
  public int[] match(List<String> names) {
    int[] matches = new int[names.size()];
    BitSet taken = new BitSet();
    Arrays.setAll(matches, index -> exact.getOrDefault(names.get(index), NONE));
    for (int match : matches) {
      if (match != NONE) {
        taken.set(match);
      }
    }
    for (int index = 0; index < matches.length; index++) {
      if (matches[index] == NONE) {
        for (int candidate : similar.getOrDefault(fold(names.get(index)), List.of())) {
          if (!taken.get(candidate)) {
            taken.set(candidate);
            matches[index] = candidate;
            break;
          }
        }
      }
    }
    return matches;
  }
}
