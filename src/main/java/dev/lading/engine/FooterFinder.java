package dev.lading.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Dialect;
import dev.lading.format.RowSplitter;
import dev.lading.infer.Footer;
import dev.lading.storage.Sealed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/** Looks in a delimited file for totals, notes or a second table below its records. */
record FooterFinder(DelimitedLayout rows, Path file) {
  private static final int TAIL_BYTES = 16 << 10;

  /** Holds the sample, whose types a second table must have no say in. */
  private static final int HEAD_BYTES = 256 << 10;

  private static final int ROWS_AT_A_TIME = 1000;
  private static final int ROWS_ABOVE_A_GAP = 100;
  private static final int ROWS_BELOW_A_GAP = 20;

  /** Looks at both ends of the file, and leaves the layout as it is if only records are there. */
  Layout atEnds() throws IOException {
    long skipped = Math.max(0, Files.size(file) - TAIL_BYTES);
    Footer footer = tail(skipped);
    if (skipped == 0) {
      return with(footer);
    }
    byte[] head = TextFiles.bytes(file, 0, HEAD_BYTES);
    return with(secondTable(() -> new ByteArrayInputStream(head)).orElse(footer));
  }

  /**
   * The layout with a second table, if one starts between the ends. Its header is no plain record,
   * so only a file that is not proved as it loads needs this reading.
   */
  Optional<Layout> between() throws IOException {
    return Files.size(file) > HEAD_BYTES
        ? secondTable(() -> Sealed.read(file)).map(this::with)
        : Optional.empty();
  }

  private Layout with(Footer footer) {
    DelimitedLayout records =
        footer.asides().isEmpty() ? rows : rows.with(rows.shape().withAsides(footer.asides()));
    return footer.totals().isEmpty() && footer.secondTable() == null
        ? records
        : new TotalledLayout(records, footer);
  }

  private Footer tail(long skipped) throws IOException {
    byte[] bytes = TextFiles.bytes(file, skipped, TAIL_BYTES);
    String text = new String(bytes, UTF_8);
    if (!hasBlankRow(new ByteArrayInputStream(bytes)) && endsInRecords(text)) {
      return Footer.NONE;
    }
    return footer(new StringReader(text), skipped == 0 ? aboveRecords() : 1);
  }

  private Optional<Footer> secondTable(IOSupplier<InputStream> content) throws IOException {
    try (InputStream input = content.get()) {
      if (!hasBlankRow(input)) {
        return Optional.empty();
      }
    }
    return Optional.of(footer(new InputStreamReader(content.get(), UTF_8), aboveRecords()))
        .filter(footer -> footer.secondTable() != null);
  }

  /** Reads as far as a second table, or else to the end, and holds only the rows at hand. */
  private Footer footer(Reader text, int rowsToSkip) throws IOException {
    List<List<String>> cells = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    List<String> names = rows.shape().names();
    int firstGap = 0;
    try (RowSplitter row = new RowSplitter(text, rows.shape().dialect())) {
      for (long index = 0; row.next(); index++) {
        if (cells.size() == ROWS_AT_A_TIME) {
          Workers.stopIfInterrupted();
          Footer footer = Footer.of(cells, texts, names, firstGap);
          if (footer.secondTable() != null) {
            return footer;
          }
          firstGap = ROWS_ABOVE_A_GAP;
          cells.subList(0, ROWS_AT_A_TIME - ROWS_ABOVE_A_GAP - ROWS_BELOW_A_GAP).clear();
          texts.subList(0, texts.size() - cells.size()).clear();
        }
        if (index >= rowsToSkip) {
          cells.add(row.cells());
          texts.add(row.text());
        }
      }
    } catch (BrokenFileException cutWithinQuotes) {
      Footer footer = Footer.of(cells, texts, names, firstGap);
      return footer.secondTable() == null ? Footer.NONE : footer;
    }
    return Footer.of(cells, texts, names, firstGap);
  }

  /** Whether some line after the first has only separators and quotes, or nothing. */
  private boolean hasBlankRow(InputStream input) throws IOException {
    Dialect dialect = rows.shape().dialect();
    String marks = new String((dialect.separator() + dialect.quote()).getBytes(UTF_8), ISO_8859_1);
    boolean blank = false;
    byte[] bytes = new byte[TAIL_BYTES];
    for (int read = input.read(bytes); read >= 0; read = input.read(bytes)) {
      String text = new String(bytes, 0, read, ISO_8859_1);
      for (int at = 0; at >= 0 && at < text.length(); ) {
        char next = text.charAt(at);
        if (blank && (next == '\n' || next == '\r')) {
          return true;
        }
        blank = next == '\n' || (blank && marks.indexOf(next) >= 0);
        at = blank ? at + 1 : text.indexOf('\n', at);
      }
    }
    return false;
  }

  private int aboveRecords() {
    return rows.shape().titleRows() + (rows.shape().header() ? 1 : 0);
  }

  /** Looks up from the last line to a full one, since rows with empty cells may follow totals. */
  private boolean endsInRecords(String text) throws IOException {
    int end = text.stripTrailing().length();
    try {
      for (int left = Footer.MOST_CLOSING_ROWS; left > 0 && end > 0; left--) {
        int start = end;
        while (start > 0 && text.charAt(start - 1) != '\n' && text.charAt(start - 1) != '\r') {
          start--;
        }
        List<String> cells = cells(text.substring(start, end));
        if (!cells.isEmpty() && Footer.couldEndWith(cells)) {
          return false;
        }
        if (cells.stream().filter(cell -> !cell.isBlank()).count() >= rows.shape().names().size()) {
          return true;
        }
        end = start - (text.startsWith("\r\n", start - 2) ? 2 : 1);
      }
      return true;
    } catch (BrokenFileException endOfACellWithLineBreaks) {
      return false;
    }
  }

  private List<String> cells(String line) throws IOException {
    try (RowSplitter row = new RowSplitter(new StringReader(line), rows.shape().dialect())) {
      return row.next() ? row.cells() : List.of();
    }
  }
}
