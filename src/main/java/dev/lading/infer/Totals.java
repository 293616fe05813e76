package dev.lading.infer;

import dev.lading.format.Value;
import dev.lading.project.DecimalMark;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a sheet's rows of totals from records that only start with such a word. */
public final class Totals {
  private static final Pattern LABEL =
      Pattern.compile(
          "(?iu)(.+ (?=total)|sub-?)?(totals?|sum|summe|gesamt(summe|ergebnis)?|totaal|totale|suma"
              + "|total (général|general|geral))\\s*(:.*|\\(.*\\))?");
  private static final Pattern FIGURE = Pattern.compile("\\P{L}*");
  private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");

  private final List<String> last;
  private final boolean labelled;
  private final List<Sum> sums = new ArrayList<>();
  private final Set<String> withGaps = new HashSet<>();
  private long records;

  /** One column added up, as one decimal mark reads it. */
  private static final class Sum {
    final String column;
    final DecimalMark mark;
    BigDecimal found = BigDecimal.ZERO;

    Sum(String column, DecimalMark mark) {
      this.column = column;
      this.mark = mark;
    }

    @Nullable BigDecimal in(List<String> names, List<String> cells) {
      int place = names.indexOf(column);
      return place < 0 ? null : amount(cells.get(place), mark);
    }

    boolean agrees(List<String> names, List<String> cells) {
      BigDecimal claimed = in(names, cells);
      if (claimed == null || claimed.signum() == 0) {
        return false;
      }
      int scale = Math.min(claimed.scale(), found.scale());
      return found
              .setScale(scale, RoundingMode.HALF_UP)
              .compareTo(claimed.setScale(scale, RoundingMode.HALF_UP))
          == 0;
    }
  }

  /** Prepares for a file whose last row, with these names for its cells, could be totals. */
  public Totals(List<String> names, List<String> last) {
    this.last = figures(last);
    this.labelled = isLabelled(last);
    for (int column = 0; column < Math.min(names.size(), last.size()); column++) {
      for (DecimalMark mark : DecimalMark.characters()) {
        if (amount(last.get(column), mark) != null) {
          sums.add(new Sum(names.get(column), mark));
        }
      }
    }
  }

  /** Whether a row starts with a word such as "Total", or with an empty cell and then numbers. */
  static boolean couldBe(List<String> cells) {
    return cells.size() > 1
        && (isLabelled(cells)
            || (cells.get(0).isBlank() && figures(cells).stream().allMatch(Cells::isNumber)));
  }

  /**
   * Judges the file's next row, and adds it up if it is a record. With a label, one right sum is
   * proof, or, among figures alone, an empty cell where every record has a value. With none, every
   * sum must be right.
   */
  public boolean areIn(Value.Fields row) {
    List<String> names = row.names();
    List<String> cells = row.values().stream().map(cell -> ((Value.Scalar) cell).text()).toList();
    if (labelled ? records > 0 && isLabelled(cells) : records > 2 && figures(cells).equals(last)) {
      List<String> right =
          sums.stream().filter(sum -> sum.agrees(names, cells)).map(sum -> sum.column).toList();
      boolean proved =
          hasOtherWords(cells)
              ? records > 1 && !right.isEmpty()
              : !right.isEmpty() || !withGaps.containsAll(gaps(names, cells));
      if (labelled ? proved : sums.stream().allMatch(sum -> right.contains(sum.column))) {
        return true;
      }
    }
    records++;
    withGaps.addAll(gaps(names, cells));
    for (Sum sum : sums) {
      BigDecimal amount = sum.in(names, cells);
      sum.found = amount == null ? sum.found : sum.found.add(amount);
    }
    return false;
  }

  private static List<String> gaps(List<String> names, List<String> cells) {
    List<String> gaps = new ArrayList<>();
    for (int place = 0; place < cells.size(); place++) {
      if (cells.get(place).isBlank()) {
        gaps.add(names.get(place));
      }
    }
    return gaps;
  }

  private static boolean isLabelled(List<String> cells) {
    for (String cell : cells) {
      if (!cell.isBlank()) {
        return LABEL.matcher(cell.strip()).matches();
      }
    }
    return false;
  }

  private static boolean hasOtherWords(List<String> cells) {
    return figures(cells).stream()
        .anyMatch(cell -> !FIGURE.matcher(cell).matches() && !LABEL.matcher(cell).matches());
  }

  private static List<String> figures(List<String> cells) {
    return Cells.filled(cells).stream().map(String::strip).toList();
  }

  private static @Nullable BigDecimal amount(String cell, DecimalMark mark) {
    Numeral number = Numeral.parse(CURRENCY.matcher(cell).replaceFirst("").strip(), mark);
    return number == null ? null : number.value();
  }
}
