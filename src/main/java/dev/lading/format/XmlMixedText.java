package dev.lading.format;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of an element whose children stand within it, and have columns of their own. */
final class XmlMixedText {
  private static final Pattern TAG_OR_TEXT = Pattern.compile("</?([^ />]+)[^>]*>|[^<]+");

  private XmlMixedText() {}

  /**
   * The text with an empty tag in each child's place, unless it is all in one piece. The children's
   * values stay out of it, since they may be private.
   *
   * @param markup with no angle bracket but those of its tags
   */
  static Optional<String> withPlaces(String markup) {
    StringBuilder text = new StringBuilder();
    int pieces = 0;
    int depth = 0;
    for (Matcher parts = TAG_OR_TEXT.matcher(markup); parts.find(); ) {
      String part = parts.group();
      String tag = parts.group(1);
      if (part.startsWith("</")) {
        depth--;
      } else if (tag != null) {
        text.append(depth == 0 ? "<" + tag + "/>" : "");
        depth += part.endsWith("/>") ? 0 : 1;
      } else if (depth == 0) {
        text.append(part);
        pieces += part.isBlank() ? 0 : 1;
      }
    }
    return pieces > 1 ? Optional.of(text.toString()) : Optional.empty();
  }
}
