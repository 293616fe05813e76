package dev.lading.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.lading.report.Text;
import dev.lading.report.TextTable;
import dev.lading.warehouse.ResultSink;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints a query's rows as they come, so that a result need not fit in memory. */
interface ResultPrinter extends ResultSink {
  enum Format {
    TABLE,
    CSV,
    JSON,
    /** Starlake's name for the same. */
    JSON_ARRAY;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  static ResultPrinter of(Format format, PrintWriter out) {
    return switch (format) {
      case TABLE -> new Table(out);
      case CSV -> new Csv(out);
      case JSON, JSON_ARRAY -> new Json(out);
    };
  }

  /** Ends a result that is whole. */
  default void finish() {}

  /** For a person. Columns are as wide as the values seen so far, a page at a time. */
  final class Table implements ResultPrinter {
    private static final int PAGE_ROWS = 1_000;

    private final PrintWriter out;
    private TextTable page = new TextTable(0, column -> false);
    private long rows;

    private Table(PrintWriter out) {
      this.out = out;
    }

    @Override
    public void columns(List<String> names) {
      page = new TextTable(names.size(), column -> false);
      page.add(names);
      page.rule();
    }

    @Override
    public void row(List<@Nullable String> values) {
      List<String> cells = new ArrayList<>(values.size());
      values.forEach(value -> cells.add(value == null ? "NULL" : value));
      page.add(cells);
      if (++rows % PAGE_ROWS == 0) {
        printPage();
      }
    }

    @Override
    public void finish() {
      printPage();
      out.print("(" + Text.count(rows, "row") + ")\n");
    }

    private void printPage() {
      page.lines().forEach(line -> out.print(line + "\n"));
      page.clear();
    }
  }

  /** NULL is an empty field, and empty text is a pair of quotes. */
  record Csv(PrintWriter out) implements ResultPrinter {
    @Override
    public void columns(List<String> names) {
      row(new ArrayList<>(names));
    }

    @Override
    public void row(List<@Nullable String> values) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      values.forEach(value -> line.add(value == null ? "" : field(value)));
      out.print(line);
    }

    private static String field(String value) {
      boolean isBare = !value.isEmpty();
      for (int at = 0; isBare && at < value.length(); at++) {
        char next = value.charAt(at);
        isBare = next != '"' && next != ',' && next != '\r' && next != '\n';
      }
      return isBare ? value : '"' + value.replace("\"", "\"\"") + '"';
    }
  }

  /** An array of objects. Values are strings or null, so that no reader rounds a number. */
  final class Json implements ResultPrinter {
    private final PrintWriter out;
    private final List<String> keys = new ArrayList<>();
    private boolean started;

    private Json(PrintWriter out) {
      this.out = out;
    }

    @Override
    public void columns(List<String> names) {
      // Of a key that comes twice, as after a join, a reader would keep one value.
      Set<String> taken = new HashSet<>();
      for (String name : names) {
        String key = name;
        for (int number = 1; !taken.add(key); number++) {
          key = name + "_" + number;
        }
        keys.add(literal(key, new StringBuilder()).toString());
      }
    }

    @Override
    public void row(List<@Nullable String> values) {
      StringBuilder object = new StringBuilder(started ? ",\n{" : "[\n{");
      for (int column = 0; column < keys.size(); column++) {
        object.append(column == 0 ? "" : ",").append(keys.get(column)).append(':');
        literal(values.get(column), object);
      }
      out.print(object.append('}'));
      started = true;
    }

    @Override
    public void finish() {
      out.print(started ? "\n]\n" : "[]\n");
    }

    private static StringBuilder literal(@Nullable String value, StringBuilder text) {
      if (value == null) {
        return text.append("null");
      }
      JsonStringEncoder.getInstance().quoteAsString(value, text.append('"'));
      return text.append('"');
    }
  }
}
