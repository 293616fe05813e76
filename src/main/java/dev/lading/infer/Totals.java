package dev.lading.infer;

import dev.lading.format.Value;
import dev.lading.project.DecimalMark;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a sheet's rows of totals from records that only start with such a word. */
public final class Totals {
  private static final Pattern FIGURE = Pattern.compile("\\P{L}*");
  private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");

  private final List<List<String>> closing;
  private final boolean labelled;

  /** Whether the file ends in "Total" and what goes with it, so that an empty cell is proof. */
  private final boolean plainlyTotalled;

  private final List<Sum> sums = new ArrayList<>();
  private final Set<String> withGaps = new HashSet<>();
  private long records;
  private boolean belowTotals;

  /** One column added up, as one decimal mark reads it. */
  private static final class Sum {
    final String column;
    final DecimalMark mark;
    BigDecimal found = BigDecimal.ZERO;
    BigDecimal atLastTotal = BigDecimal.ZERO;
    long count;

    Sum(String column, DecimalMark mark) {
      this.column = column;
      this.mark = mark;
    }

    @Nullable BigDecimal in(List<String> names, List<String> cells) {
      int place = names.indexOf(column);
      return place < 0 ? null : amount(cells.get(place), mark);
    }

    BigDecimal mean() {
      return found.divide(BigDecimal.valueOf(Math.max(1, count)), MathContext.DECIMAL128);
    }
  }

  /** Prepares for a file whose last rows, with these names for their cells, could be totals. */
  public Totals(List<String> names, List<List<String>> last) {
    this.closing = last.stream().map(Totals::figures).toList();
    this.labelled = last.stream().anyMatch(row -> isTotal(row) || isTotalOf(row));
    this.plainlyTotalled =
        last.stream().anyMatch(Totals::isTotal) && Closing.isWorded(last.get(last.size() - 1));
    for (int column = 0; column < names.size(); column++) {
      for (DecimalMark mark : DecimalMark.characters()) {
        if (Cells.column(last, column).stream().anyMatch(cell -> amount(cell, mark) != null)) {
          sums.add(new Sum(names.get(column), mark));
        }
      }
    }
  }

  /** Whether a row starts with a word such as "Total", or with an empty cell and then numbers. */
  static boolean couldBe(List<String> cells) {
    return cells.size() > 1
        && (isTotal(cells)
            || isTotalOf(cells)
            || isFigures(Wording.AVERAGE, cells)
            || isFigures(Wording.COUNT, cells)
            || (cells.get(0).isBlank() && figures(cells).stream().allMatch(Cells::isNumber)));
  }

  /** Whether a row is one such as "VAT", which is no record where it follows totals. */
  static boolean couldFollow(List<String> cells) {
    return isFigures(Wording.AFTER_TOTAL, cells) || isFigures(Wording.BALANCE, cells);
  }

  /** Judges the file's next row, and adds it up if it is a record. */
  public boolean areIn(Value.Fields row) {
    List<String> names = row.names();
    List<String> cells = row.values().stream().map(cell -> ((Value.Scalar) cell).text()).toList();
    belowTotals =
        records > 0
            && ((labelled && isProvedTotal(names, cells))
                || (closing.contains(figures(cells)) && isProvedClosing(names, cells)));
    if (belowTotals) {
      sums.forEach(sum -> sum.atLastTotal = sum.found);
      return true;
    }
    records++;
    withGaps.addAll(gaps(names, cells));
    for (Sum sum : sums) {
      BigDecimal amount = sum.in(names, cells);
      if (amount != null) {
        sum.found = sum.found.add(amount);
        sum.count++;
      }
    }
    return false;
  }

  /**
   * After "Total", one right sum is proof, or, among figures alone, an empty cell where every
   * record has a value. A label that only starts so may be a name, so it takes both, or more rows.
   */
  private boolean isProvedTotal(List<String> names, List<String> cells) {
    boolean total = isTotal(cells);
    if (!total && !isTotalOf(cells)) {
      return false;
    }
    boolean right = !right(names, cells, sum -> sum.found).isEmpty();
    if (total) {
      return hasOtherWords(cells)
          ? records > 1 && right
          : right || (plainlyTotalled && hasGap(names, cells));
    }
    if (records > 1 && hasGap(names, cells)) {
      return right || !right(names, cells, sum -> sum.found.subtract(sum.atLastTotal)).isEmpty();
    }
    return records > (Wording.USUAL_NAME.isIn(Cells.label(cells)) ? 1 : 2)
        && areAllRight(names, cells, sum -> sum.found);
  }

  /** With no label, every sum must be right. */
  private boolean isProvedClosing(List<String> names, List<String> cells) {
    boolean gap = hasGap(names, cells);
    if (belowTotals && (gap || Closing.isWorded(cells))) {
      return true;
    }
    if (isFigures(Wording.AVERAGE, cells)) {
      return records > (gap ? 1 : 2) && areAllRight(names, cells, Sum::mean);
    }
    if (isFigures(Wording.COUNT, cells)) {
      return gap && areAllRight(names, cells, sum -> BigDecimal.valueOf(records));
    }
    return records > 2 && cells.get(0).isBlank() && areAllRight(names, cells, sum -> sum.found);
  }

  private boolean areAllRight(
      List<String> names, List<String> cells, Function<Sum, BigDecimal> expected) {
    List<String> right = right(names, cells, expected);
    return !right.isEmpty()
        && sums.stream()
            .allMatch(sum -> right.contains(sum.column) || sum.in(names, cells) == null);
  }

  /** The columns in which a row has the figure that is expected. */
  private List<String> right(
      List<String> names, List<String> cells, Function<Sum, BigDecimal> expected) {
    return sums.stream()
        .filter(sum -> agree(sum.in(names, cells), expected.apply(sum)))
        .map(sum -> sum.column)
        .toList();
  }

  private static boolean agree(@Nullable BigDecimal claimed, BigDecimal found) {
    if (claimed == null || claimed.signum() == 0) {
      return false;
    }
    int scale = Math.min(claimed.scale(), found.scale());
    return found
            .setScale(scale, RoundingMode.HALF_UP)
            .compareTo(claimed.setScale(scale, RoundingMode.HALF_UP))
        == 0;
  }

  private boolean hasGap(List<String> names, List<String> cells) {
    return !withGaps.containsAll(gaps(names, cells));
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

  private static boolean isTotal(List<String> cells) {
    return Wording.TOTAL.isIn(Cells.label(cells));
  }

  private static boolean isTotalOf(List<String> cells) {
    return isFigures(Wording.TOTAL_OF, cells);
  }

  private static boolean isFigures(Wording label, List<String> cells) {
    return label.isIn(Cells.label(cells)) && Cells.isFigures(cells);
  }

  private static boolean hasOtherWords(List<String> cells) {
    return figures(cells).stream()
        .anyMatch(cell -> !FIGURE.matcher(cell).matches() && !Wording.TOTAL.isIn(cell));
  }

  private static List<String> figures(List<String> cells) {
    return Cells.filled(cells).stream().map(String::strip).toList();
  }

  private static @Nullable BigDecimal amount(String cell, DecimalMark mark) {
    Numeral number = Numeral.parse(CURRENCY.matcher(cell).replaceFirst("").strip(), mark);
    return number == null ? null : number.value();
  }
}
