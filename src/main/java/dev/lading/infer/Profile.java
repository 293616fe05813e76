package dev.lading.infer;

import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import org.jspecify.annotations.Nullable;

/** A column's values with their spelling settled, and the type that they call for. */
final class Profile {
  /** The sum of the files, for all that does not depend on a spelling. */
  private final ScalarEvidence all = new ScalarEvidence();

  private final NumberTally numbers = new NumberTally();
  private long moments;
  private long unsettledDates;
  private long unsettledNumbers;
  private boolean finestHasComma;
  private boolean provedPoints;
  private boolean unprovedPoints;
  private boolean groupingPoints;
  private String dateSpelling = "";

  /**
   * A type, and why unless the column has it already.
   *
   * @param setting the key that would let the values be read as more than text
   */
  record Choice(DataType type, @Nullable Reason reason, @Nullable String setting) {
    Choice(DataType type) {
      this(type, null, null);
    }

    Choice(DataType type, Reason reason) {
      this(type, reason, null);
    }

    static Choice text(@Nullable Example because) {
      return new Choice(Scalar.STRING, because == null ? null : Reason.notable(because), null);
    }
  }

  /** Adds one file's values, read in that file's own spelling. */
  Profile add(
      Evidence file, @Nullable DateOrder recordedOrder, @Nullable DecimalMark recordedMark) {
    ScalarEvidence seen = file.scalars;
    all.add(seen);

    DateOrder order = file.spelling().dateOrder(recordedOrder);
    moments += seen.plainDates;
    if (order == null) {
      unsettledDates += seen.doubtfulDates;
    } else {
      moments +=
          seen.doubtfulDates + (order == DateOrder.DMY ? seen.dayFirstDates : seen.monthFirstDates);
      long proof = order == DateOrder.DMY ? seen.dayFirstLine : seen.monthFirstLine;
      if (dateSpelling.isEmpty() && proof + seen.doubtfulDates > 0) {
        dateSpelling =
            (order == DateOrder.DMY ? ", day first as " : ", month first as ")
                + (proof > 0 ? "line " + proof + " shows" : "dateOrder says");
      }
    }

    DecimalMark mark = file.spelling().decimalMark(recordedMark);
    int scale = numbers.scale;
    numbers.add(seen.unmarked);
    if (mark == null) {
      unsettledNumbers += seen.doubtfulNumbers();
    } else {
      numbers.add(mark == DecimalMark.POINT ? seen.underPoint : seen.underComma);
    }
    finestHasComma = numbers.scale > scale ? mark == DecimalMark.COMMA : finestHasComma;
    if (recordedMark == null && mark == DecimalMark.POINT && seen.underPoint.count > 0) {
      provedPoints |= !file.spelling().hasUnprovedPoints();
      unprovedPoints |= file.spelling().hasUnprovedPoints();
      groupingPoints |= file.spelling().mayGroupByPoints();
    }
    return this;
  }

  boolean isIso() {
    return all.iso;
  }

  /** Whether every value is a date or a time that a timestamp keeps whole. */
  boolean hasOnlyMoments() {
    return moments == all.values;
  }

  /** The type for a column that has none yet. Up to 1% of the values may be strays to reject. */
  Choice choose() {
    if (all.values == 0) {
      return all.markers > 0
          ? new Choice(Scalar.STRING, Reason.plain("it has only empty text, or marks such as NA"))
          : new Choice(Scalar.UNDECIDED, Reason.plain("it has no value yet"));
    }
    if (areAll(moments + unsettledDates)) {
      return unsettledDates > 0
          ? unsettled("could be day-first or month-first", "dateOrder (DMY or MDY)")
          : new Choice(all.times ? Scalar.TIMESTAMP : Scalar.DATE, whyMoments());
    }
    if (all.quoted) {
      return new Choice(Scalar.STRING, Reason.plain("the file has its values as text"));
    }
    if (areAll(all.booleans)) {
      return new Choice(Scalar.BOOLEAN, Reason.plain("its values are true or false"));
    }
    long numeric = numbers.count + unsettledNumbers;
    if (numeric > 0 && areAll(numeric + all.nonFinite)) {
      return unsettledNumbers > 0 || (groupingPoints && !provedPoints)
          ? unsettled("could hold a fraction or thousands", "decimalMark (\".\" or \",\")")
          : chooseNumber();
    }
    if (2 * (numeric + moments + all.booleans) > all.values && all.firstText != null) {
      return Choice.text(all.firstText);
    }
    return new Choice(
        Scalar.STRING,
        Reason.plain(
            all.firstText == null
                ? "its values are of several kinds"
                : "line " + all.firstText.line() + " has text"));
  }

