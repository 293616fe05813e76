package dev.lading.benchmark.input;

import java.util.Locale;

/** Fixed-width text: an id in 10 characters, a name in 20, a date, an amount in 12, a country. */
record Payments() implements Rows {
  @Override
  public String fileName() {
    return "payments_%04d.txt";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append(
        String.format(
            Locale.ROOT,
            "%10d%-20s%s%12s%s",
            id,
            values.name(),
            values.date(),
            values.decimal(90_000, 2),
            values.country()));
  }
}
