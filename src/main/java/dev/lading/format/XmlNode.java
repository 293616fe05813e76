package dev.lading.format;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kind of element at one place in a document, and what has been seen of it. */
final class XmlNode {
  record Kind(String namespace, String name) {}

  final String namespace;
  final String name;

  /** The name with its prefix. */
  final String tag;

  final String path;
  final int depth;
  final Map<Kind, XmlNode> kinds = new LinkedHashMap<>();

  /** The start of each attribute's first value. */
  final Map<String, String> attributes = new LinkedHashMap<>();

  /** The names, of children or of attributes, that only a prefix tells apart. */
  final Set<String> clashes = new HashSet<>();

  /** The latest child of each name, which may be fewer than the kinds. */
  final Map<String, XmlNode> latest = new HashMap<>();

  /** The namespace of each prefix, within its latest element. */
  Map<String, String> namespaces = Map.of();

  /** The start of its first text. */
  @Nullable String text;

  long count;
  long lastParent = -1;
  boolean repeats;

  XmlNode(Kind kind, String tag, @Nullable XmlNode parent) {
    this.namespace = kind.namespace();
    this.name = kind.name();
    this.tag = tag;
    this.path = parent == null ? "" : parent.path + "/" + name;
    this.depth = parent == null ? 0 : parent.depth + 1;
  }

  Collection<XmlNode> children() {
    return kinds.values();
  }

  /** This one and all within it, in the document's order. */
  Stream<XmlNode> all() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(XmlNode::all));
  }

  /** The names of its attributes and its children. */
  Stream<String> fields() {
    return Stream.concat(attributes.keySet().stream(), latest.keySet().stream());
  }

  boolean couldBeRecord() {
    return depth > 1 && !(attributes.isEmpty() && kinds.isEmpty());
  }

  boolean hasValues() {
    return text != null
        || !attributes.isEmpty()
        || children().stream().anyMatch(XmlNode::hasValues);
  }

  boolean holds(String element) {
    return name.equals(element) || children().stream().anyMatch(child -> child.holds(element));
  }

  boolean isPluralOf(String singular) {
    return name.matches("(?i)" + Pattern.quote(singular) + "(e?s|_?list)");
  }
}
