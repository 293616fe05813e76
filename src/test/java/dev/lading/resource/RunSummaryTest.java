package dev.lading.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.FileReport;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunSummaryTest {
  @Test
  void sumsAReportAndLeavesOutItsRows() {
    String message = RunSummary.of(report(List.of("added note"), "it is cut short")).toMessage();

    assertThat(RunSummary.fromMessage(message))
        .contains(
            new RunSummary(
                1,
                1,
                0,
                7,
                2,
                1,
                List.of("sales.orders: added note"),
                0,
                0,
                List.of(),
                "sales.orders: b.csv was refused: it is cut short"));
    assertThat(message).doesNotContain("Ada");
  }

  @Test
  void cannotDriveATerminal() {
    RunSummary summary = RunSummary.of(report(List.of("added \u001b[2J"), "it is\nodd"));

    assertThat(summary.schemaChanges()).containsExactly("sales.orders: added \\u001b[2J");
    assertThat(summary.error()).endsWith("it is\\nodd");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "\"", "日", "😀", "\1"})
  void alwaysFitsATerminationMessage(String character) {
    String text = character.repeat(5000);

    String message = RunSummary.of(report(Collections.nCopies(500, text), text)).toMessage();

    assertThat(message.getBytes(UTF_8).length).isLessThanOrEqualTo(4096);
    RunSummary summary = RunSummary.fromMessage(message).orElseThrow();
    assertThat(summary.schemaChangeCount()).isEqualTo(500);
    assertThat(summary.error()).endsWith(character.replace("\1", "") + "…");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "42 files", "Error: could not create the JVM"})
  void aLogIsNoSummary(String message) {
    assertThat(RunSummary.fromMessage(message)).isEmpty();
  }

  private static Report report(List<String> changes, String refusal) {
    TableReport orders =
        new TableReport(
            "sales",
            "orders",
            "embedded",
            7,
            2,
            0,
            0,
            List.of(),
            changes,
            List.of(
                new FileReport("a.csv", Outcome.LOADED, null),
                new FileReport("b.csv", Outcome.REFUSED, refusal)),
            List.of(new TableReport.Reject("a.csv", 3, "Ada,x", "x is no number")),
            List.of(),
            List.of());
    return new Report("1", Instant.EPOCH, 0, null, false, List.of(orders), List.of(), List.of());
  }
}
