package dev.lading.infer;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells a title that is as wide as its table. By shape alone, that is a header over a record with a
 * bad value, so it takes the wording of both rows.
 *
 * @param header the row that is the header if those above it are titles
 */
record Titles(Grid grid, int header) {
  boolean include(List<String> row) {
    List<String> cells = Cells.filled(row);
    List<String> names = Cells.filled(grid.rows().get(header));
    if (cells.isEmpty() || !couldBeNames(names) || areUsualNames(cells)) {
      return false;
    }
    boolean titled = isUnlikeThoseBelow(row, Wording.TITLE);
    if (Wording.USUAL_NAME.isIn(cells.get(0)) && !cells.get(0).strip().contains(" ")) {
      return false;
    }
    boolean dated = hasStrayDate(row) && cells.stream().filter(Cells::isTyped).count() == 1;
    boolean stamped = isUnlikeThoseBelow(row, Wording.STAMP);
    // Over words alone any row could be the header, and "Report name" is one more name.
    if (dated || !grid.differsFromBelow(header)) {
      return dated || (stamped && titled);
    }
    if (couldBeRecord(row) && !titled && !stamped) {
      return false;
    }
    boolean phrase = cells.get(0).strip().contains(" ") || !Cells.hasOnlyWords(cells);
    return Stream.of(
                titled,
                stamped,
                hasStrayDate(row),
                grid.isSetOff(header),
                typedColumns().anyMatch(column -> Wording.USUAL_NAME.isIn(name(column))),
                phrase && areUsualNames(names),
                !Cells.hasOnlyWords(cells) && typedColumns().count() > 1)
            .filter(sign -> sign)
            .count()
        > 1;
  }

  private boolean couldBeNames(List<String> names) {
    return Cells.hasOnlyWords(names)
        && names.stream().noneMatch(Cells::isEmpty)
        && typedColumns().noneMatch(column -> Wording.PLACEHOLDER.isIn(name(column)))
        && names.stream().distinct().count() == names.size()
        && (grid.differsFromBelow(header) || areUsualNames(names));
  }

  private static boolean areUsualNames(List<String> cells) {
    return 2 * cells.stream().filter(Wording.USUAL_NAME::isIn).count() > cells.size();
  }

  /** Whether a cell has a wording that its column lacks. "Page 1" beside "Page 2" is a name. */
  private boolean isUnlikeThoseBelow(List<String> row, Wording wording) {
    List<Integer> columns =
        IntStream.range(0, row.size())
            .filter(column -> wording.isIn(row.get(column)))
            .boxed()
            .toList();
    return !columns.isEmpty()
        && columns.stream().map(column -> row.get(column).replaceAll("\\d", "")).distinct().count()
            == columns.size()
        && columns.stream().flatMap(column -> values(column).stream()).noneMatch(wording::isIn);
  }

  private boolean couldBeRecord(List<String> row) {
    return !Cells.hasOnlyWords(row)
        && !hasStrayDate(row)
        && typedColumns()
            .allMatch(
                column ->
                    column < row.size()
                        && (Cells.isEmpty(row.get(column)) || Cells.isTyped(row.get(column))));
  }

  /** Several dates are the names of a cross table. */
  private boolean hasStrayDate(List<String> row) {
    return IntStream.range(0, row.size())
            .filter(column -> isDate(row.get(column)))
            .filter(column -> values(column).stream().noneMatch(Titles::isDate))
            .count()
        == 1;
  }

  private static boolean isDate(String cell) {
    return !Cells.isEmpty(cell) && !Cells.isNumber(cell) && Moment.parse(cell.strip()) != null;
  }

  private IntStream typedColumns() {
    return IntStream.range(0, grid.rows().get(header).size())
        .filter(column -> Cells.areMostly(values(column), Cells::isTyped));
  }

  private String name(int column) {
    return grid.rows().get(header).get(column);
  }

  private List<String> values(int column) {
    return Cells.column(grid.block(header), column);
  }
}
