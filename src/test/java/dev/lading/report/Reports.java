package dev.lading.report;

import dev.lading.error.Fault;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.TableReport.Column;
import dev.lading.report.TableReport.Reject;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Reports for the views to show. */
final class Reports {
  private static final Instant START = Instant.parse("2024-03-02T06:00:00.250Z");

  private Reports() {}

  static Report of(TableReport... tables) {
    return new Report("run-1", START, 412, null, false, List.of(tables), List.of(), List.of());
  }

  static Report dryRun(TableReport table) {
    return new Report("run-1", START, 412, null, true, List.of(table), List.of(), List.of());
  }

  static TableReport orders() {
    return new TableReport(
        "sales",
        "orders",
        "embedded",
        1_197,
        1,
        2,
        0,
        List.of(
            new Column("id", "long", null, false),
            new Column("zip", "string", "leading zeros", true)),
        List.of("added column zip"),
        List.of(
            new FileReport("orders_1.csv", Outcome.LOADED, null),
            new FileReport("orders_2.csv", Outcome.DUPLICATE, null),
            new FileReport("orders_3.csv.gz", Outcome.REFUSED, "it is truncated")),
        List.of(new Reject("orders_1.csv", 12, "ERR,02134", "id is not a long")),
        List.of("replay/orders.csv"),
        List.of());
  }

  static TableReport clicks(int files, Outcome outcome) {
    return new TableReport(
        "web",
        "clicks",
        "native",
        outcome == Outcome.LOADED ? files * 100L : 0,
        0,
        0,
        0,
        List.of(),
        List.of(),
        IntStream.range(0, files)
            .mapToObj(index -> new FileReport("clicks_" + index + ".csv", outcome, null))
            .toList(),
        List.of(),
        List.of(),
        List.of());
  }

  /** Has the text in every place that holds any. */
  static Report saying(String text) {
    TableReport table =
        new TableReport(
            text,
            text,
            text,
            1,
            1,
            0,
            0,
            List.of(new Column(text, text, text, true)),
            List.of(text),
            List.of(
                new FileReport(text, Outcome.LOADED, text),
                new FileReport(text, Outcome.REFUSED, text)),
            List.of(new Reject(text, 1, text, text)),
            List.of(text),
            List.of(text));
    List<Report.Problem> problems = List.of(new Report.Problem(Fault.CONFIGURATION, text));
    return new Report(text, START, 1, text, false, List.of(table, table), problems, List.of(text));
  }
}
