package dev.lading.format;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of delimited text. Rows with nothing in any cell are no records. */
public final class DelimitedReader implements RecordReader {
  private final RowSplitter rows;
  private final DelimitedShape shape;
  private final List<String> names;

  private int rowsToSkip;
  private @Nullable String aside;

  public DelimitedReader(Reader input, DelimitedShape shape) {
    this.rows = new RowSplitter(input, shape.dialect());
    this.shape = shape;
    this.names = shape.names();

    this.rowsToSkip = shape.titleRows() + (shape.header() ? 1 : 0);
  }

  @Override
  public boolean next() throws IOException {
    while (rows.next()) {
      if (rowsToSkip > 0) {
        rowsToSkip--;
      } else if (!isBlank(rows.cells())) {
        aside = aside();
        if (!DelimitedShape.DECORATION.equals(aside)) {
          return true;
        }
      } else {
        rows.skipEmptyLines();
      }
    }
    return false;
  }

  private @Nullable String aside() {
    for (Map.Entry<String, String> each : shape.asides().entrySet()) {
      if (each.getValue().equals(DelimitedShape.COMMENT)
          ? rows.startsWith(each.getKey())
          : rows.isExactly(each.getKey())) {
        return each.getValue();
      }
    }
    return null;
  }

  private boolean isBlank(List<String> cells) {
    // Spaces are a value where they fill a cell of a whole row, and nothing on a line of their own.
    boolean whole = cells.size() >= names.size();
    for (String cell : cells) {
      if (whole ? !cell.isEmpty() : !cell.isBlank()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public long line() {
    return rows.line();
  }

  @Override
  public String text() {
    return rows.text();
  }

  /** The row's cells, however many it has. */
  public List<String> cells() {
    return rows.cells();
  }

  @Override
  public Value.Fields fields() {
    List<String> cells = rows.cells();
    List<Value> values = new ArrayList<>(names.size());
    for (int place = 0; place < names.size(); place++) {
      values.add(new Value.Scalar(cells.get(place), Value.Origin.CELL));
    }
    return shape.spacers().isEmpty() ? new Value.Fields(names, values) : lessEmptySpacers(values);
  }

  private Value.Fields lessEmptySpacers(List<Value> values) {
    List<String> filled = new ArrayList<>(names);
    for (int index = shape.spacers().size() - 1; index >= 0; index--) {
      int place = shape.spacers().get(index);
      if (rows.cells().get(place).isBlank()) {
        filled.remove(place);
        values.remove(place);
      }
    }
    return new Value.Fields(filled, values);
  }

  @Override
  public @Nullable String problem() {
    if (aside != null) {
      return aside + ", not a record";
    }
    if (rows.hasStrayQuote()) {
      return "a quoted field goes on after its closing quote";
    }
    List<String> cells = rows.cells();
    if (cells.size() < names.size()
        || (cells.size() > names.size() && RowSplitter.extent(cells) > names.size())) {
      return "expected " + names.size() + " fields but found " + cells.size();
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
