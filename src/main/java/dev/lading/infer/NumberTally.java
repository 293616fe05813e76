package dev.lading.infer;

import dev.lading.infer.Numeral.Spelling;
import org.jspecify.annotations.Nullable;

/** What a column's numbers need from a type, when they are read under one decimal mark. */
final class NumberTally {
  long count;
  int integerDigits;
  int scale;
  int neededScale;
  long finestLine;
  long bareExponents;
  boolean grouped;

  /** Whether a fraction ends in a zero. */
  boolean padded;

  boolean floating;
  boolean beyondDouble;

  /** A value whose spelling or size no number type would keep. */
  @Nullable Example identifier;

  /** A value that is a code unless its column has fractions too. */
  @Nullable Example suspect;

  void add(Numeral numeral, String text, long line) {
    count++;
    Spelling spelling = numeral.spelling();
    if (spelling == Spelling.BARE_EXPONENT || spelling == Spelling.ADDRESS_LIKE) {
      suspect = suspect == null ? new Example(line, text) : suspect;
    }
    if (spelling == Spelling.BARE_EXPONENT) {
      bareExponents++;
      return;
    }
    boolean hugeId = numeral.scale() == 0 && spelling == Spelling.ORDINARY && !numeral.fitsLong();
    if (identifier == null && (spelling == Spelling.ZERO_PADDED || hugeId)) {
      identifier = new Example(line, text);
    }
    integerDigits = Math.max(integerDigits, numeral.integerDigits());
    finestLine = numeral.scale() > scale ? line : finestLine;
    scale = Math.max(scale, numeral.scale());
    neededScale = Math.max(neededScale, numeral.neededScale());
    grouped |= spelling == Spelling.GROUPED;
    padded |= numeral.scale() > numeral.neededScale();
    floating = floating || numeral.looksFloating();
    beyondDouble = beyondDouble || !numeral.fitsDouble();
  }

  void add(NumberTally other) {
    count += other.count;
    integerDigits = Math.max(integerDigits, other.integerDigits);
    finestLine = other.scale > scale ? other.finestLine : finestLine;
    scale = Math.max(scale, other.scale);
    neededScale = Math.max(neededScale, other.neededScale);
    bareExponents += other.bareExponents;
    grouped |= other.grouped;
    padded |= other.padded;
    floating |= other.floating;
    beyondDouble |= other.beyondDouble;
    identifier = identifier == null ? other.identifier : identifier;
    suspect = suspect == null ? other.suspect : suspect;
  }
}
