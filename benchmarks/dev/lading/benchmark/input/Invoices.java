package dev.lading.benchmark.input;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;

/** A European report: title rows, semicolons, decimal commas and dotted dates. */
record Invoices() implements Rows {
  private static final DateTimeFormatter DOTTED = DateTimeFormatter.ofPattern("dd.MM.uuuu");

  @Override
  public String fileName() {
    return "invoices_%04d.csv";
  }

  @Override
  public String header() {
    return "Offene Posten\nStand: 01.03.2024\n\nBeleg;Kunde;Land;Datum;Netto;Steuer;Menge;Text\n";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append(
        String.join(
            ";",
            Long.toString(id),
            values.name(),
            values.country(),
            DOTTED.format(LocalDate.parse(values.date())),
            values.decimal(9_000, 2).replace('.', ','),
            values.decimal(900, 2).replace('.', ','),
            Integer.toString(values.below(50)),
            values.words()));
  }
}
