package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.Dialect;
import dev.lading.format.JsonValues;
import dev.lading.format.Value;
import dev.lading.format.Value.Origin;
import dev.lading.infer.Evidence;
import dev.lading.infer.FieldMatcher;
import dev.lading.infer.Mismatch;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Takes the private values out of a rejected record, and leaves a mark for each. Where it can, the
 * mark holds the value's mask, as in {@code [private MD5:0cc1…]}, which a replay stores as it is.
 * Any other mark rejects its row again. So no mask is masked twice, and no mark passes for a value.
 */
public final class Redaction {
  public static final String WITHHELD = "[private]";
  private static final String START = "[private";
  private static final Value HIDDEN = new Value.Scalar(WITHHELD, Origin.STRING);

  private final Reading reading;
  private final Layout layout;
  private final Map<Attribute, ScalarCheck> checks = new HashMap<>();

  Redaction(Reading reading, Layout layout) {
    this.reading =
        new Reading(reading.rules(), reading.spellings(), reading.replay(), new LongAdder());
    this.layout = layout instanceof TotalledLayout totalled ? totalled.rows() : layout;
  }

  /** What each mark in the attribute's field holds. A fixed width may leave room for less. */
  static String sign(Attribute attribute) {
    Attribute.Position position = attribute.position();
    return position == null ? START : START.substring(0, Math.min(START.length(), width(position)));
  }

  /** The mask that a mark holds, if the attribute's own algorithm made it. */
  static Optional<String> maskIn(String mark, Attribute attribute) {
    String opening = opening(attribute);
    return mark.startsWith(opening) && mark.endsWith("]")
        ? Optional.of(mark.substring(opening.length(), mark.length() - 1))
        : Optional.empty();
  }

  /** The record as its format spells it, with a mark for each private value. */
  String text(String text, Value.Fields record) {
    Rules rules = reading.rules();
    if (rules.metadata().format() == Format.POSITION) {
      return overwritten(text, rules.attributes());
    }
    Evidence seen = new Evidence();
    seen.add(record, 0);
    boolean renamed = Mismatch.renamedPrivate(rules.attributes(), seen).isPresent();
    Value.Fields marked =
        fields(record, rules.attributes(), renamed ? unused -> HIDDEN : same -> same);
    if (layout instanceof XmlLayout xml) {
      return element(xml.shape().rowTag(), marked);
    }
    return layout instanceof DelimitedLayout delimited
        ? marked.values().stream()
            .map(cell -> cell(cell, delimited.shape().dialect()))
            .collect(joining(delimited.shape().dialect().separator()))
        : JsonValues.print(marked);
  }

  /** Why a file is refused, less the text that a parser quotes from it if that may be private. */
  static String refusal(String reason, Rules rules) {
    return rules.hasPrivacy() ? unquoted(reason) : reason;
  }

  static String unquoted(String reason) {
    return reason
        .replaceFirst("(?s)^(it is not well-formed XML[^:]*):.*", "$1")
        .replaceFirst("(?s)^(it is [^(]*(Parquet file|Excel workbook)) \\((?!\\.xlsx).*", "$1");
  }

  private Value.Fields fields(
      Value.Fields record, List<Attribute> attributes, UnaryOperator<Value> unknown) {
    FieldMatcher matcher = new FieldMatcher(attributes);
    List<Value> values = new ArrayList<>();
    for (int index = 0; index < record.names().size(); index++) {
      // Each name is matched alone, so that a second spelling of a private key is hidden too.
      int match = matcher.match(record.names().get(index));
      Value value = record.values().get(index);
      values.add(
          match == FieldMatcher.NONE
              ? unknown.apply(value)
              : value(value, attributes.get(match), unknown));
    }
    return new Value.Fields(record.names(), values);
  }

  private Value value(Value value, Attribute attribute, UnaryOperator<Value> unknown) {
    if (!attribute.holdsPrivacy()
        || value instanceof Value.Null
        || (value instanceof Value.Scalar scalar && scalar.text().isEmpty())) {
      return value;
    }
    if (value instanceof Value.Items items && attribute.array()) {
      return new Value.Items(
          items.values().stream().map(item -> value(item, attribute, unknown)).toList());
    }
    if (value instanceof Value.Fields object && attribute.privacy() == null) {
      return fields(object, attribute.attributes(), unknown);
    }
    return new Value.Scalar(mark(value, attribute), Origin.STRING);
  }

  private String mark(Value value, Attribute attribute) {
    if (!(reading.rules().mask(attribute) instanceof Mask.OfText)) {
      return WITHHELD;
    }
    try {
      String mask =
          checks
              .computeIfAbsent(
                  attribute, each -> new ScalarCheck(each, "", true, new Evidence(), reading))
              .check(value);
      return mask == null ? "" : opening(attribute) + mask + "]";
    } catch (Misfit misfit) {
      return WITHHELD;
    }
  }

  private static String opening(Attribute attribute) {
    return START + " " + attribute.privacy() + ":";
  }

  private static String cell(Value value, Dialect dialect) {
    String text = value instanceof Value.Scalar scalar ? scalar.text() : "";
    String quote = String.valueOf(dialect.quote());
    String escape = String.valueOf(dialect.escape());
    if (Stream.of(dialect.separator(), quote, "\n", "\r").noneMatch(text::contains)
        && text.indexOf(dialect.comment()) != 0
        && text.equals(text.strip())) {
      return text;
    }
    String escaped = escape.equals(quote) ? text : text.replace(escape, escape + escape);
    return quote + escaped.replace(quote, escape + quote) + quote;
  }

  private static String element(String tag, Value value) {
    if (value instanceof Value.Items items) {
      return items.values().stream().map(item -> element(tag, item)).collect(joining());
    }
    StringBuilder attributes = new StringBuilder();
    StringBuilder content = new StringBuilder(escaped(value));
    if (value instanceof Value.Fields parts) {
      for (int index = 0; index < parts.names().size(); index++) {
        String name = parts.names().get(index);
        Value part = parts.values().get(index);
        if (name.equals("_VALUE")) {
          content.append(escaped(part));
        } else if (name.startsWith("_") && part instanceof Value.Scalar) {
          attributes.append(" %s=\"%s\"".formatted(name.substring(1), escaped(part)));
        } else {
          content.append(element(name, part));
        }
      }
    }
    return "<%s%s>%s</%1$s>".formatted(tag, attributes, content);
  }

  private static String escaped(Value value) {
    return value instanceof Value.Scalar scalar ? StringEscapeUtils.escapeXml10(scalar.text()) : "";
  }

  private static String overwritten(String line, List<Attribute> attributes) {
    int[] characters = line.codePoints().toArray();
    for (Attribute attribute : attributes) {
      Attribute.Position position = attribute.position();
      if (position != null && attribute.privacy() != null && attribute.script() == null) {
        for (int at = 0; at < width(position) && position.first() + at < characters.length; at++) {
          characters[position.first() + at] = at < WITHHELD.length() ? WITHHELD.charAt(at) : ' ';
        }
      }
    }
    return new String(characters, 0, characters.length);
  }

  private static int width(Attribute.Position position) {
    return position.last() - position.first() + 1;
  }
}