  private Reason whyMoments() {
    return Reason.plain(
        (all.times ? "its values are dates with times" : "its values are dates") + dateSpelling);
  }

  private Reason whyDecimal() {
    if (unprovedPoints && !provedPoints) {
      return Reason.notable(all.firstDoubt + "; if that is thousands, set decimalMark: \",\"");
    }
    return Reason.plain(
        "line %s has %s decimal place%s%s"
            .formatted(
                numbers.finestLine,
                numbers.scale,
                numbers.scale == 1 ? "" : "s",
                finestHasComma ? " after a comma" : ""));
  }

  /** The type that a column must grow to for these values, which is mostly the one it has. */
  Choice widen(DataType type) {
    if (type == Scalar.DATE && all.times) {
      return new Choice(Scalar.TIMESTAMP, whyMoments());
    }
    if (type instanceof Decimal decimal) {
      return numbers.neededScale > decimal.scale()
          ? new Choice(widen(decimal), whyDecimal())
          : new Choice(widen(decimal), Reason.plain("its numbers have more digits"));
    }
    if (!(type instanceof Scalar whole) || whole.digits() == 0) {
      return new Choice(type);
    }
    if (numbers.identifier != null) {
      return Choice.text(numbers.identifier);
    }
    if (Strays.exceeded(all.mixed + numbers.bareExponents, all.values)) {
      return Choice.text(all.mixed > 0 ? all.firstText : numbers.suspect);
    }
    if (numbers.neededScale > 0 && !groupingPoints) {
      return new Choice(widen(new Decimal(whole.digits(), 0)), whyDecimal());
    }
    return new Choice(numbers.integerDigits >= whole.digits() ? Scalar.LONG : whole);
  }

  private Decimal widen(Decimal type) {
    int integerDigits = Math.max(type.integerDigits(), numbers.integerDigits);
    int scale = numbers.neededScale > type.scale() ? numbers.scale : type.scale();
    if (integerDigits + type.scale() > Decimal.MAX_PRECISION) {
      integerDigits = type.integerDigits();
    }
    // What no decimal can hold is rejected, and must not keep the other rows from their room.
    scale = Math.min(scale, Decimal.MAX_PRECISION - integerDigits);
    boolean fits = integerDigits == type.integerDigits() && scale == type.scale();
    return fits ? type : Decimal.holding(integerDigits, scale).orElse(type);
  }

  private Choice chooseNumber() {
    boolean fractions = numbers.scale > 0 || numbers.floating || all.nonFinite > 0;
    if (numbers.identifier != null) {
      return Choice.text(numbers.identifier);
    }
    if (!fractions) {
      return numbers.suspect == null
          ? new Choice(Scalar.LONG, Reason.plain("its values are whole numbers"))
          : Choice.text(numbers.suspect);
    }
    if ((numbers.floating || all.nonFinite > 0) && !numbers.beyondDouble) {
      return new Choice(
          Scalar.DOUBLE,
          Reason.plain("it has exponents, NaN or the long tails of printed doubles"));
    }
    return Decimal.holding(numbers.integerDigits, numbers.scale)
        .filter(unused -> all.nonFinite == 0)
        .map(type -> new Choice(type, whyDecimal()))
        .orElse(new Choice(Scalar.STRING, Reason.notable("no number type holds so many digits")));
  }

  private Choice unsettled(String why, String setting) {
    return new Choice(Scalar.STRING, Reason.notable(all.firstDoubt + ", which " + why), setting);
  }

  private boolean areAll(long count) {
    return count > 0 && !Strays.exceeded(all.values - count, all.values);
  }
}
