package dev.lading.benchmark.input;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;

/**
 * A wide export: an id, then counts, measures, labels, dates and flags in turn, 3% of them empty.
 */
record Readings(int columns) implements Rows {
  @Override
  public String fileName() {
    return "readings_%04d.csv";
  }

  @Override
  public String header() {
    return IntStream.range(1, columns)
        .mapToObj(column -> "field_" + column)
        .collect(joining(",", "id,", "\n"));
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append(id);
    for (int column = 1; column < columns; column++) {
      line.append(',').append(values.percent(3) ? "" : value(column, values));
    }
  }

  private static String value(int column, Values values) {
    return switch (column % 10) {
      case 0, 1, 2 -> Integer.toString(values.below(100_000));
      case 3, 4, 5 -> values.decimal(1_000, 3);
      case 6, 7 -> values.words();
      case 8 -> values.date();
      default -> Boolean.toString(values.percent(50));
    };
  }
}
