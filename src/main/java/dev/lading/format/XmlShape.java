package dev.lading.format;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of an XML file are its records, and which within them are arrays.
 *
 * @param arrays paths from the record, such as {@code /items/item}, since one element alone does
 *     not show that it is one of a list
 * @param outside the outermost elements that are not in a record and hold none
 */
public record XmlShape(String rowTag, Set<String> arrays, List<String> outside) {
  /** One kind of element at one place in the document. */
  private static final class Node {
    final String name;
    final int depth;
    final Map<String, Node> children = new LinkedHashMap<>();
    long count;
    long lastParent = -1;
    boolean repeats;
    boolean hasAttributes;
    boolean hasIdentifier;

    Node(String name, int depth) {
      this.name = name;
      this.depth = depth;
    }

    boolean couldBeRecord() {
      return depth > 1 && (hasAttributes || !children.isEmpty());
    }

    void note(String field) {
      hasIdentifier |= field.matches("(?i)(" + Pattern.quote(name) + "[-_]?)?id");
    }

    boolean holds(String tag) {
      return name.equals(tag) || children.values().stream().anyMatch(child -> child.holds(tag));
    }

    void visit(Consumer<Node> visitor) {
      visitor.accept(this);
      children.values().forEach(child -> child.visit(visitor));
    }
  }

  /**
   * Reads a whole document. With no row tag given, the records are the outermost elements that
   * repeat; if none does, the document's largest part, or else the document.
   */
  public static XmlShape of(Reader input, @Nullable String rowTag) throws IOException {
    Node document = outline(input);
    Deque<Node> nodes = new ArrayDeque<>();
    document.visit(nodes::add);
    nodes.removeFirst();
    String tag = rowTag == null ? guessRowTag(nodes) : rowTag.substring(rowTag.indexOf(':') + 1);
    Set<String> arrays = new HashSet<>();
    nodes.stream().filter(node -> node.name.equals(tag)).forEach(row -> arrays(row, "", arrays));
    if (nodes.stream().noneMatch(node -> node.name.equals(tag))
        && nodes.stream().anyMatch(Node::couldBeRecord)) {
      throw new BrokenFileException(
          "it has no <" + tag + "> element; check the table's options.rowTag");
    }
    List<String> outside = new ArrayList<>();
    outside(nodes.getFirst(), tag, outside);
    return new XmlShape(tag, arrays, outside);
  }

  private static void outside(Node node, String tag, List<String> names) {
    if (!node.holds(tag)) {
      names.add(node.name);
    } else if (!node.name.equals(tag)) {
      node.children.values().forEach(child -> outside(child, tag, names));
    }
  }

  /** The outermost element around a repeating one that is a record itself, as an order is. */
  private static Node recordAround(Node repeating, Node node, String parent) {
    if (node.depth == repeating.depth || isPlural(node.name, repeating.name)) {
      return repeating;
    }
    if (isPlural(parent, node.name)
        || (node.hasIdentifier && !Envelope.holdsRecords(repeating.name))) {
      return node;
    }
    return node.children.values().stream()
        .filter(child -> child.holds(repeating.name))
        .findFirst()
        .map(child -> recordAround(repeating, child, node.name))
        .orElse(repeating);
  }

  private static String guessRowTag(Deque<Node> nodes) {
    Node root = nodes.getFirst();
    boolean rootIsRecord =
        root.children.values().stream()
            .anyMatch(child -> !child.couldBeRecord() && !Envelope.isAboutDelivery(child.name));
    Comparator<Node> likeliest =
        Comparator.comparing((Node node) -> !node.repeats)
            .thenComparing(node -> node.depth)
            .thenComparing(node -> node.children.isEmpty())
            .thenComparing(node -> -node.count)
            .thenComparing(node -> -node.children.size());
    Node best = nodes.stream().filter(Node::couldBeRecord).min(likeliest).orElse(root);
    // A wrapper that holds one kind of element, once, is not yet the record.
    while (!best.repeats && best.children.size() == 1 && !best.hasAttributes) {
      Node only = best.children.values().iterator().next();
      if (!only.couldBeRecord()) {
        return only.repeats ? only.name : best.name;
      }
      best = only;
    }
    return best.repeats ? recordAround(best, root, "").name : rootIsRecord ? root.name : best.name;
  }

  private static boolean isPlural(String name, String singular) {
    return name.matches("(?i)" + Pattern.quote(singular) + "(e?s|_?list)");
  }

  private static void arrays(Node parent, String path, Set<String> arrays) {
    for (Node child : parent.children.values()) {
      if (child.repeats) {
        arrays.add(path + "/" + child.name);
      }
      arrays(child, path + "/" + child.name, arrays);
    }
  }

  private static Node outline(Reader input) throws IOException {
    Node document = new Node("", 0);
    Deque<Node> open = new ArrayDeque<>();
    open.push(document);
    int kinds = 0;
    try (input) {
      for (XMLStreamReader events = XmlEvents.open(input); events.hasNext(); ) {
        int event = events.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          Node parent = open.element();
          Node node =
              parent.children.computeIfAbsent(
                  XmlEvents.name(events), name -> new Node(name, parent.depth + 1));
          if (node.count++ == 0 && ++kinds > Limits.COLUMNS) {
            throw Limits.tooManyColumns();
          }
          if (node.count == 1) {
            parent.note(node.name);
            for (int index = 0; node.depth > 1 && index < events.getAttributeCount(); index++) {
              node.note(events.getAttributeLocalName(index));
            }
          }
          node.repeats |= node.lastParent == parent.count;
          node.lastParent = parent.count;
          node.hasAttributes |= events.getAttributeCount() > 0;
          open.push(node);
        } else if (event == XMLStreamConstants.END_ELEMENT) {
          open.pop();
        }
      }
    } catch (XMLStreamException e) {
      throw XmlEvents.broken(e);
    }
    return document;
  }
}
