package dev.lading.infer;

import static java.util.Objects.requireNonNullElse;

import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one field of a file spells its dates and numbers: as its values prove, or else as is
 * recorded. Records that were taken from a file keep to that file's spelling, since those few may
 * be the very strays that it outvoted.
 */
public final class FieldSpelling {
  private final Evidence field;
  private final ScalarEvidence values;

  FieldSpelling(Evidence field) {
    this.field = field;
    this.values = field.scalars;
  }

  /** The order of its dates, or null where only dates that need none can be read. */
  public @Nullable DateOrder dateOrder(@Nullable DateOrder recorded) {
    if (field.whole != null) {
      return field.whole.spelling().dateOrder(recorded);
    }
    DateOrder own = values.dateOrder(recorded);
    ReplayNote note = field.note();
    return note == null || values.doubtfulDates == 0
        ? own
        : note.orderOr(recorded == null || own == recorded ? own : null);
  }

  /** The mark of its numbers, or null where only numbers that need none can be read. */
  public @Nullable DecimalMark decimalMark(@Nullable DecimalMark recorded) {
    if (field.whole != null) {
      return field.whole.spelling().decimalMark(recorded);
    }
    DecimalMark own = values.decimalMark(recorded, () -> field.siblings().hasDecimalCommas());
    ReplayNote note = field.note();
    if (note == null || values.doubtfulNumbers() == 0) {
      return own;
    }
    return note.markOr(own == requireNonNullElse(recorded, DecimalMark.POINT) ? own : null);
  }

  /** Whether the file is one of mended rejects. */
  public boolean isReplayed() {
    return field.note() != null;
  }

  /** The order that any of its dates are read by. */
  public Set<DateOrder> ordersInUse(@Nullable DateOrder recorded) {
    DateOrder order = dateOrder(recorded);
    return order != null && values.needsOrder() ? Set.of(order) : Set.of();
  }

  /** The same for marks. A fraction that its file has typed is printed with a point. */
  public Set<DecimalMark> marksInUse(@Nullable DecimalMark recorded) {
    Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
    DecimalMark mark = decimalMark(recorded);
    if (mark != null && values.underPoint.count + values.underComma.count > 0) {
      marks.add(mark);
    }
    if (values.unmarked.scale > 0
        || (field.declared != null && Types.isFractional(field.declared))) {
      marks.add(DecimalMark.POINT);
    }
    return marks;
  }

  /** Whether each of its points has three digits after it, and no number says what they are. */
  boolean hasUnprovedPoints() {
    return values.doubtfulPoints > 0
        && values.provedMark() == null
        && field.siblings().mark() == null;
  }

  /**
   * Whether there is reason to take such points for thousands marks. A writer of fractions that
   * keeps the zeros of 12.500 would not write 999 with none, though it may write 0.
   */
  public boolean mayGroupByPoints() {
    boolean unlikeFractions =
        values.underPoint.padded
            && values.unmarked.integerDigits > 0
            && values.unmarked.integerDigits < 4;
    return (unlikeFractions || field.isInFileOfCommas()) && hasUnprovedPoints();
  }

  boolean readsDatesAs(FieldSpelling other) {
    return Stream.of(null, DateOrder.DMY, DateOrder.MDY)
        .allMatch(order -> dateOrder(order) == other.dateOrder(order));
  }

  boolean readsNumbersAs(FieldSpelling other) {
    return Stream.of(null, DecimalMark.POINT, DecimalMark.COMMA, DecimalMark.MIXED)
            .allMatch(mark -> decimalMark(mark) == other.decimalMark(mark))
        && mayGroupByPoints() == other.mayGroupByPoints();
  }
}
