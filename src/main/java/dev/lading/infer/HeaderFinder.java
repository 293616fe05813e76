package dev.lading.infer;

import static dev.lading.infer.Cells.isBlank;
import static dev.lading.infer.Cells.isComment;
import static dev.lading.infer.Cells.isLabel;
import static dev.lading.infer.Cells.isProse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.lading.format.BrokenFileException;
import dev.lading.format.RowSplitter;
import dev.lading.project.Attribute;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Finds where the table starts among the first rows of a sheet, and whether it has a header. */
final class HeaderFinder {
  private static final int MOST_TITLE_ROWS = 30;

  private final List<List<String>> rows;
  private final Grid grid;
  private final List<Attribute> attributes;
  private final int damaged;
  private final int width;
  private final int usualCells;
  private final int firstWide;
  private final int comments;
  private final FieldMatcher matcher;

  /** The index of the header, or of the first record if there is none. */
  record Place(int row, boolean header, int width) {}

  HeaderFinder(List<List<String>> rows, List<Attribute> attributes, int damaged) {
    this.rows = rows;
    this.grid = new Grid(rows);
    this.attributes = attributes;
    this.damaged = damaged;
    this.width =
        Math.max(
            1,
            Math.min(
                usual(List::size), rows.stream().mapToInt(RowSplitter::extent).max().orElse(1)));
    this.usualCells = usual(row -> Cells.filled(row).size());
    this.firstWide =
        IntStream.range(0, rows.size()).filter(row -> isWide(rows.get(row))).findFirst().orElse(-1);
    this.comments = (int) rows.stream().takeWhile(Cells::isComment).count();
    this.matcher = new FieldMatcher(attributes);
  }

  /** How much like a table the rows look, to choose between ways of splitting them. */
  double score() {
    List<List<String>> filled =
        rows.stream()
            .skip(comments == rows.size() ? 0 : Math.max(0, comments - 1))
            .filter(row -> !isBlank(row))
            .toList();
    if (filled.isEmpty()) {
      return 0;
    }
    double known = candidates().filter(this::hasKnownNames).map(this::knownNames).max().orElse(0);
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
    if (firstWide < 0) {
      return new Place(0, false, 0);
    }
    if (declaredWithoutHeader) {
      return new Place(0, false, width);
    }
    int row = mainTable(rowOfKnownNames().orElseGet(this::rowAfterRemarks));
    if (attributes.isEmpty() ? grid.isHeader(row) : hasKnownNames(row)) {
      return header(row);
    }
    boolean fits = width <= attributes.size() && usual(List::size) >= attributes.size();
    if (!attributes.isEmpty() && (grid.isHeader(row) || !fits)) {
      throw noKnownNames(row);
    }
    // Short rows at the top of a file with no header may be data, and so must not be passed over.
    return new Place(0, false, width);
  }

  /** The columns that only lay a sheet out, such as an empty A before a table that starts in B. */
  List<Integer> spacers(Place place) {
    return IntStream.range(0, place.header() ? place.width() : 0)
        .filter(
            column ->
                rows.stream()
                    .skip(place.row())
                    .filter(cells -> cells.size() > 1 || place.width() == 1)
                    .allMatch(cells -> column >= cells.size() || cells.get(column).isBlank()))
        .boxed()
        .toList();
  }

  /** Where the table starts, given a header above which there may be more than remarks. */
  private int mainTable(int header) throws BrokenFileException {
    UpperBlock upper = grid.isHeader(header) ? UpperBlock.above(grid, header).orElse(null) : null;
    boolean known = hasKnownNames(header);
    if (upper == null || (known && isForeign(upper))) {
      return header;
    }
    if (!known && upper.isMainTable()) {
      HeaderFinder above = new HeaderFinder(rows.subList(0, header), attributes, damaged);
      return above.firstWide < 0 ? upper.start() : above.mainTable(above.rowAfterRemarks());
    }
    throw new BrokenFileException(
        "it has one table at row %s and another at row %s, and either could be the one to load; give each a file of its own, or pass over the first with options.skipRows"
            .formatted(upper.start() + 1, header + 1));
  }

  private boolean isForeign(UpperBlock block) {
    return !block.names().isEmpty() && 2 * knownNames(block.start()) <= block.names().size();
  }

