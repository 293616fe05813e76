package dev.lading.skim;

import static dev.lading.skim.State.ODD;

import dev.lading.format.DelimitedShape;
import dev.lading.schema.DataType.Scalar;
import java.util.List;
import java.util.Map;

/** Rows of RFC 4180 in which each cell is empty or plain. */
public final class DelimitedGrammar {
  private static final String QUOTE = "\"";
  private static final String LINE_BREAKS = "\r\n";

  private final String separator;

  private DelimitedGrammar(String separator) {
    this.separator = separator;
  }

  /** For files of a shape whose separator is one byte. */
  public static Skimmer skimmer(DelimitedShape shape, List<Plain> columns) {
    DelimitedGrammar grammar = new DelimitedGrammar(shape.dialect().separator());
    State between = new State();
    State rows = grammar.row(columns, between);
    // DuckDB would make a row of NULLs of each blank one, but for an empty line among columns.
    State blank = new State();
    rows = rows.except(blank.on(QUOTE + grammar.separator, blank).on(LINE_BREAKS, ODD));
    for (Map.Entry<String, String> aside : shape.asides().entrySet()) {
      State end =
          aside.getValue().equals(DelimitedShape.COMMENT) ? ODD : new State().on(LINE_BREAKS, ODD);
      State unwanted = State.text(State.bytesOf(aside.getKey()), end);
      rows = rows.except(unwanted).except(State.text(Skimmer.BYTE_ORDER_MARK, unwanted));
    }
    if (couldPassAHeader(shape.names(), columns)) {
      rows = rows.except(NameRows.of(shape.names(), grammar.separator));
    }
    State idle = new State();
    between.orAs(idle.orAs(columns.size() == 1 ? rows : lineEnd(idle).orAs(rows)));

    State first = shape.header() ? grammar.anyRow(between, true) : between;
    for (int title = 0; title < shape.titleRows(); title++) {
      first = grammar.anyRow(first, false);
    }
    State end = new State();
    return new Skimmer(
        new Automaton(first, between, idle),
        () -> new Automaton(grammar.anyRow(end, true), end, ODD),
        '\n');
  }

  /** A typed column fails on any name at no cost, unless there are names such as "2024". */
  private static boolean couldPassAHeader(List<String> names, List<Plain> columns) {
    return names.size() > 1
        && !names.stream().allMatch(name -> name.matches("column_\\d+|\\d+"))
        && columns.stream()
            .distinct()
            .allMatch(
                column ->
                    column.type() == Scalar.UNDECIDED
                        || column.misfits(names.stream()) < names.size());
  }

  private State row(List<Plain> columns, State then) {
    State next = State.any(separator, lineEnd(then));
    for (int index = columns.size() - 1; index >= 0; index--) {
      Plain column = columns.get(index);
      State cell = column.type() == Scalar.STRING ? text(next, true) : typed(column, next);
      next = index == 0 ? cell : new State().on(separator, cell);
    }
    return next;
  }

  /** A row of any cells, if its quotes leave no doubt where it ends. */
  private State anyRow(State then, boolean lineBreaks) {
    State row = new State();
    return row.orAs(text(lineEnd(then).on(separator, row), lineBreaks));
  }

  private State typed(Plain column, State then) {
    State closing = State.text(QUOTE, then);
    State quoted = new State().on(QUOTE, then).orAs(column.value(closing));
    return endOfCell(then).on(QUOTE, quoted).orAs(column.value(then));
  }

  private State text(State then, boolean lineBreaks) {
    State bare = endOfCell(then);
    bare.onOthers(bare);
    State quoted = new State();
    quoted.on(QUOTE, new State().on(QUOTE, quoted).orAs(then));
    quoted.on(lineBreaks ? "" : LINE_BREAKS, ODD).onOthers(quoted);
    // Readers differ on a quote that follows a space.
    State spaced = new State().on(QUOTE, ODD).orAs(bare);
    return new State().on(QUOTE, quoted).on(" ", spaced).orAs(bare);
  }

  /** Takes what ends a cell as the state after the cell does. */
  private State endOfCell(State then) {
    State state = new State();
    for (char end : (separator + LINE_BREAKS).toCharArray()) {
      state.on(String.valueOf(end), then.after(end));
    }
    return state;
  }

  private static State lineEnd(State then) {
    return new State().on("\n", then).on("\r", State.text("\n", then));
  }
}
