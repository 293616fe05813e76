package dev.lading.infer;

import static dev.lading.project.ReaderOptions.STRIP_END;
import static dev.lading.project.ReaderOptions.STRIP_START;

import dev.lading.format.BrokenFileException;
import dev.lading.format.DelimitedShape;
import dev.lading.format.Dialect;
import dev.lading.format.Limits;
import dev.lading.format.RowSplitter;
import dev.lading.project.Attribute;
import dev.lading.project.Evolution;
import dev.lading.project.Metadata;
import dev.lading.project.ReaderOptions;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the dialect, the title rows and the header of delimited text, from its start. */
public final class DelimitedDetector {
  /** On a tie the comma loses, since decimal commas pose as separators and the reverse is rare. */
  private static final List<String> SEPARATORS = List.of("\t", ";", "|", ",");

  /** Tried only where the first line has none of the usual ones. */
  private static final List<String> RARE_SEPARATORS = List.of("\u0001", "^", "~");

  private static final Pattern IN_SINGLE_QUOTES = Pattern.compile("'[^']*'[,;|\\t]'.*'");

  private static final int MOST_ROWS = 100;

  private final String start;
  private final String firstLine;
  private final boolean whole;
  private final Metadata metadata;
  private final List<Attribute> attributes;

  /**
   * Prepares to look at one file.
   *
   * @param start the file's first characters
   * @param whole whether they are all that it has
   * @param attributes those of the file's table, or none if that is new
   */
  public DelimitedDetector(
      String start, boolean whole, Metadata metadata, List<Attribute> attributes) {
    this.start = start;
    this.firstLine = start.lines().findFirst().orElse("");
    this.whole = whole;
    this.metadata = metadata;
    this.attributes = attributes.stream().filter(each -> each.script() == null).toList();
  }

  /**
   * Some rows as one dialect splits them. An open quote at the end is no sign of a wrong separator.
   */
  private record Reading(
      Dialect dialect,
      List<List<String>> rows,
      List<String> texts,
      int strayQuotes,
      boolean openQuote) {
    int damaged() {
      return strayQuotes + (openQuote ? 1 : 0);
    }
  }

  /** Finds the shape, under a given separator or else under the one that suits best. */
  public DelimitedShape detect(@Nullable String known) throws IOException {
    return detect(known, 0);
  }

  /** Finds the shape of what follows some rows. */
  public DelimitedShape detect(@Nullable String known, int rowsAbove) throws IOException {
    int skipped = rowsAbove;
    String announced = announcedSeparator();
    skipped += announced == null ? 0 : 1;
    String given = announced == null ? known : announced;
    Reading best = null;
    HeaderFinder bestHeader = null;
    for (String separator : given == null ? candidates() : Set.of(given)) {
      Reading reading = read(separator, skipped);
      HeaderFinder header = new HeaderFinder(reading.rows(), attributes, reading.strayQuotes());
      if (bestHeader == null || header.score() > bestHeader.score()) {
        best = reading;
        bestHeader = header;
      }
    }
    if (best == null || bestHeader == null) {
      throw new IllegalStateException("There is always a separator to try");
    }
    return shape(best, bestHeader, skipped);
  }

  private DelimitedShape shape(Reading reading, HeaderFinder finder, int skipped)
      throws BrokenFileException {
    boolean headless = Boolean.FALSE.equals(metadata.withHeader());
    boolean passesOver = skipped > 0 || reading.dialect().hasComments();
    if (passesOver && reading.rows().isEmpty() && !whole && !headless) {
      throw new BrokenFileException(
          "it has only comments or skipped rows as far as line %s; move its header up"
              .formatted(start.lines().count()));
    }
    Grid grid = new Grid(reading.rows());
    boolean guesses = attributes.isEmpty() && metadata.withHeader() == null;
    HeaderFinder.Place found = finder.find(headless);
    HeaderFinder.Place place =
        guesses && found.header() && found.row() == 0 && grid.isRecordOfWords(0)
            ? finder.find(true)
            : found;
    if (place.width() > Limits.COLUMNS) {
      throw Limits.tooManyColumns();
    }
    List<String> first = reading.rows().isEmpty() ? List.of() : reading.rows().get(place.row());
    // An option that says which spaces to drop leaves nothing to find out.
    boolean told =
        metadata.options().containsKey(STRIP_START) || metadata.options().containsKey(STRIP_END);
    Dialect dialect =
        !told && isPadded(first) ? reading.dialect().withPadding() : reading.dialect();
    List<String> names;
    if (place.header() || attributes.isEmpty()) {
      List<String> cells = new ArrayList<>(place.header() ? first : List.of());
      cells.addAll(Collections.nCopies(Math.max(0, place.width() - cells.size()), ""));
      if (!cells.isEmpty()) {
        cells.set(0, uncommented(cells.get(0)));
      }
      names = ColumnNames.distinct(cells.subList(0, place.width()));
    } else {
      names = attributes.stream().map(Attribute::name).toList();
    }

    Map<String, String> asides = new HashMap<>();
    // In a single column, a value may well equal its name.
    if (place.header() && names.size() > 1) {
      asides.put(reading.texts().get(place.row()), "the header again");
      // A table that has types rejects such a row by them.
      if (attributes.isEmpty() && grid.hasUnitsUnder(place.row())) {
        asides.put(reading.texts().get(place.row() + 1), "a row of units or labels");
      }
      if (attributes.isEmpty() && grid.hasBalanceUnder(place.row())) {
        asides.put(reading.texts().get(place.row() + 1), "an opening balance");
      }
    }
    if (place.header() && grid.hasRuleUnder(place.row())) {
      asides.put(reading.texts().get(place.row() + 1), DelimitedShape.DECORATION);
    }
    if (reading.rows().stream().limit(place.row()).anyMatch(Cells::isComment)) {
      Stream.of("# ", "##").forEach(opening -> asides.put(opening, DelimitedShape.COMMENT));
    }
    List<Integer> spacers = finder.spacers(place);
    boolean inDoubt = place.header() && guesses && grid.looksLikeThoseBelow(place.row());
    return new DelimitedShape(
        dialect, skipped + place.row(), place.header(), names, spacers, asides, inDoubt);
  }

