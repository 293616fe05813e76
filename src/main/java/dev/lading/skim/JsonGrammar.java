package dev.lading.skim;

import static dev.lading.skim.State.ODD;
import static dev.lading.skim.State.text;

import dev.lading.format.JsonShape;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * JSON records with no key that the table lacks, which DuckDB would pass over, and no value that is
 * not of its column's kind or that a trip through a double would change. Finer points of syntax are
 * left for DuckDB to fail on.
 */
public final class JsonGrammar {
  /** How deep a value of any shape may nest. */
  private static final int DEEPEST = 12;

  private static final int DIGITS_OF_LONG = 18;

  private final String space;
  private final boolean ignoresUnknownKeys;

  private JsonGrammar(String space, boolean ignoresUnknownKeys) {
    this.space = space;
    this.ignoresUnknownKeys = ignoresUnknownKeys;
  }

  public static Skimmer skimmer(JsonShape shape, List<Column> fields, boolean ignoresUnknownKeys) {
    boolean lines = shape == JsonShape.LINES;
    JsonGrammar grammar = new JsonGrammar(lines ? " \t" : " \t\r\n", ignoresUnknownKeys);
    State between = new State();
    State lineEnd = grammar.spaced(text("\n", between).orAs(text("\r\n", between)));
    State idle = State.any(" \t\r\n", grammar.object(fields, lines ? lineEnd : between));
    between.orAs(idle);
    State first = between;
    State last = idle;
    if (shape == JsonShape.ARRAY) {
      first = grammar.spaced(text("[", between));
      last = grammar.spaced(ODD);
      idle.on(",", idle).on("]", last);
    }

    // Only a line has an end that is sure whatever it holds.
    State end = new State();
    State line = new State();
    line.on("\n", end).onOthers(line);
    return new Skimmer(
        new Automaton(first, between, last),
        () -> new Automaton(lines ? line : ODD, end, ODD),
        lines ? '\n' : '}');
  }

  private State object(List<Column> fields, State then) {
    State key = new State();
    State next = spaced(text("}", then).on(",", spaced(text("\"", key))));
    Map<String, State> values = new LinkedHashMap<>();
    for (Column field : fields) {
      values.put(field.name(), colon(value(field.type(), next)));
    }
    State unknown = ignoresUnknownKeys ? colon(anything(JsonGrammar::anyNumber, next)) : ODD;
    key.orAs(JsonKeys.of(values, unknown));
    return text("{", spaced(text("}", then).on("\"", key)));
  }

  private State colon(State value) {
    return spaced(text(":", spaced(value)));
  }

  private State value(DataType type, State then) {
    State present;
    if (type instanceof DataType.Struct struct) {
      present = object(struct.fields(), then);
    } else if (type instanceof DataType.Array array) {
      State element = new State();
      element.orAs(value(array.element(), spaced(text("]", then).on(",", spaced(element)))));
      present = text("[", spaced(text("]", then).orAs(element)));
    } else if (type instanceof Decimal decimal) {
      int integerDigits = Plain.EXACT_DIGITS - decimal.scale();
      present = integerDigits > 0 ? Plain.decimal(decimal.scale(), integerDigits, then) : ODD;
    } else if (type == Scalar.VARIANT) {
      present = anything(JsonGrammar::exactNumber, then);
    } else if (type == Scalar.LONG) {
      // Below the least long, DuckDB reads a double, and rounds that to the least long.
      State negative = Plain.decimal(0, DIGITS_OF_LONG, then).after('-');
      present = text("-", negative).orAs(Plain.decimal(0, 0, then));
    } else {
      present = type == Scalar.STRING ? string(then) : new Plain(type, Plain.Clock.UTC).value(then);
    }
    return text("null", then).orAs(present);
  }

  /** A value of any shape. Only the depth is kept track of, and not which bracket is open. */
  private State anything(UnaryOperator<State> number, State then) {
    State[] within = new State[DEEPEST + 2];
    within[0] = then;
    within[DEEPEST + 1] = ODD;
    for (int depth = 1; depth <= DEEPEST; depth++) {
      within[depth] = new State();
    }
    for (int depth = 1; depth <= DEEPEST; depth++) {
      State here = within[depth];
      // What follows a number must not be taken for the start of another.
      State apart = new State().on(space + ",:", here).on("}]", within[depth - 1]);
      here.on(space + ",:", here).on("}]", within[depth - 1]);
      here.orAs(item(number, within[depth + 1], apart));
    }
    return item(number, within[1], then);
  }

  private static State item(UnaryOperator<State> number, State within, State then) {
    return new State()
        .on("{[", within)
        .on("t", text("rue", then))
        .on("f", text("alse", then))
        .on("n", text("ull", then))
        .on("\"", string(then).after('"'))
        .orAs(number.apply(then));
  }

  /** DuckDB prints a number of a variant anew, from a long or a double. */
  private static State exactNumber(State then) {
    return Plain.floating(Plain.EXACT_DIGITS, DIGITS_OF_LONG, then);
  }

  private static State anyNumber(State then) {
    return new State().on("-" + State.DIGITS, State.any("+-.eE" + State.DIGITS, then));
  }

  private static State string(State then) {
    State within = new State();
    within.on("\"", then).on("\\", new State().on("\n", ODD).onOthers(within));
    return text("\"", within.on("\r\n", ODD).onOthers(within));
  }

  private State spaced(State then) {
    return State.any(space, then);
  }
}
