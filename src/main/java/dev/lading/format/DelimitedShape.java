package dev.lading.format;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the records of a delimited file start, and what their cells are called.
 *
 * @param titleRows the rows to pass over before the header or the data, blank ones included
 * @param names one distinct name for each cell
 * @param spacers the places that had neither a name nor a value at the file's start. One is a field
 *     only of a record that fills it
 * @param asides the text of each row that is no record, and what it is
 * @param headerInDoubt whether nothing tells the header from a record
 */
public record DelimitedShape(
    Dialect dialect,
    int titleRows,
    boolean header,
    List<String> names,
    List<Integer> spacers,
    Map<String, String> asides,
    boolean headerInDoubt) {
  /** An aside that holds nothing to keep, such as a rule of dashes. It is passed over. */
  public static final String DECORATION = "decoration";

  /** An aside whose text is only how such a row starts. */
  public static final String COMMENT = "a comment";

  public DelimitedShape {
    names = List.copyOf(names);
    spacers = List.copyOf(spacers);
    asides = Map.copyOf(asides);
  }

  public DelimitedShape withDialect(Dialect other) {
    return new DelimitedShape(other, titleRows, header, names, spacers, asides, headerInDoubt);
  }

  public DelimitedShape withNames(List<String> others) {
    return new DelimitedShape(dialect, titleRows, header, others, spacers, asides, headerInDoubt);
  }

  /** For a file whose records start after so many rows, its header among them. */
  public DelimitedShape after(int rows) {
    return new DelimitedShape(dialect, rows, false, names, spacers, asides, false);
  }

  public DelimitedShape withAsides(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(more);
    all.putAll(asides);
    return new DelimitedShape(dialect, titleRows, header, names, spacers, all, headerInDoubt);
  }

  /** Whether every row after the header is a record, and every cell a field. */
  public boolean isBare() {
    return titleRows == 0
        && spacers.isEmpty()
        && asides.size() <= (header && names.size() > 1 ? 1 : 0);
  }
}
