package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.format.DelimitedShape;
import dev.lading.format.JsonShape;
import dev.lading.format.Limits;
import dev.lading.format.RowSplitter;
import dev.lading.infer.DelimitedDetector;
import dev.lading.infer.FileName;
import dev.lading.infer.JsonWrapper;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.ReaderOptions;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the layouts of one table's text files, which are in UTF-8 by now. */
final class TextLayouts {
  private static final int START_CHARACTERS = 32 << 10;
  private static final int FEWEST_LINES = 20;
  private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?(\\{\\s*[\"}]|]\\s*$)");
  private static final Pattern XML_START = Pattern.compile("\\s*<[?!\\p{L}_][^\\n]*>");

  private static final Pattern JSON_RECORD =
      Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:");

  private final Rules rules;
  private final Scratch scratch;
  private volatile @Nullable DelimitedLayout last;

  TextLayouts(Rules rules, Scratch scratch) {
    this.rules = rules;
    this.scratch = scratch;
  }

  /** The format that a file's first characters show. */
  static Format sniff(Path file, Format otherwise) throws IOException {
    String start = start(file, 1024);
    if (JSON_START.matcher(start).lookingAt()) {
      return Format.JSON;
    }
    return XML_START.matcher(start).lookingAt() ? Format.XML : otherwise;
  }

  /** Whether the text has a zero near its start, as UTF-16 has when it is taken for UTF-8. */
  static boolean hasZeros(Path file) throws IOException {
    return start(file, 4).indexOf('\0') >= 0;
  }

  Layout json(Path file, FileName name) throws IOException {
    JsonLayout layout = JsonLayout.of(start(file, START_CHARACTERS));
    if (layout.shape() == JsonShape.ARRAY) {
      return layout;
    }
    return JsonWrapper.find(TextFiles.open(file), name.stem(), rules.attributes())
        .map(wrapper -> new JsonLayout(JsonShape.ARRAY, wrapper))
        .orElse(layout);
  }

  Layout delimited(Path file, boolean replay) throws IOException {
    return delimited(file, null, replay, false);
  }

  /** Takes {@link DelimitedLayout#pointed}. */
  Layout sheet(Path csv, boolean pointed) throws IOException {
    return delimited(csv, ",", false, pointed);
  }

  /** Finds the separator too, unless the file is a sheet, which gives that. */
  private Layout delimited(Path file, @Nullable String separator, boolean replay, boolean pointed)
      throws IOException {
    // A replay file has only its header and its rows.
    int skipped =
        replay
            ? 0
            : Integer.parseInt(
                rules.metadata().options().getOrDefault(ReaderOptions.SKIP_ROWS, "0"));
    boolean sheet = separator != null;
    DelimitedLayout layout = skipped == 0 && !sheet ? last : null;
    if (layout == null || !layout.fits(start(file, layout.preamble().length() + 2))) {
      int wanted = START_CHARACTERS;
      String start = start(file, wanted);
      // A wide file needs more text for a few rows, and so does one that starts with many comments.
      while (start.length() == wanted
          && wanted < Limits.RECORD_CHARACTERS / 4
          && linesOfRows(start) < FEWEST_LINES + skipped) {
        wanted *= 4;
        start = start(file, wanted);
      }
      if (rules.attributes().isEmpty() && JSON_RECORD.matcher(start).lookingAt()) {
        throw new BrokenFileException("it holds JSON, whatever its name says; name it .json");
      }
      Metadata metadata = sheet ? ReaderOptions.forSheet(rules.metadata()) : rules.metadata();
      DelimitedDetector detector =
          new DelimitedDetector(start, start.length() < wanted, metadata, rules.attributes());
      DelimitedShape top = skipped == 0 ? null : withHeaderFirst(detector, separator);
      layout =
          top == null
              ? DelimitedLayout.of(detector.detect(separator, skipped), start, pointed, scratch)
              : DelimitedLayout.of(top, start, pointed, scratch).with(skipping(skipped, top, file));
      last = sheet ? last : layout;
    }
    return new FooterFinder(layout, file).atEnds();
  }

  private long linesOfRows(String text) {
    String comment = rules.metadata().options().getOrDefault(ReaderOptions.COMMENT, "");
    return text.lines().filter(line -> comment.isEmpty() || !line.startsWith(comment)).count();
  }

  /** The file's shape if it starts with the table's header, below which Starlake skips rows. */
  private @Nullable DelimitedShape withHeaderFirst(
      DelimitedDetector detector, @Nullable String separator) throws IOException {
    try {
      DelimitedShape shape = detector.detect(separator);
      return shape.header() && shape.titleRows() == 0 && !rules.attributes().isEmpty()
          ? shape
          : null;
    } catch (BrokenFileException headerIsFurtherDown) {
      return null;
    }
  }

  private static DelimitedShape skipping(int records, DelimitedShape shape, Path file)
      throws IOException {
    int rows = 0;
    try (RowSplitter splitter = new RowSplitter(TextFiles.open(file), shape.dialect())) {
      for (int left = 1 + records; left > 0 && splitter.next(); rows++) {
        left -= splitter.text().isBlank() ? 0 : 1;
      }
    }
    return shape.after(rows);
  }

  private static String start(Path file, int characters) throws IOException {
    char[] start = new char[characters];
    int length = 0;
    try (Reader reader = TextFiles.open(file)) {
      for (int read = 0; read >= 0 && length < characters; length += Math.max(read, 0)) {
        read = reader.read(start, length, characters - length);
      }
    }
    return new String(start, 0, length);
  }
}
