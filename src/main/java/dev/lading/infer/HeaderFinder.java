package dev.lading.infer;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.lading.format.BrokenFileException;
import dev.lading.format.RowSplitter;
import dev.lading.project.Attribute;
import dev.lading.project.DecimalMark;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds where the table starts among the first rows of a sheet, and whether it has a header. */
final class HeaderFinder {
  private static final int MOST_TITLE_ROWS = 30;

  private final List<List<String>> rows;
  private final List<Attribute> attributes;
  private final int damaged;
  private final int width;
  private final int namingRow;

  /** The index of the header, or of the first record if there is none. */
  record Place(int row, boolean header, int width) {}

  HeaderFinder(List<List<String>> rows, List<Attribute> attributes, int damaged) {
    this.rows = rows;
    this.attributes = attributes;
    this.damaged = damaged;
    this.width = usualWidth();
    this.namingRow = rowWithMostKnownNames();
  }

  /** How much like a table the rows look, to choose between ways of splitting them. */
  double score() {
    List<List<String>> filled = rows.stream().filter(row -> !isBlank(row)).toList();
    if (filled.isEmpty()) {
      return 0;
    }
    double known = namingRow < 0 ? 0 : knownNames(rows.get(namingRow));
    if (width == 1) {
      // One column explains any text, so it wins only over a table that is half broken.
      return known + (filled.stream().allMatch(row -> row.size() == 1) ? 0.3 : 0.0);
    }
    long regular = filled.stream().filter(this::isRegular).count() - damaged;
    long titles = filled.stream().takeWhile(row -> !isWide(row)).count();
    if (titles > 0 && isProseUnderOneName(filled, (int) titles)) {
      return known;
    }
    return known + (regular + titles / 2.0) / filled.size();
  }

  Place find(boolean declaredWithoutHeader) throws BrokenFileException {
    int first =
        IntStream.range(0, rows.size()).filter(row -> isWide(rows.get(row))).findFirst().orElse(-1);
    if (first < 0) {
      return new Place(0, false, 0);
    }
    if (declaredWithoutHeader) {
      return new Place(0, false, width);
    }
    if (namingRow >= 0) {
      return header(namingRow);
    }
    int row = afterGroupHeadings(afterDetails(first));
    if (!isHeader(row)) {
      if (!attributes.isEmpty() && width != attributes.size()) {
        throw noKnownNames(row);
      }
      // Short rows at the top of a file with no header may be data, and so must not be passed over.
      return new Place(0, false, width);
    }
    if (!attributes.isEmpty()) {
      throw noKnownNames(row);
    }
    return header(row);
  }

  /** The columns that only lay a sheet out, such as an empty A before a table that starts in B. */
  List<Integer> spacers(Place place) {
    return IntStream.range(0, place.header() ? place.width() : 0)
        .filter(
            column ->
                rows.stream()
                    .skip(place.row())
                    .allMatch(cells -> column >= cells.size() || cells.get(column).isBlank()))
        .boxed()
        .toList();
  }

  /**
   * Whether the row under a header has only words, such as "kg", and has them over typed columns.
   * Over a single one, a word is more likely a bad value, unless it is in brackets.
   */
  boolean hasUnitsUnder(int header) {
    if (header + 3 >= rows.size()
        || rows.get(header + 1).stream().anyMatch(HeaderFinder::isTyped)) {
      return false;
    }
    List<String> cells = rows.get(header + 1);
    List<String> units =
        IntStream.range(0, cells.size())
            .filter(column -> differsFromBelow(header + 1, column))
            .mapToObj(column -> cells.get(column).strip())
            .toList();
    return units.stream().filter(unit -> !unit.matches(".*\\d.*")).count() > 1
        || units.stream().anyMatch(unit -> unit.matches("\\[.+]|\\(.+\\)"));
  }

  private Place header(int row) {
    List<String> cells = rows.get(row);
    // A blank cell at the header's end is a column only if some row has a value under it.
    int filled =
        rows.stream()
            .skip(row + 1L)
            .mapToInt(RowSplitter::extent)
            .filter(extent -> extent <= cells.size())
            .max()
            .orElse(0);
    return new Place(row, true, Math.max(RowSplitter.extent(cells), filled));
  }

  private BrokenFileException noKnownNames(int row) {
    return new BrokenFileException(
        "row "
            + (row + 1)
            + " has none of the table's column names, such as "
            + attributes.get(0).name()
            + "; check the header, or the table's separator and withHeader");
  }

  /** Passes over a block such as "Exported,2024-06-03" that a blank row sets off from a header. */
  private int afterDetails(int first) {
    for (int row = first + 1; row < Math.min(rows.size() - 1, MOST_TITLE_ROWS); row++) {
      boolean labelled = rows.get(row - 1).get(0).strip().endsWith(":");
      boolean setOff = isBlank(rows.get(row - 1)) || labelled;
      if (setOff && isWide(rows.get(row)) && !rows.get(row).get(0).strip().endsWith(":")) {
        boolean details =
            rows.subList(first, row).stream().allMatch(cells -> RowSplitter.extent(cells) <= 2);
        boolean titled = labelled || width > 2 || differsFromBelow(row);
        return details && titled && isHeader(row) ? row : first;
      }
    }
    return first;
  }

