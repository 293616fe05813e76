package dev.lading.infer;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Knows a row that has a file's column names in other places, as where exports were joined. */
public final class LaterHeader {
  private static final int FIRST_ROWS = 100;

  private final List<String> names;
  private final Set<String> exact;
  private final Set<String> folded = new HashSet<>();
  private long rows;
  private boolean namesAreValues;

  public LaterHeader(List<String> names) {
    this.names = names;
    this.exact = new HashSet<>(names);
    names.forEach(name -> folded.add(FieldMatcher.fold(name)));
  }

  /**
   * Takes the file's rows in turn, and says whether those below this one would load into the wrong
   * columns. Values may equal names by chance, so it takes a blank row above, or a row with more
   * than words, or else all the names in a file whose first records have none.
   */
  public boolean isIn(List<String> row, List<String> previous, boolean setOff) {
    boolean found = isHeader(row, previous, setOff);
    if (rows++ < FIRST_ROWS && (!found || previous.isEmpty())) {
      for (int place = 0; place < Math.min(names.size(), row.size()); place++) {
        namesAreValues |=
            exact.contains(row.get(place)) && !row.get(place).equals(names.get(place));
      }
    }
    return found && (setOff || !previous.isEmpty());
  }

  private boolean isHeader(List<String> row, List<String> previous, boolean setOff) {
    int width = names.size();
    // The rows under a narrower header are rejected for their width.
    if (width < 2 || row.size() < width || !startsWithNames(row)) {
      return false;
    }
    FieldMatcher places = new FieldMatcher(List.of());
    for (int place = 0; place < width; place++) {
      places.add(names.get(place), place);
    }
    int[] matches = places.match(ColumnNames.distinct(row.stream().map(this::unmarked).toList()));
    List<String> known = new ArrayList<>();
    List<String> others = new ArrayList<>();
    boolean moved = false;
    for (int place = 0; place < row.size(); place++) {
      if (!row.get(place).isBlank()) {
        boolean named = matches[place] != FieldMatcher.NONE;
        (named ? known : others).add(row.get(place));
        moved |= named && matches[place] != place;
      }
    }
    return moved
        && known.size() > Math.max(1, others.size())
        && !known.stream().allMatch(Cells::isTyped)
        && Cells.hasOnlyWords(others)
        && ((known.size() == width && !namesAreValues) || setOff || !Cells.hasOnlyWords(previous));
  }

  /** Lets a record go after a cell or two, since each one is asked about. */
  private boolean startsWithNames(List<String> row) {
    int lead = 0;
    for (String cell : row) {
      if (cell.isEmpty()) {
        continue;
      }
      if (folded.contains(FieldMatcher.fold(unmarked(cell)))) {
        lead++;
      } else if (Numeral.isDigit(cell.charAt(0)) || --lead < -1) {
        return false;
      }
    }
    return lead >= 0;
  }

  private String unmarked(String cell) {
    return cell.startsWith("\uFEFF") ? cell.substring(1).replace("\"", "") : cell;
  }
}
