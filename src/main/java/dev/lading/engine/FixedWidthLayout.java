package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.format.FixedWidthReader;
import dev.lading.format.FixedWidthReader.Span;
import dev.lading.format.RecordReader;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Fixed-width text, whose fields only a person can place. */
record FixedWidthLayout(List<Span> spans, boolean header) implements Layout {
  /** The first line is a header only where the YAML says so, as it has no names to show it. */
  static FixedWidthLayout of(Rules rules, boolean replay) {
    List<Span> spans =
        rules.attributes().stream()
            .filter(attribute -> attribute.script() == null)
            .map(FixedWidthLayout::span)
            .toList();
    if (spans.isEmpty()) {
      throw LadingException.configuration(
          "A POSITION table cannot be inferred. Give each of its attributes a position.");
    }
    return new FixedWidthLayout(
        spans, !replay && Boolean.TRUE.equals(rules.metadata().withHeader()));
  }

  private static Span span(Attribute attribute) {
    Attribute.Position position = attribute.position();
    if (position == null || position.first() < 0 || position.last() < position.first()) {
      throw LadingException.configuration(
          "Attribute " + attribute.name() + " needs a position, with first from 0 up to last.");
    }
    return new Span(attribute.name(), position.first(), position.last());
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return new FixedWidthReader(TextFiles.open(file), spans, header);
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    if (header || !rules.emptyIsNull(true)) {
      return Optional.empty();
    }
    String fields =
        IntStream.range(0, spans.size())
            .mapToObj(
                index -> {
                  Span span = spans.get(index);
                  return "nullif(substring(line, %s, %s), '') AS %s"
                      .formatted(
                          span.first() + 1, span.last() - span.first() + 1, Scan.field(index));
                })
            .collect(joining(", "));
    // A line is one cell. One with this separator in it fails, and is then read in Java.
    String query =
        """
        SELECT %s, %s FROM read_csv([%s], %s, auto_detect = false, strict_mode = true, \
        header = false, delim = '\u0001\u0002', quote = '', escape = '', \
        columns = {line: 'VARCHAR'}%s) WHERE regexp_matches(line, '[^ ]')"""
            .formatted(
                fields,
                Scan.FILE,
                Sql.texts(files),
                Scan.PLAIN_FILES,
                Buffers.forCsv(files, List.of()));
    List<Column> columns =
        spans.stream().map(span -> new Column(span.name(), Scalar.STRING)).toList();
    return Optional.of(new Scan(query, columns, true, () -> Rows.Audit.FAITHFUL));
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return Metadata.inferred(Format.POSITION, encoding, null, header, false, onChange, sourceFile);
  }
}
