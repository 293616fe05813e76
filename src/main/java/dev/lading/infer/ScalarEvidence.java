package dev.lading.infer;

import dev.lading.format.Value;
import dev.lading.format.Value.Origin;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one file's values in one column look like. Each is counted under every reading that it
 * allows, since only the whole column can say which reading is right.
 */
final class ScalarEvidence {
  long values;
  long markers;
  long booleans;
  long nonFinite;

  /** Values such as 412B, with digits and letters. */
  long mixed;

  /** Whether a number or a boolean came as a JSON string, by which its writer says it is text. */
  boolean quoted;

  @Nullable Example firstText;
  @Nullable Example firstDoubt;

  /** Numbers that both decimal marks read alike. */
  final NumberTally unmarked = new NumberTally();

  final NumberTally underPoint = new NumberTally();
  final NumberTally underComma = new NumberTally();
  long doubtfulPoints;
  long doubtfulCommas;

  /** Dates that both orders read alike. */
  long plainDates;

  long dayFirstDates;
  long monthFirstDates;
  long doubtfulDates;
  long dayFirstLine;
  long monthFirstLine;
  boolean times;
  boolean iso;

  void add(Value.Scalar scalar, long line) {
    String text = scalar.text().strip();
    if (text.isEmpty() || NullMarkers.contains(text)) {
      // An empty cell is no value, but an empty JSON string is one that only text keeps.
      markers += scalar.text().isEmpty() && scalar.origin() == Origin.CELL ? 0 : 1;
      return;
    }
    values++;
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      booleans++;
      quoted |= scalar.origin() == Origin.STRING;
    } else if (addNumber(text, scalar.origin(), line)) {
      quoted |= scalar.origin() == Origin.STRING;
    } else if (!addMoment(text, line)) {
      nonFinite += text.length() < 10 && Numeral.isNonFinite(text) ? 1 : 0;
      mixed += isMixed(text) ? 1 : 0;
      firstText = firstText == null ? new Example(line, text) : firstText;
    }
  }

  void add(ScalarEvidence later) {
    values += later.values;
    markers += later.markers;
    booleans += later.booleans;
    nonFinite += later.nonFinite;
    mixed += later.mixed;
    quoted |= later.quoted;
    firstText = firstText == null ? later.firstText : firstText;
    firstDoubt = firstDoubt == null ? later.firstDoubt : firstDoubt;
    unmarked.add(later.unmarked);
    underPoint.add(later.underPoint);
    underComma.add(later.underComma);
    doubtfulPoints += later.doubtfulPoints;
    doubtfulCommas += later.doubtfulCommas;
    plainDates += later.plainDates;
    dayFirstLine = dayFirstDates == 0 ? later.dayFirstLine : dayFirstLine;
    monthFirstLine = monthFirstDates == 0 ? later.monthFirstLine : monthFirstLine;
    dayFirstDates += later.dayFirstDates;
    monthFirstDates += later.monthFirstDates;
    doubtfulDates += later.doubtfulDates;
    times |= later.times;
    iso |= later.iso;
  }

  void multiply(long times) {
    values *= times;
    booleans *= times;
    nonFinite *= times;
    mixed *= times;
    unmarked.count *= times;
    underPoint.count *= times;
    underComma.count *= times;
    doubtfulPoints *= times;
    doubtfulCommas *= times;
    plainDates *= times;
    dayFirstDates *= times;
    monthFirstDates *= times;
    doubtfulDates *= times;
  }

  private boolean addNumber(String text, Origin origin, long line) {
    boolean literal = origin == Origin.LITERAL;
    Numeral point = literal ? Numeral.parseLiteral(text) : Numeral.parse(text, DecimalMark.POINT);
    boolean hasComma = !literal && text.indexOf(',') >= 0;
    if (literal || !(hasComma || text.indexOf('.') >= 0)) {
      if (point != null) {
        unmarked.add(point, text, line);
      }
      return point != null;
    }
    Numeral comma = Numeral.parse(text, DecimalMark.COMMA);
    if (point != null) {
      underPoint.add(point, text, line);
    }
    if (comma != null) {
      underComma.add(comma, text, line);
    }
    if (point != null && comma != null) {
      doubtfulCommas += hasComma ? 1 : 0;
      doubtfulPoints += hasComma ? 0 : 1;
      firstDoubt = firstDoubt == null ? new Example(line, text) : firstDoubt;
    }
    return point != null || comma != null;
  }

  private boolean addMoment(String text, long line) {
    Moment moment = Moment.parse(text);
    if (moment == null) {
      return false;
    }
    times |= moment.time() != null;
    iso |= moment.iso();
    if (Objects.equals(moment.dayFirst(), moment.monthFirst())) {
      plainDates++;
    } else if (moment.monthFirst() == null) {
      dayFirstLine = dayFirstDates++ == 0 ? line : dayFirstLine;
    } else if (moment.dayFirst() == null) {
      monthFirstLine = monthFirstDates++ == 0 ? line : monthFirstLine;
    } else {
      doubtfulDates++;
      firstDoubt = firstDoubt == null ? new Example(line, text) : firstDoubt;
    }
    return true;
  }

  /** The order that the values prove, else the recorded one. A stray does not overturn that. */
  @Nullable DateOrder dateOrder(@Nullable DateOrder recorded) {
    DateOrder proved = dayFirstDates >= monthFirstDates ? DateOrder.DMY : DateOrder.MDY;
    long proofs = Math.abs(dayFirstDates - monthFirstDates);
    boolean convincing =
        recorded == null ? proofs > 0 : Strays.exceeded(proofs, proofs + doubtfulDates);
    if (convincing && recorded != null && proved != recorded && mayBeSlips(proofs, doubtfulDates)) {
      return null;
    }
    return convincing ? proved : recorded;
  }

  /** The mark that the values prove, else the recorded one, else a point if nothing says other. */
  @Nullable DecimalMark decimalMark(@Nullable DecimalMark recorded, BooleanSupplier commasNearby) {
    long proofs = Math.abs(underPoint.count - underComma.count);
    DecimalMark proved = provesComma() ? DecimalMark.COMMA : DecimalMark.POINT;
    if (Strays.exceeded(proofs, proofs + doubtfulNumbers())) {
      boolean slips =
          recorded != null && proved != recorded && mayBeSlips(proofs, doubtfulNumbers());
      return slips ? null : proved;
    }
    if (recorded == DecimalMark.MIXED) {
      return doubtfulNumbers() > 0 ? null : proved;
    }
    if (recorded != null) {
      return recorded;
    }
    boolean doubt = doubtfulCommas > 0 || (doubtfulPoints > 0 && commasNearby.getAsBoolean());
    return doubt ? null : DecimalMark.POINT;
  }

  /** Too many to be strays in a short file, but too few to turn so many values against a record. */
  private static boolean mayBeSlips(long proofs, long doubtful) {
    return proofs <= 2 && doubtful >= 10 * proofs;
  }

  @Nullable DecimalMark provedMark() {
    return underPoint.count == underComma.count
        ? null
        : provesComma() ? DecimalMark.COMMA : DecimalMark.POINT;
  }

  long doubtfulNumbers() {
    return doubtfulPoints + doubtfulCommas;
  }

  /** All the numbers that a mark reads. */
  NumberTally numbers(DecimalMark mark) {
    NumberTally all = new NumberTally();
    all.add(unmarked);
    all.add(mark == DecimalMark.POINT ? underPoint : underComma);
    return all;
  }

  boolean needsOrder() {
    return dayFirstDates + monthFirstDates + doubtfulDates > 0;
  }

  boolean needsMark() {
    return underPoint.count + underComma.count > 0 || unmarked.scale > 0;
  }

  /** Whether more than strays are like 412B or 12E3, which makes text of whole numbers. */
  boolean hasCodes() {
    return Strays.exceeded(mixed + unmarked.bareExponents, values);
  }

  boolean provesComma() {
    return underComma.count > underPoint.count;
  }

  private static boolean isMixed(String text) {
    boolean digit = false;
    boolean letter = false;
    for (int index = 0; index < text.length() && !(digit && letter); index++) {
      digit |= Numeral.isDigit(text.charAt(index));
      letter |= Character.isLetter(text.charAt(index));
    }
    // A spreadsheet's error, such as #DIV/0!, is no code.
    return digit && letter && !text.endsWith("!");
  }
}
