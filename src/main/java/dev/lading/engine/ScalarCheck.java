package dev.lading.engine;

import dev.lading.format.JsonValues;
import dev.lading.format.Value;
import dev.lading.format.Value.Origin;
import dev.lading.infer.Evidence;
import dev.lading.infer.Example;
import dev.lading.infer.Moment;
import dev.lading.infer.NullMarkers;
import dev.lading.infer.Numeral;
import dev.lading.infer.Numeral.Spelling;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.project.Trim;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a value fits a column that has no parts, and spells it so that DuckDB's cast
 * cannot change it. This is the rule; {@link Proof} only lets plain values past it sooner.
 */
final class ScalarCheck {
  static final List<String> TRUE = List.of("true", "yes", "y", "t", "1");
  static final List<String> FALSE = List.of("false", "no", "n", "f", "0");
  static final String TRIMMED = " \t";

  /** How a spreadsheet saves a number of twelve digits or more as text. */
  private static final Pattern SHORTENED = Pattern.compile("-?\\d[.,]\\d{3,5}E\\+1[1-9]");

  private final Attribute attribute;
  private final String column;
  private final Rules rules;
  private final DataType type;
  private final @Nullable DateOrder order;
  private final @Nullable DecimalMark mark;
  private final Reading reading;
  private final boolean hidden;
  private final Trim trim;
  private final @Nullable PatternCheck pattern;
  private final @Nullable Mask mask;
  private final boolean typedByFile;

  /** Prepares for a column of a file. No reason quotes a value that is {@code hidden}. */
  ScalarCheck(Attribute attribute, String column, boolean hidden, Evidence file, Reading reading) {
    this.attribute = attribute;
    this.column = column;
    this.hidden = hidden;
    this.reading = reading;
    this.rules = reading.rules();
    this.type = Types.element(attribute);
    this.order = file.spelling().dateOrder(reading.spellings().expectedOrder(attribute));
    DecimalMark recorded = reading.spellings().expectedMark(attribute);
    // A column that has had fractions has had them with points, or it would have a record.
    boolean whole = type instanceof Scalar scalar && scalar.digits() > 0;
    this.mark =
        recorded == null && whole && file.spelling().mayGroupByPoints()
            ? null
            : file.spelling().decimalMark(recorded);
    this.trim = rules.trim(attribute);
    this.mask = rules.mask(attribute);
    this.pattern =
        rules
            .pattern(attribute)
            .map(definition -> new PatternCheck(definition, type, reading.roundings()))
            .orElse(null);
    DataType declared = file.declared();
    this.typedByFile =
        declared != null
            && type != Scalar.STRING
            && (declared == type
                || (PatternCheck.isNumeric(declared) && PatternCheck.isNumeric(type))
                || (PatternCheck.isMoment(declared) && PatternCheck.isMoment(type)));
  }

  /** The value to store, or null for NULL. */
  @Nullable String check(Value value) throws Misfit {
    String spelled = null;
    String checked = null;
    if (value instanceof Value.Scalar scalar) {
      if (attribute.privacy() != null && scalar.text().contains(Redaction.sign(attribute))) {
        return replayed(scalar.text());
      }
      spelled = trim(scalar.text());
      checked = present(scalar, spelled);
    } else if (!(value instanceof Value.Null)) {
      spelled = JsonValues.print(value);
      if (type != Scalar.STRING && type != Scalar.VARIANT) {
        throw misfit(spelled, "is not a " + type);
      }
      checked = type == Scalar.STRING ? converted(spelled, Origin.STRING) : spelled;
    }
    String fallback = attribute.defaultValue();
    if (checked == null && fallback != null) {
      spelled = fallback;
      checked = converted(fallback, null);
    }
    try {
      return mask == null || checked == null || spelled == null
          ? checked
          : mask.apply(spelled, checked, type);
    } catch (Misfit misfit) {
      throw misfit("", misfit.getMessage());
    }
  }