  private Place header(int row) {
    List<String> cells = rows.get(row);
    List<List<String>> below = rows.subList(row + 1, rows.size());
    int second = Footer.secondTable(below, cells.subList(0, RowSplitter.extent(cells)), 0);
    // A blank cell at the header's end is a column only if some row has a value under it.
    int filled =
        below.stream()
            .limit(second < 0 ? below.size() : second)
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

  /** The rows that could be the header. */
  private IntStream candidates() {
    return IntStream.range(
        0, Math.min(rows.size(), Math.max(firstWide, comments) + MOST_TITLE_ROWS));
  }

  /**
   * The row that is mostly the table's names. A later one with more of them is a record that equals
   * them by chance, unless it is wider or is set off.
   */
  private OptionalInt rowOfKnownNames() {
    return candidates()
        .filter(row -> 2 * knownNames(row) >= cellsIn(row) && hasKnownNames(row))
        .filter(row -> 2 * knownNames(row) > cellsIn(row) || row <= firstWide)
        .reduce(
            (best, row) ->
                knownNames(row) > knownNames(best)
                        && (cellsIn(row) > cellsIn(best) || grid.isSetOff(row))
                    ? row
                    : best);
  }

  /** The first wide row, unless it is among titles, comments or details above a better header. */
  private int rowAfterRemarks() {
    if (width == 1) {
      return isCaption(firstWide) ? grid.nextFilled(firstWide) : firstWide;
    }

    return candidates()
        .filter(row -> row > firstWide && row + 1 < rows.size())
        .filter(this::endsRemarks)
        .findFirst()
        .orElse(firstWide);
  }

  private boolean endsRemarks(int row) {
    List<String> names = Cells.filled(rows.get(row));
    List<List<String>> above = rows.subList(firstWide, row);
    if (names.size() < Math.max(2, usualCells / 2 + 1) || isLabel(names) || isComment(names)) {
      return false;
    }
    if (!above.stream().allMatch(cells -> isRemarkAbove(cells, names))) {
      Titles titles = new Titles(grid, row);
      if (above.stream().allMatch(cells -> isRemarkAbove(cells, names) || titles.include(cells))) {
        return true;
      }
      // Pairs such as "Exported,2024-06-03", unless they are a table themselves.
      return grid.isSetOff(row)
          && above.stream().allMatch(cells -> Cells.filled(cells).size() <= 2)
          && (grid.block(firstWide).size() < 2 || !grid.differsFromBelow(firstWide))
          && Cells.hasOnlyWords(names)
          && grid.differsFromBelow(row);
    }
    List<String> last = rows.get(row - 1);
    boolean marked =
        grid.isSetOff(row)
            || isLabel(last)
            || (isComment(last) && (isProse(last) || last.size() == 1));
    return names.stream().noneMatch(Cells::isEmpty)
        && !Cells.isRule(names)
        && ((marked && !couldHead(above, rows.get(row)))
            ? grid.isHeader(row)
            : Cells.hasOnlyWords(names) && grid.differsFromBelow(row));
  }

  /**
   * Whether the one row above has a word over each cell, so that passing it could cost a record.
   */
  private static boolean couldHead(List<List<String>> above, List<String> row) {
    List<String> first = above.get(0);
    int extent = RowSplitter.extent(first);
    return above.stream().skip(1).allMatch(Cells::isBlank)
        && extent == RowSplitter.extent(row)
        && Cells.hasOnlyWords(first)
        && first.subList(1, extent).stream().noneMatch(String::isBlank);
  }

  private static boolean isRemarkAbove(List<String> row, List<String> names) {
    return Cells.filled(row).size() < names.size()
        || isComment(row)
        || isLabel(row)
        || (isProse(row) && !isProse(names));
  }

  /**
   * Whether a single column's first row is a comment, or a title set off from the column's name.
   */
  private boolean isCaption(int row) {
    int next = grid.nextFilled(row);
    return next + 1 < rows.size()
        && grid.isHeader(next)
        && (rows.get(row).get(0).startsWith("#TYPE ")
            || (grid.isSetOff(next) && (isComment(rows.get(row)) || grid.differsFromBelow(next))));
  }

  /** "Smith, John" under "name" is one column; so is "12,50" under "amount". */
  private boolean isProseUnderOneName(List<List<String>> filled, int titles) {
    List<String> first = filled.get(Math.min(titles, filled.size() - 1));
    boolean prose = first.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
    boolean directlyBelow = rows.size() > 1 && !isBlank(rows.get(1));
    boolean digits = first.stream().allMatch(Cells::isNumber);
    return filled.get(0).size() == 1
        && directlyBelow
        && (digits || (prose && !grid.differsFromBelow(rows.indexOf(first))));
  }

  /** The commonest measure of the rows that are more than one cell, and of two the greater. */
  private int usual(ToIntFunction<List<String>> measure) {
    return rows.stream()
        .filter(row -> !isBlank(row) && !isComment(row))
        .map(measure::applyAsInt)
        .filter(cells -> cells > 1)
        .collect(groupingBy(cells -> cells, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElseGet(() -> rows.stream().mapToInt(measure).max().orElse(1));
  }

  /** One cell of data can equal a name by chance. */
  private boolean hasKnownNames(int row) {
    int known = knownNames(row);
    return known > 0 && (2 * known > cellsIn(row) || grid.isHeader(row));
  }

  private int knownNames(int row) {
    return attributes.isEmpty()
        ? 0
        : (int)
            IntStream.of(matcher.match(Cells.filled(rows.get(row)).stream().distinct().toList()))
                .filter(match -> match != FieldMatcher.NONE)
                .count();
  }

  private int cellsIn(int row) {
    return Cells.filled(rows.get(row)).size();
  }

  private boolean isRegular(List<String> row) {
    return row.size() >= width && RowSplitter.extent(row) <= width;
  }

  /** Whether a row has most of a record's cells. A column of row names often has no name itself. */
  private boolean isWide(List<String> row) {
    int cells = Cells.filled(row).size();
    boolean overIndex = row.size() == 2 && cells == 1 && row.get(0).isBlank();
    return 2 * cells > Math.min(width, usualCells) || overIndex;
  }
}
