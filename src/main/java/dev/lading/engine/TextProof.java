package dev.lading.engine;

import dev.lading.infer.NullMarkers;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.project.Trim;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The SQL that proves one field of text and converts it. DuckDB's casts round, read hexadecimal and
 * drop offsets, so each stands behind a test that admits only what it keeps whole.
 */
final class TextProof {
  private static final String DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String TIME = "[T ](?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,6}0*)?";
  private static final String OFFSET = "(?:Z|[-+](?:0\\d|1[0-5])(?::?[0-5]\\d)?)";

  private final Attribute attribute;
  private final Rules rules;
  private final boolean cell;
  private final DataType type;
  private final List<String> branches = new ArrayList<>();

  TextProof(Attribute attribute, Rules rules, boolean cell) {
    this.attribute = attribute;
    this.rules = rules;
    this.cell = cell;
    this.type = Types.element(attribute);
  }

  /** Takes text that is {@link #trimmed} and {@link #present}. */
  Optional<String> of(String text) {
    if (type == Scalar.STRING) {
      return Optional.of(text);
    }
    if (type instanceof Decimal decimal) {
      number(text, decimal.scale());
    } else {
      switch ((Scalar) type) {
        case SHORT, INT, LONG -> number(text, 0);
        case DOUBLE -> floating(text);
        case BOOLEAN -> bool(text);
        case DATE, TIMESTAMP -> moment(text);
        case STRING, BYTES, VARIANT, UNDECIDED -> {}
      }
    }
    if (type == Scalar.UNDECIDED) {
      return Optional.of(
          "CASE WHEN %s IS NOT NULL THEN %s::VARCHAR END".formatted(text, Proof.FAIL));
    }
    if (branches.isEmpty()) {
      return Optional.empty();
    }
    // A marker stands for NULL, which a default would have to replace.
    if (attribute.defaultValue() == null) {
      when(isOneOf(text, NullMarkers.ALL) + " OR " + text + " = ''", "NULL");
    }
    return Optional.of(
        "CASE %s WHEN %s IS NOT NULL THEN %s END"
            .formatted(String.join(" ", branches), text, Proof.FAIL));
  }

  String trimmed(String field) {
    Trim trim = rules.trim(attribute);
    if (trim == Trim.NONE) {
      return field;
    }
    String function = trim == Trim.BOTH ? "trim" : trim == Trim.LEFT ? "ltrim" : "rtrim";
    // Naming the characters is slow, and ASCII with no tab has no space but the plain one.
    return "CASE WHEN strlen(%2$s) = length(%2$s) AND NOT contains(%2$s, chr(9)) THEN %1$s(%2$s) ELSE %1$s(%2$s, %3$s) END"
        .formatted(function, field, Sql.text(ScalarCheck.TRIMMED));
  }

  /** Trimmed text, with NULL or the default where it is absent. */
  String present(String trimmed) {
    String text = trimmed;
    if (rules.emptyIsNull(cell) && (!cell || rules.trim(attribute) != Trim.NONE)) {
      text = "nullif(" + text + ", '')";
    }
    String nullValue = rules.metadata().nullValue();
    if (cell && nullValue != null && !nullValue.isEmpty()) {
      text = "nullif(" + text + ", " + Sql.text(nullValue) + ")";
    }
    String fallback = attribute.defaultValue();
    return fallback == null ? text : "coalesce(" + text + ", " + Sql.text(fallback) + ")";
  }