  private String replayed(String text) throws Misfit {
    return Redaction.maskIn(text.strip(), attribute)
        .filter(unused -> reading.replay() && mask instanceof Mask.OfText)
        .orElseThrow(
            () ->
                new Misfit(
                    column
                        + " holds the mark of a private value that was withheld; put the value back from the source file"));
  }

  private @Nullable String present(Value.Scalar value, String text) throws Misfit {
    boolean cell = value.origin() == Origin.CELL || value.origin() == Origin.XML;
    if (type == Scalar.VARIANT && !cell) {
      return JsonValues.print(value);
    }
    boolean absent =
        text.isEmpty()
            ? rules.emptyIsNull(cell)
            : cell && text.equals(rules.metadata().nullValue());
    if (type == Scalar.VARIANT && value.origin() == Origin.XML && !absent) {
      return JsonValues.print(value);
    }
    return absent ? null : converted(text, value.origin());
  }

  /**
   * Converts a value from the file, or the default, which has no origin and is spelled as the YAML
   * says.
   */
  private @Nullable String converted(String text, @Nullable Origin origin) throws Misfit {
    // A value that its file has typed already has no spelling for a pattern to judge.
    boolean typed = origin != null && typedByFile;
    if (origin == Origin.LITERAL) {
      boolean truth = text.equals("true") || text.equals("false");
      typed = truth ? type == Scalar.BOOLEAN : PatternCheck.isNumeric(type);
    }
    if (pattern == null
        || (typed && (!PatternCheck.isNumeric(type) || Numeral.isNonFinite(text)))) {
      return lenient(text, origin);
    }
    try {
      return text.isEmpty() && type != Scalar.STRING
          ? null
          : typed ? pattern.number(text) : pattern.read(text);
    } catch (Misfit misfit) {
      throw misfit(text, misfit.getMessage());
    }
  }

  /** Takes any spelling that leaves no doubt and loses nothing. */
  private @Nullable String lenient(String spelled, @Nullable Origin origin) throws Misfit {
    String text = spelled;
    if (type == Scalar.STRING || type == Scalar.BYTES) {
      return text;
    }
    text = text.strip();
    if (text.isEmpty() || NullMarkers.contains(text)) {
      return null;
    }
    if (type instanceof Decimal decimal) {
      return decimal(numeral(text, origin), text, decimal);
    }
    return switch ((Scalar) type) {
      case SHORT -> whole(text, origin, Short.SIZE);
      case INT -> whole(text, origin, Integer.SIZE);
      case LONG -> whole(text, origin, Long.SIZE);
      case DOUBLE -> floating(text, origin);
      case BOOLEAN -> bool(text);
      case DATE, TIMESTAMP -> moment(text, origin == null ? rules.dateOrder(attribute) : order);
      case VARIANT -> json(text);
      case STRING, BYTES, UNDECIDED -> throw misfit(text, "has no type yet to be stored as");
    };
  }

