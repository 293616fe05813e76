package dev.lading.engine;

import dev.lading.error.LadingException;
import dev.lading.project.TypeDefinition;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads values by the pattern of their type: one of Starlake's, or one of the project's own. */
final class PatternCheck {
  static final String TRUE_FALSE = "<-TF->";
  private static final int LONGEST_NUMBER = 400;

  /** DecimalFormat skips a grouping mark, here _, wherever it is: a German 1.5 would be 15. */
  private static final Pattern STRAY_MARK = Pattern.compile("_(?!\\d{2,3}_|\\d{3}(?!\\d))");

  private final TypeDefinition definition;
  private final DataType type;
  private final LongAdder roundings;
  private final List<Pattern> patterns = new ArrayList<>();
  private final @Nullable MomentPattern moments;
  private final @Nullable DecimalFormat localNumbers;

  PatternCheck(TypeDefinition definition, DataType type, LongAdder roundings) {
    this.definition = definition;
    this.type = type;
    this.roundings = roundings;
    try {
      moments = isMoment(type) ? new MomentPattern(definition, type == Scalar.DATE) : null;
      localNumbers = localNumbers(definition, type);
      if (moments == null) {
        regularExpressions(definition, type).forEach(each -> patterns.add(Pattern.compile(each)));
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw LadingException.configuration(
          "The type %s cannot be used (%s). Mend its pattern or its zone in metadata/types."
              .formatted(
                  definition.name(),
                  String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
    }
  }

  static boolean isMoment(DataType type) {
    return type == Scalar.DATE || type == Scalar.TIMESTAMP;
  }

  static boolean isNumeric(DataType type) {
    return type == Scalar.DOUBLE
        || type instanceof Decimal
        || (type instanceof Scalar whole && whole.digits() > 0);
  }

  /** One expression, or for a boolean that of true and then that of false. */
  static List<String> regularExpressions(TypeDefinition definition, DataType type) {
    if (type != Scalar.BOOLEAN) {
      return List.of(definition.pattern());
    }
    List<String> pair = List.of(definition.pattern().split(TRUE_FALSE, -1));
    if (pair.size() != 2) {
      throw new IllegalArgumentException("a boolean's pattern looks like yes" + TRUE_FALSE + "no");
    }
    return pair;
  }

  /** How a locale writes numbers, if the type is a double that names one. */
  static @Nullable DecimalFormat localNumbers(TypeDefinition definition, DataType type) {
    if (type != Scalar.DOUBLE || definition.zone() == null) {
      return null;
    }
    DecimalFormat format =
        new DecimalFormat(
            "#,##0.#", new DecimalFormatSymbols(MomentPattern.locale(definition.zone())));
    format.setParseBigDecimal(true);
    return format;
  }

  /** The value as DuckDB's cast keeps it. A misfit says what is wrong, without the value. */
  String read(String text) throws Misfit {
    if (moments != null) {
      return moments.read(text).orElseThrow(this::mismatch);
    }
    if (type == Scalar.BOOLEAN && !matches(0, text) && matches(1, text)) {
      return "false";
    }
    if (!matches(0, text)) {
      throw mismatch();
    }
    if (definition.primitiveType().equals("byte")) {
      // Starlake's byte is a character, and is stored as its code.
      return number(Integer.toString(text.codePointAt(0)));
    }
    return type == Scalar.BOOLEAN ? "true" : isNumeric(type) ? number(delocalized(text)) : text;
  }

  /** Reads a number that has a point and no grouping, whatever the pattern. */
  String number(String text) throws Misfit {
    BigDecimal value = decimal(text);
    if (type == Scalar.DOUBLE) {
      if (Double.isInfinite(value.doubleValue())) {
        throw new Misfit("is too large for double");
      }
      return value.signum() == 0 && text.startsWith("-")
          ? "-0.0"
          : Double.toString(value.doubleValue());
    }
    int scale = type instanceof Decimal decimal ? decimal.scale() : 0;
    BigDecimal stored = value.setScale(scale, RoundingMode.HALF_UP);
    boolean rounded = stored.compareTo(value) != 0;
    if (rounded && !(type instanceof Decimal)) {
      throw new Misfit("is not a whole number");
    }
    if (!holds(type, stored)) {
      throw new Misfit("is too large for " + type);
    }
    roundings.add(rounded ? 1 : 0);
    return stored.toPlainString();
  }

  /** Whether a number that has the type's scale is within its range. */
  static boolean holds(DataType type, BigDecimal value) {
    if (type instanceof Decimal decimal) {
      return value.precision() <= decimal.precision();
    }
    int bits = type == Scalar.SHORT ? Short.SIZE : type == Scalar.INT ? Integer.SIZE : Long.SIZE;
    return value.toBigInteger().bitLength() < bits;
  }

  /** An exponent of many digits would take minutes to round. */
  static BigDecimal decimal(String text) throws Misfit {
    try {
      BigDecimal value = text.length() > LONGEST_NUMBER ? null : new BigDecimal(text);
      if (value == null || Math.abs((long) value.scale()) > 2 * LONGEST_NUMBER) {
        throw new Misfit("has too many digits");
      }
      return value;
    } catch (NumberFormatException e) {
      throw new Misfit("is not a number");
    }
  }

  private String delocalized(String text) throws Misfit {
    if (localNumbers == null) {
      return text;
    }
    // People type any kind of space where the locale has one kind.
    char group = localNumbers.getDecimalFormatSymbols().getGroupingSeparator();
    String spaced =
        Character.isSpaceChar(group) ? text.replaceAll("\\h", String.valueOf(group)) : text;

    ParsePosition position = new ParsePosition(text.startsWith("+") ? 1 : 0);
    Number number = localNumbers.parse(spaced.replace('e', 'E'), position);
    if (number == null
        || position.getIndex() < text.length()
        || STRAY_MARK.matcher(spaced.replace(group, '_')).find()) {
      throw mismatch();
    }
    return (text.startsWith("-") && number.doubleValue() == 0 ? "-0" : number).toString();
  }

  private boolean matches(int pattern, String text) throws Misfit {
    try {
      return patterns.get(pattern).matcher(text).matches();
    } catch (StackOverflowError e) {
      // Java recurses once for each repeat of a group.
      throw new Misfit("is too long for the pattern of " + definition.name());
    }
  }

  private Misfit mismatch() {
    return new Misfit(
        "does not match the type %s (%s)".formatted(definition.name(), definition.pattern()));
  }
}