  /** A number that is too large for its column fails in the cast. */
  private void number(String text, int scale) {
    DecimalMark mark = rules.decimalMark(attribute);
    if (mark == DecimalMark.MIXED) {
      // Three places could be thousands.
      String cents = scale == 0 ? "" : "(?:\\.\\d{1," + Math.min(2, scale) + "})?";
      when(matches(text, "-?(?:0|[1-9]\\d*)" + cents), Sql.cast(text, type));
      return;
    }
    String point = mark == DecimalMark.COMMA ? "," : "\\.";
    String fraction = scale == 0 ? "" : "(?:" + point + "\\d{1," + scale + "}0*)?";
    String plain = mark == DecimalMark.COMMA ? "replace(" + text + ", ',', '.')" : text;
    when(matches(text, "-?(?:0|[1-9]\\d*)" + fraction), Sql.cast(plain, type));
    if (mark != null) {
      String group = mark == DecimalMark.COMMA ? "." : ",";
      when(
          matches(text, "-?[1-9]\\d{0,2}(?:[" + group + "]\\d{3}){1,2}" + fraction),
          Sql.cast("replace(replace(%s, '%s', ''), ',', '.')".formatted(text, group), type));
    }
  }

  private void floating(String text) {
    if (!rules.mayHaveCommas(attribute)) {
      String fraction = "(?:0\\.0{0,4}\\d{1,17}|[1-9]\\.\\d{1,16}(?:[eE][-+]?\\d\\d?)?)";
      String value = Sql.cast(text, type);
      when(matches(text, "-?" + fraction), value);
      when(
          matches(text, "-?(?:0|[1-9]\\d{0,14})(?:\\.\\d+)?")
              + " AND strlen(ltrim(%s, '-')) <= 18".formatted(text),
          value);
    }
  }

  private void bool(String text) {
    when("%1$s = 'true' OR %1$s = 'false'".formatted(text), text + " = 'true'");
    when(isOneOf("lower(" + text + ")", ScalarCheck.TRUE), "true");
    when(isOneOf("lower(" + text + ")", ScalarCheck.FALSE), "false");
  }

  private void moment(String text) {
    if (type == Scalar.TIMESTAMP) {
      if (attribute.type().equals("timestamp")) {
        when(isShapedTime(text, "____-__-__ __:__:__"), rules.instantOf(text + "::TIMESTAMP"));
      } else {
        when(isShapedTime(text, "____-__-__T__:__:__Z"), Sql.cast(text, type));
      }
      when(matches(text, DATE + TIME + OFFSET), Sql.cast(text, type));
      when(matches(text, DATE + "(?:" + TIME + ")?"), rules.instantOf(text + "::TIMESTAMP"));
    } else {
      when(isShaped(text, "____-__-__"), Sql.cast(text, type));
    }
    DateOrder order = rules.dateOrder(attribute);
    if (order != null) {
      String date = order == DateOrder.DMY ? "%d/%m/%Y" : "%m/%d/%Y";
      String slashed = "replace(%s, '.', '/')".formatted(text);
      String shape = "(?:\\d\\d?/\\d\\d?/|\\d\\d?\\.\\d\\d?\\.)[1-9]\\d{3}";
      if (type == Scalar.DATE) {
        when(matches(text, shape), "strptime(%s, '%s')::DATE".formatted(slashed, date));
      } else {
        when(
            matches(text, shape + " (?:[01]?\\d|2[0-3]):\\d\\d(?::\\d\\d)?"),
            rules.instantOf(
                "strptime(%s, [%s])"
                    .formatted(slashed, Sql.texts(List.of(date + " %H:%M:%S", date + " %H:%M")))));
      }
    }
  }

  /**
   * Costs a tenth of a pattern. With each mark in its place, the cast takes only digits between.
   */
  private static String isShaped(String text, String shape) {
    return "%1$s LIKE '%2$s' AND %1$s >= '1'".formatted(text, shape);
  }

  /** DuckDB takes 24:00:00 for the next day. */
  private static String isShapedTime(String text, String shape) {
    return "%s AND NOT contains(%s, '%s24:')"
        .formatted(isShaped(text, shape), text, shape.charAt(10));
  }

  /** DuckDB plans a join for each IN, which takes minutes for a wide table. */
  private static String isOneOf(String text, List<String> words) {
    return matches(text, String.join("|", words).replace("\\", "\\\\"));
  }

  private static String matches(String text, String pattern) {
    return "regexp_full_match(" + text + ", " + Sql.text(pattern) + ")";
  }

  private void when(String test, String value) {
    branches.add("WHEN " + test + " THEN " + value);
  }
}
