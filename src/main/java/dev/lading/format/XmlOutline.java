package dev.lading.format;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** The kinds of element that a document has shown so far, and the shape that they suggest. */
public final class XmlOutline {
  private static final int ELEMENTS_PER_LOOK = 50_000;
  private static final int MOST_ATTRIBUTES = 100;
  private static final int SAMPLE_CHARACTERS = 40;

  private final XmlNode document = new XmlNode(new XmlNode.Kind("", ""), "", null);
  private final Deque<XmlNode> open = new ArrayDeque<>(List.of(document));
  private int kinds;

  /** Reads a document until it has shown many records, or else to its end. */
  public static XmlOutline ofStart(Reader input, @Nullable String rowTag) throws IOException {
    XmlOutline outline = new XmlOutline();
    long elements = 0;
    try (input) {
      for (XMLStreamReader events = XmlEvents.open(input); events.hasNext(); ) {
        if (outline.next(events) == XMLStreamConstants.START_ELEMENT
            && ++elements % ELEMENTS_PER_LOOK == 0
            && outline.hasManyRecords(rowTag)) {
          break;
        }
      }
    } catch (XMLStreamException e) {
      throw XmlEvents.broken(e);
    }
    return outline;
  }

  /**
   * The shape that the document suggests, with a row tag that is guessed unless it is given.
   *
   * @param columns the names of the table's attributes
   * @param described whether the table takes only what it describes, and leaves out the rest
   */
  public XmlShape shape(@Nullable String rowTag, Set<String> columns, boolean described)
      throws BrokenFileException {
    String tag = tag(rowTag);
    XmlSurroundings surroundings = new XmlSurroundings(root(), tag);
    surroundings.refuseDataWithoutRecords(columns);
    Set<String> arrays = new HashSet<>();
    Set<String> clashes = new HashSet<>();
    Set<String> strays = described ? Set.of() : surroundings.strays();
    root()
        .all()
        .filter(node -> !described && node.name.equals(tag))
        .forEach(row -> collect(row, "", arrays, clashes));
    return new XmlShape(tag, arrays, clashes, Set.of(), strays, surroundings.unread(strays));
  }

  /** Moves a document to its next event, and takes note of that. */
  int next(XMLStreamReader events) throws XMLStreamException, BrokenFileException {
    int event = events.next();
    if (event == XMLStreamConstants.START_ELEMENT) {
      enter(events);
    } else if (event == XMLStreamConstants.END_ELEMENT) {
      open.pop();
    } else if (open.element().text == null && events.isCharacters() && !events.isWhiteSpace()) {
      open.element().text = sample(events.getText());
    }
    return event;
  }

  /** The path of the open element, from the document. */
  String path() {
    return open.element().path;
  }

  private void enter(XMLStreamReader events) throws BrokenFileException {
    XmlNode parent = open.element();
    Map<String, String> namespaces = namespaces(events, parent.namespaces);
    String tag = events.getLocalName();
    String name = XmlEvents.name(events);
    String prefix = tag.equals(name) ? "" : tag.substring(0, tag.indexOf(':'));
    String namespace = namespaces.isEmpty() ? prefix : namespaces.getOrDefault(prefix, prefix);
    XmlNode node = parent.latest.get(name);
    if (node == null || !node.namespace.equals(namespace)) {
      node = change(parent, new XmlNode.Kind(namespace, name), tag);
    }
    node.namespaces = namespaces;
    node.count++;
    node.repeats |= node.lastParent == parent.count;
    node.lastParent = parent.count;
    noteAttributes(events, node);
    open.push(node);
  }

  /** Finds the child of a name that is new, or was last in another namespace. */
  private XmlNode change(XmlNode parent, XmlNode.Kind kind, String tag) throws BrokenFileException {
    XmlNode node = parent.kinds.get(kind);
    if (node == null) {
      if (++kinds > Limits.COLUMNS) {
        throw Limits.tooManyColumns();
      }
      node = new XmlNode(kind, tag, parent);
      parent.kinds.put(kind, node);
    }
    XmlNode namesake = parent.latest.put(node.name, node);
    if (namesake != null && namesake.lastParent == parent.count) {
      if (namesake.tag.equals(tag)) {
        node.repeats = true;
      } else {
        parent.clashes.add(node.name);
      }
    }
    return node;
  }

  private static Map<String, String> namespaces(XMLStreamReader events, Map<String, String> outer) {
    Map<String, String> namespaces = null;
    for (int index = 0; index < events.getAttributeCount(); index++) {
      String name = events.getAttributeLocalName(index);
      if (name.equals("xmlns") || "xmlns".equals(events.getAttributePrefix(index))) {
        namespaces = namespaces == null ? new HashMap<>(outer) : namespaces;
        namespaces.put(name.equals("xmlns") ? "" : name, events.getAttributeValue(index));
      }
    }
    return namespaces == null ? outer : namespaces;
  }

  private static void noteAttributes(XMLStreamReader events, XmlNode node) {
    for (int index = 0; index < events.getAttributeCount(); index++) {
      String name = events.getAttributeLocalName(index);
      String whole = XmlEvents.attribute(events, index);
      if (!XmlEvents.isData(whole)) {
        continue;
      }
      if (!node.attributes.containsKey(name) && node.attributes.size() < MOST_ATTRIBUTES) {
        node.attributes.put(name, sample(events.getAttributeValue(index)));
      }
      for (int other = 0; !whole.equals(name) && other < events.getAttributeCount(); other++) {
        if (other != index
            && name.equals(events.getAttributeLocalName(other))
            && XmlEvents.isData(XmlEvents.attribute(events, other))) {
          node.clashes.add("_" + name);
        }
      }
    }
  }

  private static String sample(String text) {
    String value = text.strip();
    return value.substring(0, Math.min(value.length(), SAMPLE_CHARACTERS));
  }

  private boolean hasManyRecords(@Nullable String rowTag) {
    String tag = tag(rowTag);
    return root()
        .all()
        .anyMatch(
            node ->
                node.name.equals(tag) && node.count > XmlRowTag.MANY_RECORDS && node.hasValues());
  }

  private XmlNode root() {
    return document.children().iterator().next();
  }

  private String tag(@Nullable String rowTag) {
    return rowTag == null ? XmlRowTag.guess(root()) : rowTag.substring(rowTag.indexOf(':') + 1);
  }

  private static void collect(
      XmlNode parent, String path, Set<String> arrays, Set<String> clashes) {
    parent.clashes.forEach(name -> clashes.add(path + "/" + name));
    for (XmlNode child : parent.children()) {
      String inner = path + "/" + (parent.clashes.contains(child.name) ? child.tag : child.name);
      if (child.repeats) {
        arrays.add(inner);
      }
      collect(child, inner, arrays, clashes);
    }
  }
}