  /** Passes over a row of headings that each span several columns of the real header below it. */
  private int afterGroupHeadings(int row) {
    if (row + 1 >= rows.size() || rows.get(row).stream().limit(width).noneMatch(String::isBlank)) {
      return row;
    }
    List<String> next = rows.get(row + 1);
    boolean names =
        next.size() >= width
            && next.stream().limit(width).noneMatch(cell -> isEmpty(cell) || isTyped(cell));
    return names && differsFromBelow(row + 1) ? row + 1 : row;
  }

  private boolean isHeader(int row) {
    List<String> cells = rows.get(row);
    long years = cells.stream().filter(HeaderFinder::isYear).distinct().count();
    long typed = cells.stream().filter(HeaderFinder::isTyped).count();
    return typed == 0 || differsFromBelow(row) || (years == typed && years > 1);
  }

  private boolean differsFromBelow(int row) {
    return IntStream.range(0, rows.get(row).size())
        .anyMatch(column -> differsFromBelow(row, column));
  }

  /** Whether a cell is of another kind than nearly all the values in its column. */
  private boolean differsFromBelow(int row, int column) {
    String cell = rows.get(row).get(column).strip();
    boolean dated = Moment.parse(cell) != null;
    if (isEmpty(cell) || (!dated && isTyped(cell))) {
      return false;
    }
    List<String> below =
        rows.stream()
            .skip(row + 1L)
            .filter(other -> column < other.size() && !isEmpty(other.get(column)))
            .map(other -> other.get(column))
            .toList();
    long others = below.stream().filter(value -> dated ? isNumber(value) : isTyped(value)).count();
    return !below.isEmpty() && others * 10 >= below.size() * 9L;
  }

  /** "Smith, John" under "name" is one column; so is "12,50" under "amount". */
  private boolean isProseUnderOneName(List<List<String>> filled, int titles) {
    List<String> first = filled.get(Math.min(titles, filled.size() - 1));
    boolean prose = first.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
    boolean directlyBelow = rows.size() > 1 && !isBlank(rows.get(1));
    boolean digits = first.stream().allMatch(HeaderFinder::isNumber);
    return filled.get(0).size() == 1
        && directlyBelow
        && (digits || (prose && !differsFromBelow(rows.indexOf(first))));
  }

  private int usualWidth() {
    Map<Integer, Long> counts =
        rows.stream()
            .filter(row -> row.size() > 1 && !isBlank(row))
            .collect(groupingBy(List::size, counting()));
    int usual =
        counts.entrySet().stream()
            .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
            .map(Map.Entry::getKey)
            .orElse(1);
    int widest = rows.stream().mapToInt(RowSplitter::extent).max().orElse(1);
    return Math.max(1, Math.min(usual, widest));
  }

  private int rowWithMostKnownNames() {
    int best = -1;
    int most = 0;
    for (int row = 0;
        !attributes.isEmpty() && row < Math.min(rows.size(), MOST_TITLE_ROWS);
        row++) {
      int known = knownNames(rows.get(row));
      // One cell of data can equal a name by chance.
      if (known > most && (2 * known >= RowSplitter.extent(rows.get(row)) || isHeader(row))) {
        best = row;
        most = known;
      }
      if (most == attributes.size()) {
        break;
      }
    }
    return best;
  }

  private int knownNames(List<String> cells) {
    List<String> names = cells.stream().filter(cell -> !cell.isBlank()).distinct().toList();
    return (int)
        IntStream.of(new FieldMatcher(attributes).match(names))
            .filter(match -> match != FieldMatcher.NONE)
            .count();
  }

  private boolean isRegular(List<String> row) {
    return row.size() >= width && RowSplitter.extent(row) <= width;
  }

  private boolean isWide(List<String> row) {
    return 2 * RowSplitter.extent(row) > width;
  }

  private static boolean isBlank(List<String> row) {
    return RowSplitter.extent(row) == 0;
  }

  private static boolean isEmpty(String cell) {
    return cell.isBlank() || NullMarkers.contains(cell.strip());
  }

  private static boolean isTyped(String cell) {
    String text = cell.strip();
    return isNumber(text)
        || Moment.parse(text) != null
        || text.equalsIgnoreCase("true")
        || text.equalsIgnoreCase("false");
  }

  static boolean isNumber(String cell) {
    return Numeral.parse(cell.strip(), DecimalMark.POINT) != null
        || Numeral.parse(cell.strip(), DecimalMark.COMMA) != null;
  }

  private static boolean isYear(String cell) {
    return cell.strip().matches("(19|20)\\d\\d");
  }
}
