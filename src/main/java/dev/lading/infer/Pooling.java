package dev.lading.infer;

import dev.lading.project.DecimalMark;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.util.Objects;
import java.util.Optional;

/** Lets one tree hold the evidence of several files, where that changes how none is read. */
public final class Pooling {
  private Pooling() {}

  /** The evidence of two whole files as that of one, if it can stand for each. */
  public static Optional<Evidence> of(Evidence first, Evidence second) {
    if (!first.hasFieldsOf(second)) {
      return Optional.empty();
    }
    Evidence both = new Evidence();
    both.add(first);
    both.add(second);
    return Optional.of(both)
        .filter(
            pool -> standsFor(pool, first) && standsFor(pool, second) && widenAsOne(first, second));
  }

  /**
   * A column that has a type is widened by one file after another. Only a decimal's spare digits
   * may differ.
   */
  private static boolean widenAsOne(Evidence first, Evidence second) {
    return DecimalMark.characters().stream()
            .allMatch(mark -> widenAsOne(first.scalars, second.scalars, mark))
        && first.names().stream()
            .allMatch(name -> widenAsOne(first.field(name), second.field(name)))
        && (first.elements == null || widenAsOne(first.elements, second.element()));
  }

  private static boolean widenAsOne(ScalarEvidence first, ScalarEvidence second, DecimalMark mark) {
    NumberTally one = first.numbers(mark);
    NumberTally next = second.numbers(mark);
    boolean hasFractions = one.neededScale > 0;
    // Whole numbers may become text, but not once they are decimals.
    boolean textComesLate = hasFractions && isText(second, next) && !isText(first, one);
    // The file that needs more places brings its trailing zeros too.
    boolean sameScale =
        one.scale == next.scale
            || (one.scale > next.scale
                ? one.neededScale >= next.neededScale
                : !hasFractions || next.neededScale > one.scale);
    // A number that no decimal holds must not keep another file's from their room.
    int digits = Math.max(one.integerDigits, next.integerDigits);
    boolean sameDigits =
        (one.integerDigits == next.integerDigits && one.scale == next.scale)
            || (digits <= Scalar.LONG.digits()
                && digits + Math.max(one.scale, next.scale) <= Decimal.MAX_PRECISION);
    return !textComesLate && sameScale && sameDigits;
  }

  private static boolean isText(ScalarEvidence values, NumberTally numbers) {
    return numbers.identifier != null || values.hasCodes();
  }

  private static boolean standsFor(Evidence pool, Evidence part) {
    return Objects.equals(pool.declared, part.declared)
        && pool.twins.equals(part.twins)
        && pool.keysAreData() == part.keysAreData()
        && readsValuesOf(pool, part)
        && part.names().stream().allMatch(name -> standsFor(pool.field(name), part.field(name)))
        && (part.elements == null || standsFor(pool.element(), part.elements));
  }

  /** A spelling counts only for a file that has values to read by it. */
  private static boolean readsValuesOf(Evidence pool, Evidence part) {
    ScalarEvidence seen = part.scalars;
    FieldSpelling pooled = pool.spelling();
    FieldSpelling own = part.spelling();
    return (!seen.needsOrder() || pooled.readsDatesAs(own))
        && (!seen.needsMark()
            || (pooled.readsNumbersAs(own)
                && pooled.hasUnprovedPoints() == own.hasUnprovedPoints()))
        // Other files must not make strays of one file's codes.
        && (!seen.hasCodes() || pool.scalars.hasCodes());
  }
}
