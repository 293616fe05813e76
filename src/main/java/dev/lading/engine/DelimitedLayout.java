package dev.lading.engine;

import dev.lading.format.DelimitedReader;
import dev.lading.format.DelimitedShape;
import dev.lading.format.Dialect;
import dev.lading.format.RecordReader;
import dev.lading.format.RowSplitter;
import dev.lading.format.Value;
import dev.lading.infer.Example;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.skim.Skimmer;
import dev.lading.workbook.Sheets;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text.
 *
 * @param preamble the header with its line break, or empty
 * @param pointed whether it is a workbook's sheet in which {@code 1.234} may be a number, whose
 *     point no comma can make a thousands mark
 */
record DelimitedLayout(DelimitedShape shape, String preamble, boolean pointed, Scratch scratch)
    implements Layout {
  static DelimitedLayout of(DelimitedShape shape, String start, boolean pointed, Scratch scratch)
      throws IOException {
    if (!shape.header()) {
      return new DelimitedLayout(shape, "", pointed, scratch);
    }
    try (RowSplitter rows = new RowSplitter(new StringReader(start), shape.dialect())) {
      for (int row = 0; row <= shape.titleRows(); row++) {
        rows.next();
      }
      String header = rows.text();
      String lineBreak =
          start.contains(header + "\r\n") ? "\r\n" : start.contains(header + "\r") ? "\r" : "\n";
      return new DelimitedLayout(shape, header + lineBreak, pointed, scratch);
    }
  }

  /**
   * Gives a first file's names to later ones that have no header, as when one was cut in pieces.
   */
  static List<Source> namedByTheFirst(List<Source> sources) {
    if (sources.isEmpty() || !(sources.get(0).layout() instanceof DelimitedLayout first)) {
      return sources;
    }
    List<String> names = first.shape.names();
    return sources.stream()
        .map(
            source ->
                source.layout() instanceof DelimitedLayout later
                        && !later.shape.header()
                        && later.shape.names().size() == names.size()
                    ? source.withLayout(later.with(later.shape.withNames(names)))
                    : source)
        .toList();
  }

  /** Whether a file that starts so has this layout too, which spares thousands a detection. */
  boolean fits(String start) {
    return shape.header()
        && shape.titleRows() == 0
        && shape.asides().size() <= 1
        // What a last cell with no name means depends on the rows.
        && !preamble.strip().endsWith(shape.dialect().separator())
        && start.startsWith(preamble)
        && Stream.of("--", "==", "-" + shape.dialect().separator())
            .noneMatch(rule -> start.startsWith(rule, preamble.length()));
  }

  DelimitedLayout with(DelimitedShape other) {
    return new DelimitedLayout(other, preamble, pointed, scratch);
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return open(file, null);
  }

  /** Reads a file in which a row with some text may head a second table. */
  RecordReader open(Path file, @Nullable String secondTable) throws IOException {
    RecordReader records =
        new HeaderGuard(new DelimitedReader(TextFiles.open(file), shape), shape, secondTable);
    return !pointed
        ? records
        : new ForwardingReader(records) {
          @Override
          public Value.Fields fields() {
            Value.Fields row = super.fields();
            return new Value.Fields(
                row.names(), row.values().stream().map(value -> asFraction(value, this)).toList());
          }
        };
  }

  private static Value asFraction(Value value, RecordReader row) {
    return value instanceof Value.Scalar cell
            && Sheets.LIKE_THOUSANDS.matcher(cell.text()).matches()
            && !row.text().contains('"' + cell.text() + '"')
        ? new Value.Scalar(cell.text(), Value.Origin.LITERAL)
        : value;
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return pointed ? Optional.empty() : new DelimitedScan(shape, rules, scratch).of(files);
  }

  @Override
  public Optional<Skimmer> sifter(Path file, Rules rules) throws IOException {
    DelimitedScan scan = new DelimitedScan(shape, rules, scratch);
    return !pointed && scan.isPossible() && new FooterFinder(this, file).between().isEmpty()
        ? Optional.of(scan.skimmer(file, Sieve.MOST_ODD_PERCENT))
        : Optional.empty();
  }

  @Override
  public Layout confirmedBy(RecordReader ended, Path file) throws IOException {
    return new FooterFinder(this, file).between().orElse(this);
  }

  @Override
  public boolean suggestsDecimalCommas() {
    return shape.dialect().separator().equals(";");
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
      decisions.add("spaces around separators dropped, as the first row or an option calls for");
    }
    if (dialect.escape() != dialect.quote()) {
      decisions.add("quotes escaped by " + dialect.escape());
    }
    if (dialect.quote() != '"') {
      decisions.add(
          dialect.quote() == Dialect.NO_QUOTE
              ? "quotes are ordinary text"
              : "quoted by " + dialect.quote());
    }
    if (shape.asides().containsValue(DelimitedShape.DECORATION)) {
      decisions.add("rules of dashes and a closing count of rows are passed over");
    }
    if (preamble.isEmpty()) {
      decisions.add("no header, so its first row is data");
    }
    if (shape.headerInDoubt()) {
      decisions.add(
          "row %s is taken for the header, though it looks like a record; if it is one, set withHeader: false"
              .formatted(shape.titleRows() + 1));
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
    return Optional.of(with(shape.withDialect(dialect.withEscape(other))));
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    String separator = shape.dialect().separator();
    return Metadata.inferred(
        Format.DSV, encoding, separator, shape.header(), false, onChange, sourceFile);
  }
}
