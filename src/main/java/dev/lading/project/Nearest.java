package dev.lading.project;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that someone probably meant. */
public final class Nearest {
  private Nearest() {}

  /** A question that offers the nearest name, without a space before it. */
  public static String suggestion(String wrong, Collection<String> names) {
    String lowerCase = StringUtils.left(wrong, 100).toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return names.stream()
        .sorted()
        .min(Comparator.comparing(name -> distance.apply(lowerCase, name.toLowerCase(Locale.ROOT))))
        .map(name -> "Did you mean '" + name + "'?")
        .orElse("None is declared");
  }
}
