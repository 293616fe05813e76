package dev.lading.format;

import java.util.Comparator;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Guesses which elements of a document are its records. */
final class XmlRowTag {
  /** So many elements of one kind are a table, and too much for one row to hold. */
  static final int MANY_RECORDS = 2000;

  private XmlRowTag() {}

  /**
   * The outermost elements that repeat; if none does, the document's largest part, or else the
   * document.
   */
  static String guess(XmlNode root) {
    boolean rootIsRecord =
        root.children().stream()
            .anyMatch(child -> !child.couldBeRecord() && !Envelope.isAboutDelivery(child.name));
    Comparator<XmlNode> likeliest =
        Comparator.comparing((XmlNode node) -> !node.repeats)
            .thenComparing(node -> node.depth)
            .thenComparing(node -> node.kinds.isEmpty())
            .thenComparing(node -> -node.count)
            .thenComparing(node -> -node.kinds.size());
    XmlNode best = root.all().filter(XmlNode::couldBeRecord).min(likeliest).orElse(root);
    // A wrapper that holds one kind of element, once, is not yet the record.
    while (!best.repeats && best.kinds.size() == 1 && best.attributes.isEmpty()) {
      XmlNode only = best.children().iterator().next();
      if (!only.couldBeRecord()) {
        return only.repeats ? only.name : best.name;
      }
      best = only;
    }
    return best.repeats ? recordAround(best, root).name : rootIsRecord ? root.name : best.name;
  }

  /** The outermost element around a repeating one that is a record itself, as an order is. */
  private static XmlNode recordAround(XmlNode repeating, XmlNode root) {
    XmlNode parent = root;
    for (XmlNode node = root; node.depth < repeating.depth; node = towards(repeating, node)) {
      if (node.isPluralOf(repeating.name)) {
        break;
      }
      if (parent.isPluralOf(node.name)
          || isNumbered(node, repeating)
          || (hasIdentifier(node) && !Envelope.holdsRecords(repeating.name))) {
        return node;
      }
      parent = node;
    }
    return repeating;
  }

  private static XmlNode towards(XmlNode inner, XmlNode node) {
    return node.children().stream()
        .filter(child -> child.all().anyMatch(inner::equals))
        .findFirst()
        .orElseThrow();
  }

  /** The next file may have several of it, whose rows only its number would tell apart. */
  private static boolean isNumbered(XmlNode node, XmlNode repeating) {
    return node.depth > 1
        && repeating.count <= MANY_RECORDS
        && node.fields().anyMatch(isOwn(node, "id|no|nr|num|number|ref|reference|iban"));
  }

  private static boolean hasIdentifier(XmlNode node) {
    return (node.depth == 1 ? node.latest.keySet().stream() : node.fields())
        .anyMatch(isOwn(node, "id"));
  }

  /** Whether a field has one of some names, alone or after its element's. */
  private static Predicate<String> isOwn(XmlNode node, String names) {
    return Pattern.compile("(?i)(%s[-_]?)?(%s)".formatted(Pattern.quote(node.name), names))
        .asMatchPredicate();
  }
}
