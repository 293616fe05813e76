package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Envelope;
import dev.lading.format.RecordReader;
import dev.lading.format.XmlOutline;
import dev.lading.format.XmlReader;
import dev.lading.format.XmlShape;
import dev.lading.infer.FieldMatcher;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.NewTables;
import dev.lading.project.OnChange;
import dev.lading.storage.Content;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** XML, which DuckDB cannot read, so each record is checked. */
record XmlLayout(XmlShape shape, Rules rules) implements Layout {
  static XmlLayout of(Path file, Rules rules) throws IOException {
    try {
      return of(XmlOutline.ofStart(TextFiles.open(file), rowTag(rules)), rules);
    } catch (BrokenFileException e) {
      throw new BrokenFileException(Redaction.refusal(String.valueOf(e.getMessage()), rules));
    }
  }

  private static XmlLayout of(XmlOutline outline, Rules rules) throws BrokenFileException {
    List<Attribute> attributes = rules.attributes();
    XmlShape found =
        outline.shape(
            rowTag(rules),
            attributes.stream().map(Attribute::name).collect(toSet()),
            rules.dropsUnknownFields() && !attributes.isEmpty());
    XmlShape shape =
        new XmlShape(
            found.rowTag(),
            new HashSet<>(found.arrays()),
            new HashSet<>(found.clashes()),
            new HashSet<>(found.structs()),
            found.strays(),
            found.outside());
    declare(attributes, "", shape);
    return new XmlLayout(shape, rules);
  }

  private static @Nullable String rowTag(Rules rules) {
    return rules.metadata().options().get("rowTag");
  }

  /** A replay file is a row of records, which XML allows only within one more element. */
  static Path enclosed(Path records, Scratch scratch) throws IOException {
    Path document = scratch.newFile();
    try (OutputStream output = Sealed.write(document)) {
      output.write("<replay>".getBytes(UTF_8));
      Content.of(records).writeTo(output);
      output.write("</replay>".getBytes(UTF_8));
    }
    return document;
  }

  /** What the table says of a path holds, so that one odd record changes no other. */
  private static void declare(List<Attribute> attributes, String parent, XmlShape shape) {
    for (Attribute attribute : attributes) {
      if (attribute.holdsPrivacy()) {
        // Either namesake may be the private one, so neither gets a new column in clear.
        String path = FieldMatcher.fold(parent + "/" + attribute.name());
        shape.clashes().removeIf(clash -> FieldMatcher.fold(clash).equals(path));
      }
    }
    for (Attribute attribute : attributes) {
      String name = attribute.name();
      String path = parent + "/" + name;
      if (attribute.array()) {
        shape.arrays().add(path);
      } else if (!attribute.type().equals("undecided")) {
        shape.arrays().remove(path);
      }
      if (name.contains(":")) {
        shape.clashes().add(parent + "/" + name.replaceFirst("^(_?)[^:]*:", "$1"));
      }
      // An element's name may start as an attribute's does, and markup would show its value.
      if (!name.startsWith("_") || (attribute.holdsPrivacy() && !name.equals(XmlReader.TEXT))) {
        shape.structs().add(parent);
      }
      declare(attribute.attributes(), path, shape);
    }
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return XsdReader.around(
        new XmlReader(TextFiles.open(file), shape), rules.metadata().recordSchema());
  }

  @Override
  public Layout confirmedBy(RecordReader ended, Path file) throws IOException {
    return of(((XmlReader) ForwardingReader.innermost(ended)).outline(), rules);
  }

  @Override
  public boolean readsAs(Layout other) {
    return other instanceof XmlLayout xml
        && shape.rowTag().equals(xml.shape.rowTag())
        && shape.arrays().equals(xml.shape.arrays())
        && shape.clashes().equals(xml.shape.clashes())
        && shape.strays().equals(xml.shape.strays());
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return Optional.empty();
  }

  @Override
  public List<String> decisions() {
    return List.of(
        "each <"
            + shape.rowTag()
            + "> is a record"
            + (shape.outside().isEmpty()
                ? ""
                : ", and what is outside them is not loaded: " + Envelope.list(shape.outside())));
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return NewTables.withOption(
        Metadata.inferred(Format.XML, encoding, null, false, false, onChange, sourceFile),
        "rowTag",
        shape.rowTag());
  }
}