  private String trim(String text) {
    int from = 0;
    int to = text.length();
    while ((trim == Trim.LEFT || trim == Trim.BOTH) && from < to && isTrimmed(text, from)) {
      from++;
    }
    while ((trim == Trim.RIGHT || trim == Trim.BOTH) && to > from && isTrimmed(text, to - 1)) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isTrimmed(String text, int index) {
    return TRIMMED.indexOf(text.charAt(index)) >= 0;
  }

  private Numeral numeral(String text, @Nullable Origin origin) throws Misfit {
    DecimalMark mark =
        origin != null
            ? this.mark
            : rules.decimalMark(attribute) == DecimalMark.COMMA
                ? DecimalMark.COMMA
                : DecimalMark.POINT;
    Numeral numeral =
        origin == Origin.LITERAL
            ? Numeral.parseLiteral(text)
            : Numeral.parse(text, mark == null ? DecimalMark.POINT : mark);
    if (mark == null && origin != Origin.LITERAL && numeral != null) {
      if (text.indexOf('.') >= 0 || text.indexOf(',') >= 0) {
        throw misfit(
            text,
            "could hold a fraction or thousands: "
                + (rules.decimalMark(attribute) == null
                        || rules.decimalMark(attribute) == DecimalMark.MIXED
                    ? "set decimalMark"
                    : "the file's other numbers are not spelled as decimalMark says"));
      }
    }
    if (numeral == null) {
      throw misfit(text, "is not a number");
    }
    if (numeral.spelling() == Spelling.ZERO_PADDED && !rules.allowsLeadingZeros(attribute)) {
      throw misfit(text, "has leading zeros, which a number would lose");
    }
    return numeral;
  }

  private String whole(String text, @Nullable Origin origin, int bits) throws Misfit {
    Numeral numeral = numeral(text, origin);
    if (numeral.neededScale() > 0 || numeral.spelling() == Spelling.BARE_EXPONENT) {
      throw misfit(text, "is not a whole number");
    }
    if (numeral.spelling() == Spelling.SCIENTIFIC
        && origin == Origin.CELL
        && SHORTENED.matcher(text).matches()) {
      throw misfit(text, "has lost its last digits, as a long number does in a spreadsheet");
    }
    boolean plain = numeral.scale() == 0 && numeral.spelling() != Spelling.SCIENTIFIC;
    if (plain && numeral.integerDigits() < ((Scalar) type).digits()) {
      return numeral.plain();
    }
    if (numeral.value().toBigInteger().bitLength() >= bits) {
      throw misfit(text, "is too large for " + type);
    }
    return numeral.value().toBigInteger().toString();
  }

  private String decimal(Numeral numeral, String text, Decimal decimal) throws Misfit {
    boolean longer = numeral.neededScale() > decimal.scale();
    if (numeral.integerDigits() > decimal.integerDigits() || (longer && !Types.rounds(attribute))) {
      throw misfit(text, "does not fit " + decimal);
    }
    if (!longer && numeral.spelling() == Spelling.ORDINARY) {
      return numeral.plain();
    }
    BigDecimal stored = numeral.value().setScale(decimal.scale(), RoundingMode.HALF_UP);
    if (stored.precision() > decimal.precision()) {
      throw misfit(text, "does not fit " + decimal);
    }
    reading.roundings().add(longer ? 1 : 0);
    return stored.toPlainString();
  }

  private String floating(String text, @Nullable Origin origin) throws Misfit {
    if (Numeral.isNonFinite(text)) {
      return text;
    }
    Numeral numeral = numeral(text, origin);
    if (!numeral.fitsDouble()) {
      throw misfit(text, "has more digits than a double keeps");
    }
    return numeral.plain();
  }

  private String bool(String text) throws Misfit {
    String word = text.toLowerCase(Locale.ROOT);
    if (!TRUE.contains(word) && !FALSE.contains(word)) {
      throw misfit(text, "is neither true nor false");
    }
    return Boolean.toString(TRUE.contains(word));
  }

  private String moment(String text, @Nullable DateOrder order) throws Misfit {
    Moment moment = Moment.parse(text);
    LocalDate date = moment == null ? null : moment.date(order);
    if (moment == null || date == null) {
      boolean doubt = moment != null && order == null;
      String cause =
          rules.dateOrder(attribute) == null
              ? "set dateOrder"
              : "some of the file's dates are not spelled as dateOrder says";
      throw misfit(
          text, doubt ? "could be day-first or month-first: " + cause : "is not a " + type);
    }
    LocalTime time = moment.time();
    if (type == Scalar.DATE && time != null) {
      throw misfit(text, "has a time of day, which a date would lose");
    }
    if (time == null) {
      return date.toString();
    }
    // DuckDB places a time with no offset in the project's zone, as it does for plain values.
    return date
        + " "
        + (time.getSecond() == 0 ? DateTimeFormatter.ISO_LOCAL_TIME.format(time) : time)
        + (moment.offset() == null ? "" : moment.offset());
  }

  private String json(String text) throws Misfit {
    try {
      return JsonValues.print(JsonValues.parse(text));
    } catch (IOException e) {
      throw misfit(text, "is not JSON");
    }
  }

  private Misfit misfit(String text, String why) {
    return new Misfit(
        column + ": " + (hidden ? "its private value" : Example.quote(text)) + " " + why);
  }
}
