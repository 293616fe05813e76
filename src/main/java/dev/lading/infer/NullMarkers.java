package dev.lading.infer;

import java.util.List;

/** Words that mean "no value" in a typed column. In a text column they are ordinary text. */
public final class NullMarkers {
  public static final List<String> ALL =
      List.of("NA", "N/A", "n/a", "NULL", "null", "Null", "\\N", "#N/A", "NaT", "<NA>");

  private NullMarkers() {}

  public static boolean contains(String text) {
    return text.length() <= 4 && !Numeral.isDigit(text.charAt(0)) && ALL.contains(text);
  }
}
