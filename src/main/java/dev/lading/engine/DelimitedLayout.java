package dev.lading.engine;

import dev.lading.format.DelimitedReader;
import dev.lading.format.DelimitedShape;
import dev.lading.format.Dialect;
import dev.lading.format.RecordReader;
import dev.lading.format.RowSplitter;
import dev.lading.infer.Example;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.skim.Skimmer;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Delimited text.
 *
 * @param preamble the header with its line break, or empty
 */
record DelimitedLayout(DelimitedShape shape, String preamble, Scratch scratch) implements Layout {
  static DelimitedLayout of(DelimitedShape shape, String start, Scratch scratch)
      throws IOException {
    if (!shape.header()) {
      return new DelimitedLayout(shape, "", scratch);
    }
    try (RowSplitter rows = new RowSplitter(new StringReader(start), shape.dialect())) {
      for (int row = 0; row <= shape.titleRows(); row++) {
        rows.next();
      }
      String header = rows.text();
      String lineBreak =
          start.contains(header + "\r\n") ? "\r\n" : start.contains(header + "\r") ? "\r" : "\n";
      return new DelimitedLayout(shape, header + lineBreak, scratch);
    }
  }

  /** Whether a file that starts so has this layout too, which spares thousands a detection. */
  boolean fits(String start) {
    return shape.header() && shape.titleRows() == 0 && start.startsWith(preamble);
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return new DelimitedReader(TextFiles.open(file), shape);
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return new DelimitedScan(shape, rules, scratch).of(files);
  }

  @Override
  public Optional<Skimmer> sifter(Path file, Rules rules) throws IOException {
    DelimitedScan scan = new DelimitedScan(shape, rules, scratch);
    return scan.isPossible()
        ? Optional.of(scan.skimmer(file, Sieve.MOST_ODD_PERCENT))
        : Optional.empty();
  }

  @Override
  public List<String> decisions() {
    Dialect dialect = shape.dialect();
    List<String> decisions = new ArrayList<>();
    if (shape.names().size() == 1) {
      decisions.add("one column, since no separator splits its rows evenly");
    } else if (!dialect.separator().equals(",")) {
      decisions.add(
          "separator "
              + (dialect.separator().equals("\t") ? "tab" : Example.quote(dialect.separator())));
    }
    if (dialect.padded()) {
      decisions.add("spaces around separators dropped, since the first row has them");
    }
    if (dialect.escape() != dialect.quote()) {
      decisions.add("quotes escaped by " + dialect.escape());
    }
    if (!shape.header()) {
      decisions.add("no header, so its first row is data");
    }
    if (shape.titleRows() > 0) {
      decisions.add(
          "the table starts at row %s, and what is above is not loaded"
              .formatted(shape.titleRows() + 1));
    }
    shape
        .spacers()
        .forEach(
            place ->
                decisions.add(
                    "column %s has no name, and is left out while it is empty"
                        .formatted(place + 1)));
    return decisions;
  }

  @Override
  public Optional<Layout> alternative() {
    Dialect dialect = shape.dialect();
    char other = dialect.escape() == dialect.quote() ? '\\' : dialect.quote();
    return Optional.of(
        new DelimitedLayout(shape.withDialect(dialect.withEscape(other)), preamble, scratch));
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    String separator = shape.dialect().separator();
    return Metadata.inferred(
        Format.DSV, encoding, separator, shape.header(), false, onChange, sourceFile);
  }
}
