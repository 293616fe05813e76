package dev.lading.warehouse;

import dev.lading.schema.Column;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The earlier rows that a batch takes the place of, whatever its strategy.
 *
 * @param files paths, all of whose rows go
 * @param rivals for mended rejects, which take the place of older rows alone
 */
public record Replaced(List<String> files, List<CutRow> rows, @Nullable Rivals rivals) {
  public static final Replaced NOTHING = new Replaced(List.of(), List.of(), null);

  /**
   * A row that was loaded from a record which its writer had not finished.
   *
   * @param cells the values by which to find it
   * @param whole whether it has no others, so that any row with these values is as good as it
   */
  public record CutRow(List<Cell> cells, boolean whole) {}

  /** A value as DuckDB spells it, or for a timestamp as ISO 8601 does. */
  public record Cell(Column column, @Nullable String value) {}

  public boolean isEmpty() {
    return files.isEmpty() && rows.isEmpty();
  }

  Replaced renamed(UnaryOperator<String> names) {
    UnaryOperator<Cell> renamed =
        cell ->
            new Cell(new Column(names.apply(cell.column.name()), cell.column.type()), cell.value);
    return new Replaced(
        files,
        rows.stream()
            .map(row -> new CutRow(row.cells.stream().map(renamed).toList(), row.whole))
            .toList(),
        rivals);
  }
}
