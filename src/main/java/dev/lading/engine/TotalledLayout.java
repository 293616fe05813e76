package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.format.BrokenFileException;
import dev.lading.format.RecordReader;
import dev.lading.format.RowSplitter;
import dev.lading.infer.Totals;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Delimited text whose last row may hold totals. If it does, it is a reject and not a record. */
record TotalledLayout(DelimitedLayout rows, String lastRow, List<String> lastCells)
    implements Layout {
  private static final int TAIL_BYTES = 4096;

  /** Looks at the file's end, and leaves the layout as it is if nothing there is like totals. */
  static Layout of(DelimitedLayout rows, Path file) throws IOException {
    String tail;
    try (InputStream input = Files.newInputStream(file)) {
      input.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
      tail = new String(input.readNBytes(TAIL_BYTES), UTF_8);
    }
    for (int end = tail.length(), start; end > 0; end = start - 1) {
      start = Math.max(tail.lastIndexOf('\n', end - 1), tail.lastIndexOf('\r', end - 1)) + 1;
      String line = tail.substring(start, end);
      try (RowSplitter row = new RowSplitter(new StringReader(line), rows.shape().dialect())) {
        if (row.next() && RowSplitter.extent(row.cells()) > 0) {
          return start > 0 && Totals.couldBe(row.cells())
              ? new TotalledLayout(rows, line, row.cells())
              : rows;
        }
      } catch (BrokenFileException endOfACellWithLineBreaks) {
        return rows;
      }
    }
    return rows;
  }

  @Override
  public RecordReader open(Path file) throws IOException {

    Totals totals = new Totals(lastCells);
    return new ForwardingReader(rows.open(file)) {
      private boolean atTotals;

      @Override
      public boolean next() throws IOException {
        boolean found = super.next();
        atTotals = found && text().equals(lastRow) && totals.areProved();
        if (found && super.problem() == null) {
          totals.add(fields());
        }
        return found;
      }

      @Override
      public @Nullable String problem() {
        return atTotals ? "a row of totals, not a record" : super.problem();
      }
    };
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return Optional.empty();
  }

  @Override
  public String preamble() {
    return rows.preamble();
  }

  @Override
  public List<String> decisions() {
    return rows.decisions();
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return rows.describe(attributes, encoding, onChange, sourceFile);
  }
}
