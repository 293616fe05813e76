package dev.lading.project;

import dev.lading.error.LadingException;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** An XML Schema in one file. Nothing that it refers to is ever fetched. */
public record Xsd(String path, String text) {
  /** The option that gives a table its attributes. */
  static final String DESCRIBING = "xsdPath";

  /** The option that does so too, and has each record checked. */
  static final String VALIDATING = "rowValidationXSDPath";

  static Xsd read(Storage storage, String path) {
    StoredFile stored =
        storage
            .find(path)
            .orElseThrow(
                () ->
                    LadingException.configuration(
                        "There is no XSD at " + path + ". Check the table's options."));
    String text = MetadataFiles.text(storage, stored);
    try {
      compile(text);
    } catch (SAXException e) {
      throw LadingException.configuration(
          "%s is no XSD that stands alone, without a DTD, an include or an import: %s"
              .formatted(path, e.getMessage()));
    }
    return new Xsd(path, text);
  }

  public static Schema compile(String text) throws SAXException {
    SchemaFactory factory = SchemaFactory.newDefaultInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
    return factory.newSchema(new StreamSource(new StringReader(text)));
  }

  /** The attributes of the records' element. One that the YAML declares too is taken from there. */
  List<Attribute> attributes(@Nullable String rowTag, List<Attribute> declared) {
    return merged(XsdAttributes.of(this, rowTag), declared);
  }

  private static List<Attribute> merged(List<Attribute> described, List<Attribute> declared) {
    List<Attribute> others = new ArrayList<>(declared);
    List<Attribute> all = new ArrayList<>();
    for (Attribute field : described) {
      // A file's fields are matched in any case, and a rule that missed its field would not mask
      // it.
      Attribute own =
          others.stream()
              .filter(each -> each.name().equalsIgnoreCase(field.name()))
              .findFirst()
              .orElse(null);
      others.remove(own);
      all.add(own == null ? field : nested(own, field));
    }
    all.addAll(others);
    return all;
  }

  private static Attribute nested(Attribute own, Attribute field) {
    Attribute shaped = own.withArray(own.array() || field.array());
    return field.attributes().isEmpty() || own.type().equals("variant")
        ? shaped
        : shaped.withType("struct").withAttributes(merged(field.attributes(), own.attributes()));
  }
}
