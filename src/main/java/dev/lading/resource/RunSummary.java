package dev.lading.resource;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import dev.lading.report.TaskReport;
import dev.lading.report.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report cut down to what fits a pod's termination message, and so a resource's status. */
public record RunSummary(
    @JsonPropertyDescription("Files whose rows were committed.") long filesLoaded,
    @JsonPropertyDescription("Files that cannot be loaded as they are.") long filesRefused,
    @JsonPropertyDescription("Files left for a later run.") long filesWaiting,
    @JsonPropertyDescription("Rows that were committed.") long rowsLoaded,
    @JsonPropertyDescription("Rows that were set aside in audit.rejected.") long rowsRejected,
    @JsonPropertyDescription("How many changes were made to schemas.") long schemaChangeCount,
    @JsonPropertyDescription("The first of those changes.") List<String> schemaChanges,
    @JsonPropertyDescription("Tasks whose results were written.") long tasksSucceeded,
    @JsonPropertyDescription("Tasks that failed. The next run tries them again.") long tasksFailed,
    @JsonPropertyDescription("What came of the first tasks, failures first.") List<String> tasks,
    @JsonPropertyDescription("The first error.") @Nullable String error) {

  /** Kubernetes cuts a longer message, which would leave invalid JSON. */
  static final int MESSAGE_BYTES = 4096;

  private static final int CHANGES = 10;
  private static final int CHANGE_LENGTH = 200;
  // JSON spends six bytes on a character at worst, so an error alone always fits.
  private static final int ERROR_LENGTH = 600;

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, null))
          // A run's image may be newer than the controller's.
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  public RunSummary {
    schemaChanges = bounded(schemaChanges);
    tasks = bounded(tasks);
    error = error == null ? null : fit(error, ERROR_LENGTH);
  }

  private static List<String> bounded(@Nullable List<String> lines) {
    return requireNonNullElse(lines, List.<String>of()).stream()
        .limit(CHANGES)
        .map(line -> fit(line, CHANGE_LENGTH))
        .toList();
  }

  public static RunSummary of(Report report) {
    List<String> changes =
        report.tables().stream()
            .flatMap(table -> table.schemaChanges().stream().map(change -> about(table, change)))
            .toList();
    Stream<String> errors =
        Stream.concat(
            report.problems().stream().map(Report.Problem::message),
            report.tables().stream().flatMap(RunSummary::refusals));
    return new RunSummary(
        count(report, Outcome.LOADED),
        count(report, Outcome.REFUSED),
        count(report, Outcome.WAITING),
        report.tables().stream().mapToLong(TableReport::rowsLoaded).sum(),
        report.tables().stream().mapToLong(TableReport::rowsRejected).sum(),
        changes.size(),
        changes,
        TaskReport.count(report.tasks(), TaskReport.Outcome.SUCCEEDED),
        TaskReport.count(report.tasks(), TaskReport.Outcome.FAILED),
        report.tasks().stream()
            .sorted(Comparator.comparing(task -> task.outcome() != TaskReport.Outcome.FAILED))
            .map(task -> task.name() + ": " + task.result())
            .toList(),
        errors.findFirst().orElse(null));
  }

  /** Empty if the message is something else, such as the end of a log. */
  public static Optional<RunSummary> fromMessage(String message) {
    try {
      return Optional.ofNullable(JSON.readValue(message, RunSummary.class));
    } catch (JsonProcessingException notASummary) {
      return Optional.empty();
    }
  }

  public String toMessage() {
    String message = JSON.valueToTree(this).toString();
    if (message.getBytes(UTF_8).length <= MESSAGE_BYTES) {
      return message;
    }
    boolean moreTasks = tasks.size() > schemaChanges.size();
    return new RunSummary(
            filesLoaded,
            filesRefused,
            filesWaiting,
            rowsLoaded,
            rowsRejected,
            schemaChangeCount,
            moreTasks ? schemaChanges : schemaChanges.subList(0, schemaChanges.size() - 1),
            tasksSucceeded,
            tasksFailed,
            moreTasks ? tasks.subList(0, tasks.size() - 1) : tasks,
            error)
        .toMessage();
  }

  /** What this attempt and a retry did together. What is left undone is the retry's to say. */
  public RunSummary then(RunSummary retry) {
    return new RunSummary(
        filesLoaded + retry.filesLoaded,
        retry.filesRefused,
        retry.filesWaiting,
        rowsLoaded + retry.rowsLoaded,
        rowsRejected + retry.rowsRejected,
        schemaChangeCount + retry.schemaChangeCount,
        Stream.concat(schemaChanges.stream(), retry.schemaChanges.stream()).toList(),
        tasksSucceeded + retry.tasksSucceeded,
        retry.tasksFailed,
        retry.tasks,
        retry.error);
  }

  /** A status is bounded, and kubectl prints it to a terminal. */
  private static String fit(String text, int length) {
    return Text.shorten(Text.printable(text), length);
  }

  private static long count(Report report, Outcome outcome) {
    return report.tables().stream()
        .flatMap(table -> table.files().stream())
        .filter(file -> file.outcome() == outcome)
        .count();
  }

  private static Stream<String> refusals(TableReport table) {
    return table.files().stream()
        .filter(file -> file.outcome() == Outcome.REFUSED)
        .map(file -> about(table, file.name() + " was refused: " + file.reason()));
  }

  private static String about(TableReport table, String text) {
    return table.domain() + "." + table.table() + ": " + text;
  }
}