  /** Some programs write the header as a comment. */
  private String uncommented(String name) {
    FieldMatcher known = new FieldMatcher(attributes);
    return name.startsWith("#")
            && known.match(name) == FieldMatcher.NONE
            && known.match(name.substring(1)) != FieldMatcher.NONE
        ? name.substring(1)
        : name;
  }

  /** A table that a person described is read as described; an inferred one follows each file. */
  private Set<String> candidates() {
    Set<String> separators = new LinkedHashSet<>();
    String declared = metadata.separator();
    boolean described =
        !attributes.isEmpty()
            && (metadata.evolution() == null || metadata.evolution() == Evolution.STRICT);
    if (declared != null && !declared.isEmpty()) {
      separators.add(declared.equals("\\t") ? "\t" : declared);
    } else if (described) {
      separators.add(";");
    }
    if (!described || !Boolean.FALSE.equals(metadata.withHeader())) {
      SEPARATORS.stream().filter(start::contains).forEach(separators::add);
    }
    if (!described && SEPARATORS.stream().noneMatch(firstLine::contains)) {
      RARE_SEPARATORS.stream()
          .filter(each -> start.lines().limit(2).allMatch(line -> line.contains(each)))
          .forEach(separators::add);
    }
    if (declared == null && !described) {
      // For a single column: a separator that the file does not use.
      SEPARATORS.stream().filter(each -> !start.contains(each)).sorted().forEach(separators::add);
      separators.add(",");
    }
    return separators;
  }

  private @Nullable String announcedSeparator() {
    String first = firstLine.replace("\"", "");
    return first.length() == 5 && first.regionMatches(true, 0, "sep=", 0, 4)
        ? first.substring(4)
        : null;
  }

  private Reading read(String separator, int skipped) throws IOException {
    char quote =
        firstCharacter(
            metadata.quote(), IN_SINGLE_QUOTES.matcher(firstLine).matches() ? '\'' : '"');
    char escape = firstCharacter(metadata.escape(), quote);
    Reading reading = read(dialect(separator, quote, escape), skipped);
    if (reading.damaged() == 0) {
      return reading;
    }
    Reading other = read(reading.dialect().withEscape(escape == quote ? '\\' : quote), skipped);
    if (other.damaged() > 0 && separator.equals("\t") && metadata.quote() == null) {
      Reading bare = read(dialect(separator, Dialect.NO_QUOTE, Dialect.NO_QUOTE), skipped);
      if (quotesAreText(bare.rows())) {
        return bare;
      }
    }
    return other.damaged() < reading.damaged() ? other : reading;
  }

  private Dialect dialect(String separator, char quote, char escape) {
    Map<String, String> options = metadata.options();
    return new Dialect(
        separator,
        quote,
        escape,
        Boolean.parseBoolean(options.get(STRIP_START)),
        Boolean.parseBoolean(options.get(STRIP_END)),
        firstCharacter(options.get(ReaderOptions.COMMENT), Dialect.NO_COMMENT));
  }

  /** Databases write tab-separated text with no quoting, so that a cell may start with a quote. */
  private static boolean quotesAreText(List<List<String>> rows) {
    return rows.stream().filter(row -> !Cells.isBlank(row)).map(List::size).distinct().count() == 1
        && rows.stream()
            .flatMap(List::stream)
            .noneMatch(cell -> cell.startsWith("\"") && cell.endsWith("\""))
        // The last row may be cut short within its quotes.
        && rows.get(rows.size() - 1).stream().noneMatch(cell -> cell.matches("\"[^\"]*"));
  }

  private Reading read(Dialect dialect, int skipped) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    int strayQuotes = 0;
    boolean openQuote = false;
    boolean lastMayBeCut = !whole;
    RowSplitter splitter = new RowSplitter(new StringReader(start), dialect);
    try (splitter) {
      for (int most = skipped + MOST_ROWS; rows.size() < most && splitter.next(); ) {
        most += Cells.isComment(splitter.cells()) || Cells.isBlank(splitter.cells()) ? 1 : 0;
        rows.add(splitter.cells());
        texts.add(splitter.text());
        strayQuotes += splitter.hasStrayQuote() ? 1 : 0;
      }
    } catch (BrokenFileException e) {
      if (splitter.isTooWide()) {
        throw e;
      }
      openQuote = whole;
      lastMayBeCut = false;
    }
    int end = rows.size() - (lastMayBeCut && rows.size() > 1 ? 1 : 0);
    int from = Math.min(skipped, end);
    return new Reading(
        dialect, rows.subList(from, end), texts.subList(from, end), strayQuotes, openQuote);
  }

  private static boolean isPadded(List<String> cells) {
    List<String> filled = cells.subList(0, RowSplitter.extent(cells));
    return filled.size() > 1
        && (filled.stream().skip(1).allMatch(cell -> cell.startsWith(" "))
            || filled.stream().limit(filled.size() - 1L).allMatch(cell -> cell.endsWith(" ")));
  }

  private static char firstCharacter(@Nullable String declared, char otherwise) {
    return declared == null
        ? otherwise
        : declared.isEmpty() ? Dialect.NO_QUOTE : declared.charAt(0);
  }
}
