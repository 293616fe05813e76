package dev.lading.engine;

import dev.lading.format.RecordReader;
import dev.lading.project.Xsd;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.XMLConstants;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Validator;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** XML records, of which one that breaks the table's XSD has that as its problem. */
final class XsdReader extends ForwardingReader {
  private final Validator validator;

  private XsdReader(RecordReader records, String xsd) throws SAXException {
    super(records);
    this.validator = Xsd.compile(xsd).newValidator();
    validator.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
  }

  /** The same records, checked against the text of an XSD if there is one. */
  static RecordReader around(RecordReader records, @Nullable String xsd) {
    try {
      return xsd == null ? records : new XsdReader(records, xsd);
    } catch (SAXException e) {
      throw new IllegalStateException("The project has compiled this XSD", e);
    }
  }

  @Override
  public @Nullable String problem() {
    String problem = super.problem();
    if (problem != null) {
      return problem;
    }
    try {
      validator.validate(new StreamSource(new StringReader(text())));
      return null;
    } catch (SAXException | IOException e) {
      // What follows the colon quotes values, and is cut where they may be private.
      return "it breaks the XSD: "
          + String.valueOf(e.getMessage()).replaceFirst("^cvc-[^:]*: ", "");
    }
  }
}
