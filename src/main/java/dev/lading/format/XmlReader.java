package dev.lading.format;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * The records of an XML file, named as Spark names them: an attribute has {@code _} before its
 * name, and the text of an element that has attributes too is {@code _VALUE}. Text with elements in
 * it keeps them as markup.
 */
public final class XmlReader implements RecordReader {
  public static final String TEXT = "_VALUE";

  private final Reader input;
  private final XMLStreamReader events;
  private final XmlShape shape;
  private final XmlOutline outline = new XmlOutline();
  private final StringBuilder text = new StringBuilder();
  private Value.Fields fields = Value.Fields.NONE;
  private @Nullable String problem;
  private final Place top;
  private long line;

  /** One kind of element within a record, so that its path is put together only once. */
  private final class Place {
    final String path;
    final String name;
    final boolean array;
    final boolean struct;
    final Map<String, Place> children = new HashMap<>();
    final Map<String, Place> attributes = new HashMap<>();

    /** The parts that it was last added to, and where among them. */
    Value.@Nullable Fields owner;

    int index;

    Place(String path) {
      this.path = path;
      this.array = shape.arrays().contains(path);
      this.struct = path.isEmpty() || shape.structs().contains(path);
      this.name = path.substring(path.lastIndexOf('/') + 1);
    }

    boolean keepsPrefixOf(String child) {
      return !shape.clashes().isEmpty() && shape.clashes().contains(path + "/" + child);
    }

    Place attribute(String name, String whole) {
      Place attribute = attributes.get(whole);
      if (attribute == null) {
        attribute = child("_" + (keepsPrefixOf("_" + name) ? whole : name));
        attributes.put(whole, attribute);
      }
      return attribute;
    }

    Place child(String name) {
      Place child = children.get(name);
      if (child == null) {
        child = new Place(path + "/" + name);
        children.put(name, child);
      }
      return child;
    }
  }

  public XmlReader(Reader input, XmlShape shape) throws IOException {
    this.input = input;
    this.shape = shape;
    this.top = new Place("");
    try {
      this.events = XmlEvents.open(input);
    } catch (XMLStreamException e) {
      input.close();
      throw XmlEvents.broken(e);
    }
  }

  @Override
  public boolean next() throws IOException {
    try {
      while (events.hasNext()) {
        if (outline.next(events) == START_ELEMENT && readRecord()) {
          return true;
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw XmlEvents.broken(e);
    }
  }

  /** Of all that has been read. */
  public XmlOutline outline() {
    return outline;
  }

  /** Reads the element that has just started, if it is a record or a stray with anything in it. */
  private boolean readRecord() throws XMLStreamException, IOException {
    String name = XmlEvents.name(events);
    boolean stray = !name.equals(shape.rowTag());
    if (stray && !shape.strays().contains(outline.path())) {
      return false;
    }
    line = events.getLocation().getLineNumber();
    text.setLength(0);
    Value record = element(top);
    if (record instanceof Value.Scalar only && only.text().isBlank()) {
      return false;
    }
    if (stray) {
      fields = Value.Fields.NONE;
      problem =
          "<%s> is another kind of record than <%s>. To load both, infer the table with --rowTag for the element around them; to leave it out, set evolution to strict"
              .formatted(name, shape.rowTag());
    } else {
      fields =
          record instanceof Value.Fields parts
              ? parts
              : new Value.Fields(List.of(TEXT), List.of(record));
      problem = null;
    }
    return true;
  }

  private Value element(Place place) throws XMLStreamException, IOException {
    String tag = events.getLocalName();
    Value.Fields parts = null;
    text.append('<').append(tag);
    for (int index = 0; index < events.getAttributeCount(); index++) {
      String name = events.getAttributeLocalName(index);
      String whole = XmlEvents.attribute(events, index);
      String value = events.getAttributeValue(index);
      text.append(' ').append(whole).append("=\"");
      text.append(escaped(value).replace("\"", "&quot;")).append('"');
      if (XmlEvents.isData(whole)) {
        parts = with(parts, place.attribute(name, whole), cell(value));
      }
    }
    text.append('>');
    int start = text.length();
    int attributes = parts == null ? 0 : parts.names().size();
    boolean hasChildren = false;
    String first = "";
    StringBuilder content = null;
    for (int event = outline.next(events); event != END_ELEMENT; event = outline.next(events)) {
      if (event == START_ELEMENT) {
        String name = XmlEvents.name(events);
        Place child = place.child(place.keepsPrefixOf(name) ? events.getLocalName() : name);
        hasChildren = true;
        parts = with(parts, child, element(child));
      } else if (events.isCharacters()) {
        String piece = events.getText();
        text.append(escaped(piece));
        if (first.isEmpty()) {
          first = piece;
        } else {
          content = (content == null ? new StringBuilder(first) : content).append(piece);
        }
      } else if (event == XMLStreamReader.ENTITY_REFERENCE) {
        throw new XMLStreamException("it uses an entity of its own", events.getLocation());
      }
      if (text.length() > Limits.RECORD_CHARACTERS) {
        throw Limits.recordTooLong(line);
      }
    }
    String own = content == null ? first : content.toString();
    if (hasChildren && !own.isBlank()) {
      String markup = text.substring(start);
      own = place.struct ? XmlMixedText.withPlaces(markup).orElse(own) : markup;
      parts = place.struct ? parts : firstOf(parts, attributes);
    }
    if (text.length() == start) {
      text.insert(start - 1, '/');
    } else {
      text.append("</").append(tag).append('>');
    }
    if (parts == null) {
      return cell(own);
    }
    return own.isBlank() ? parts : with(parts, place.child(TEXT), cell(own));
  }

  private static Value.@Nullable Fields firstOf(Value.@Nullable Fields parts, int count) {
    return parts == null || count == 0
        ? null
        : new Value.Fields(
            new ArrayList<>(parts.names().subList(0, count)),
            new ArrayList<>(parts.values().subList(0, count)));
  }

  /** Adds a value to an element's parts, of which those with one name make an array. */
  @SuppressWarnings("ReferenceEquality") // Two elements may well be equal.
  private Value.Fields with(Value.@Nullable Fields known, Place place, Value value) {
    Value.Fields parts =
        known == null ? new Value.Fields(new ArrayList<>(), new ArrayList<>()) : known;
    if (place.owner != parts) {
      place.owner = parts;
      place.index = parts.names().size();
      parts.names().add(place.name);
      parts.values().add(place.array ? new Value.Items(new ArrayList<>(List.of(value))) : value);
    } else if (parts.values().get(place.index) instanceof Value.Items items) {
      items.values().add(value);
    } else {
      parts
          .values()
          .set(
              place.index,
              new Value.Items(new ArrayList<>(List.of(parts.values().get(place.index), value))));
    }
    return parts;
  }

  /** The space around a value only lays the document out. */
  private static Value cell(String text) {
    String value = text.strip();
    return new Value.Scalar(value, value.isEmpty() ? Value.Origin.CELL : Value.Origin.XML);
  }

  private static String escaped(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) <= '>' && "&<>".indexOf(text.charAt(index)) >= 0) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
      }
    }
    return text;
  }

  @Override
  public long line() {
    return line;
  }

  /** The same elements and text as the file has, though perhaps with other quotes and escapes. */
  @Override
  public String text() {
    return text.toString();
  }

  @Override
  public Value.Fields fields() {
    return fields;
  }

  @Override
  public @Nullable String problem() {
    return problem;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
