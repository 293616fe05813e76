package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.BrokenFileException;
import dev.lading.format.DelimitedShape;
import dev.lading.format.Dialect;
import dev.lading.format.RowSplitter;
import dev.lading.infer.FieldMatcher;
import dev.lading.project.DateOrder;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.skim.DelimitedGrammar;
import dev.lading.skim.Plain;
import dev.lading.skim.Skimmer;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Has DuckDB read delimited files: plainly spelled columns as their types, the rest as text. */
record DelimitedScan(DelimitedShape shape, Rules rules, Scratch scratch) {
  /** DuckDB spends as long on starting a file as on reading this much of one. */
  private static final long SMALL_FILE_BYTES = 100_000;

  private static final int MANY_FILES = 20;
  private static final int SAMPLE_ROWS = 500;
  private static final int SAMPLE_CHARACTERS = 1 << 20;

  /** Whether DuckDB splits such text just as Java does. */
  boolean isPossible() {
    Dialect dialect = shape.dialect();
    return dialect.isPlain()
        && dialect.separator().matches("[\\t!#-*,/;<-@^|~]")
        && dialect.escape() == '"'
        && rules.emptyIsNull(true);
  }

  Optional<Scan> of(List<Path> files) {
    try {
      return isPossible() ? Optional.of(scan(files)) : Optional.empty();
    } catch (IOException unreadable) {
      // Checking each record meets the same fault, and names its file and line.
      return Optional.empty();
    }
  }

  /** Takes a column for text if more than so many in 100 of a file's first cells are not plain. */
  Skimmer skimmer(Path file, int percent) throws IOException {
    return DelimitedGrammar.skimmer(shape, PlainCells.of(shape, rules, sample(file), percent));
  }

  private Scan scan(List<Path> files) throws IOException {
    List<List<String>> sample = sample(files.get(0));
    List<Plain> spellings = PlainCells.of(shape, rules, sample, 0);
    List<Column> fields = new ArrayList<>();
    List<String> select = new ArrayList<>();
    for (int place = 0; place < spellings.size(); place++) {
      DataType type = typeOf(spellings.get(place));
      if (!PlainCells.isSpacer(shape, place, rules)) {
        select.add(value(place, spellings.get(place)) + " AS " + Scan.field(fields.size()));
        fields.add(new Column(shape.names().get(place), type));
      }
    }
    Skimmer skimmer = DelimitedGrammar.skimmer(shape, spellings);
    String query = "SELECT " + String.join(", ", select) + ", " + from(files, sample, spellings);
    return new Scan(query, fields, true, () -> Rows.Audit.of(skimmer.count(files)));
  }

  /** DuckDB reads a time with no zone far faster, so it is placed in its zone afterwards. */
  private String value(int place, Plain spelling) {
    String cell = "cell" + place;
    if (isYearLast(spelling)) {
      int match = new FieldMatcher(rules.attributes()).match(shape.names())[place];
      boolean dayFirst = rules.dateOrder(rules.attributes().get(match)) == DateOrder.DMY;
      String format =
          String.join(spelling.local(), dayFirst ? "%d" : "%m", dayFirst ? "%m" : "%d", "%Y");
      return "strptime(%s, '%s')::DATE".formatted(cell, format);
    }
    if (spelling.type() != Scalar.TIMESTAMP) {
      return cell;
    }
    return spelling.clock() == Plain.Clock.UTC ? Sql.instantInUtc(cell) : rules.instantOf(cell);
  }

  private String from(List<Path> files, List<List<String>> sample, List<Plain> spellings)
      throws IOException {
    long bytes = 0;
    for (Path file : files) {
      bytes += Files.size(file);
    }
    // A merged copy would put private values on the disk.
    boolean merge =
        !rules.hasPrivacy()
            && files.size() >= MANY_FILES
            && bytes / files.size() < SMALL_FILE_BYTES;
    String columns =
        IntStream.range(0, spellings.size())
            .mapToObj(place -> "cell%s: '%s'".formatted(place, typeToRead(spellings.get(place))))
            .collect(joining(", "));

    return """
        %s FROM read_csv([%s], %s, auto_detect = false, strict_mode = true, skip = %s, \
        header = %s, delim = %s, quote = '"', escape = '"', decimal_separator = '%s', \
        columns = {%s%s}%s)"""
        .formatted(
            merge ? "place AS " + Scan.FILE : Scan.FILE,
            Sql.texts(merge ? List.of(merged(files)) : files),
            Scan.PLAIN_FILES,
            merge ? 0 : shape.titleRows(),
            shape.header() && !merge,
            Sql.text(shape.dialect().separator()),
            spellings.stream().anyMatch(PlainCells::hasComma) ? "," : ".",
            merge ? "place: 'INTEGER', " : "",
            columns,
            Buffers.forCsv(files, sample));
  }

  /** The first whole rows of a file. */
  private List<List<String>> sample(Path file) throws IOException {
    List<List<String>> sample = new ArrayList<>();
    try (RowSplitter rows = records(file)) {
      for (int left = SAMPLE_CHARACTERS; left > 0 && sample.size() < SAMPLE_ROWS && rows.next(); ) {
        String text = rows.text();
        left -= text.length();
        if (rows.cells().size() >= shape.names().size() && !shape.asides().containsKey(text)) {
          sample.add(rows.cells());
        }
      }
    } catch (BrokenFileException e) {
      // The rows before the fault will do, and the pass fails on it.
    }
    return sample;
  }

  /** One file with the rows of many, each after its file's place in the list. */
  private Path merged(List<Path> files) throws IOException {
    Path merged = scratch.newFile();
    try (Writer writer = Files.newBufferedWriter(merged)) {
      for (int place = 0; place < files.size(); place++) {
        String prefix = place + shape.dialect().separator();
        try (RowSplitter rows = records(files.get(place))) {
          while (rows.next()) {
            String row = rows.text();
            if (!row.isEmpty()) {
              writer.append(prefix).append(row).append('\n');
            }
          }
        }
      }
    }
    return merged;
  }

  private RowSplitter records(Path file) throws IOException {
    RowSplitter rows = new RowSplitter(TextFiles.open(file), shape.dialect());
    try {
      for (int row = 0; row < shape.titleRows() + (shape.header() ? 1 : 0); row++) {
        rows.next();
      }
      return rows;
    } catch (IOException e) {
      rows.close();
      throw e;
    }
  }

  private static boolean isYearLast(Plain spelling) {
    return spelling.type() == Scalar.DATE && spelling.local() != null;
  }

  private static String typeToRead(Plain spelling) {
    return spelling.type() == Scalar.TIMESTAMP
        ? "TIMESTAMP"
        : Sql.type(isYearLast(spelling) ? Scalar.STRING : typeOf(spelling));
  }

  private static DataType typeOf(Plain spelling) {
    return spelling.type() == Scalar.UNDECIDED ? Scalar.STRING : spelling.type();
  }
}
