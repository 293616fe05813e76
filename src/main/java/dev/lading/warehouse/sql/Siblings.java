package dev.lading.warehouse.sql;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells, by its name, the column that stands beside one which could not be widened in place. */
public final class Siblings {
  /** The suffix of a column that a staged reload is replacing. */
  static final String SET_ASIDE = "before_reload";

  private Siblings() {}

  /** What a sibling of this type has after its column's name. */
  static String suffix(DataType type) {
    return type instanceof DataType.Array ? "array" : type.toString().split("\\(", 2)[0];
  }

  /** Whether a name is a column's with a suffix, and perhaps a number to make it free. */
  static boolean isNamedAfter(String name, String column, String suffix) {
    return name.replaceFirst("\\d+$", "").equalsIgnoreCase(column + "_" + suffix);
  }

  /** Whether a live column has the name that Lading gives one beside another. */
  public static boolean standsBeside(Column live, String column) {
    return isNamedAfter(live.name(), column, suffix(live.type()))
        || isNamedAfter(live.name(), column, SET_ASIDE);
  }

  /** As {@link dev.lading.warehouse.Warehouse#asKnown}. */
  static List<Column> merged(Dialect dialect, List<Column> live, List<String> known) {
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    known.forEach(name -> names.putIfAbsent(dialect.spelling(name), name));
    List<Column> merged = new ArrayList<>();
    for (Column column : live) {
      Column own =
          names.containsKey(column.name())
              ? null
              : merged.stream()
                  .filter(each -> outgrew(dialect, each, column))
                  .findFirst()
                  .orElse(null);
      if (own == null) {
        merged.add(column);
      } else {
        merged.set(merged.indexOf(own), new Column(own.name(), column.type(), own.required()));
      }
    }
    return merged.stream()
        .map(
            each ->
                new Column(
                    names.getOrDefault(each.name(), each.name()), each.type(), each.required()))
        .toList();
  }

  /** Text with a date beside it is far more often two columns of the files' own. */
  private static boolean outgrew(Dialect dialect, Column own, Column other) {
    DataType before = own.type();
    DataType after = other.type();
    return isNamedAfter(other.name(), own.name(), suffix(after))
        && !dialect.alters(before, after)
        && (before.widensTo(after)
            || (!(before instanceof Scalar) && suffix(before).equals(suffix(after))));
  }
}
