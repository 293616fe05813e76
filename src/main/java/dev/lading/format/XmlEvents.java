package dev.lading.format;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Opens XML so that it can reach no other file and expand no entity, and words its faults. */
final class XmlEvents {
  private XmlEvents() {}

  static XMLStreamReader open(Reader input) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // A record that is cut out of its file, as in a replay, has lost its prefixes' declarations.
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    // With no DTD these count only the likes of &amp;, of which a large file has millions.
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxElementDepth", Limits.DEPTH);
    factory.setProperty("jdk.xml.cdataChunkSize", 1 << 16);
    return factory.createXMLStreamReader(new Bounded(input));
  }

  /** The parser holds a whole attribute in memory, and has no limit of its own for one. */
  private static final class Bounded extends FilterReader {
    private long sinceTag;

    Bounded(Reader input) {
      super(input);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int read = super.read(buffer, offset, length);
      int after = 0;
      while (after < read && buffer[offset + read - 1 - after] != '<') {
        after++;
      }
      sinceTag = after < read ? after : sinceTag + after;
      if (sinceTag > Limits.RECORD_CHARACTERS) {
        throw new BrokenFileException(
            "it has a value longer than the limit of 32 million characters");
      }
      return read;
    }
  }

  /** An element's name without its prefix. */
  static String name(XMLStreamReader events) {
    String name = events.getLocalName();
    return name.substring(name.indexOf(':') + 1);
  }

  /** An attribute's name with its prefix. */
  static String attribute(XMLStreamReader events, int index) {
    String prefix = events.getAttributePrefix(index);
    String name = events.getAttributeLocalName(index);
    return prefix == null || prefix.isEmpty() ? name : prefix + ":" + name;
  }

  /** Whether an attribute is more than a word to the parser. */
  static boolean isData(String attribute) {
    return !attribute.startsWith("xmlns") && !attribute.startsWith("xsi:");
  }

  static IOException broken(XMLStreamException fault) {
    if (fault.getNestedException() instanceof IOException cause) {
      return cause;
    }
    Location place = fault.getLocation();
    String reason = String.valueOf(fault.getMessage()).replaceFirst("(?s).*Message: ", "");
    return new BrokenFileException(
        "it is not well-formed XML"
            + (place == null ? "" : " at line " + place.getLineNumber())
            + ": "
            + reason);
  }
}
