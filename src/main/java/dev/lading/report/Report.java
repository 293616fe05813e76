package dev.lading.report;

import dev.lading.error.Fault;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one run did. Every view, from the console to a resource's status, shows this value.
 *
 * @param problems failures that are not about one file, such as a table's invalid YAML
 * @param warnings what the user should know and no table owns, such as a file that was left alone
 */
public record Report(
    String runId,
    Instant startedAt,
    long durationMillis,
    @Nullable String scheduledDate,
    boolean dryRun,
    List<TableReport> tables,
    List<TaskReport> tasks,
    List<Problem> problems,
    List<String> warnings) {

  public Report {
    tables = List.copyOf(tables);
    tasks = List.copyOf(tasks);
    problems = List.copyOf(problems);
    warnings = List.copyOf(warnings);
  }

  /** Of a run without tasks. */
  public Report(
      String runId,
      Instant startedAt,
      long durationMillis,
      @Nullable String scheduledDate,
      boolean dryRun,
      List<TableReport> tables,
      List<Problem> problems,
      List<String> warnings) {
    this(
        runId,
        startedAt,
        durationMillis,
        scheduledDate,
        dryRun,
        tables,
        List.of(),
        problems,
        warnings);
  }

  /** Of a run that failed before it could do anything. */
  public static Report failure(Fault fault, String message) {
    List<Problem> problems = List.of(new Problem(fault, message));
    return new Report("", Instant.now(), 0, null, false, List.of(), problems, List.of());
  }

  /** This load and the tasks that followed it, as one run. */
  public Report then(Report later) {
    return new Report(
        runId,
        startedAt,
        durationMillis + later.durationMillis,
        scheduledDate,
        dryRun,
        tables,
        later.tasks,
        Stream.concat(problems.stream(), later.problems.stream()).toList(),
        Stream.concat(warnings.stream(), later.warnings.stream()).toList());
  }

  /** A failure, in a sentence for the user. */
  public record Problem(Fault fault, String message) {}

  /** How the run ended. Rejected rows do not fail a run. */
  public enum Status {
    SUCCEEDED,
    REFUSED,
    FAILED
  }

  public Status status() {
    int exitStatus = exitStatus();
    if (exitStatus == 0) {
      return Status.SUCCEEDED;
    }
    return exitStatus == Fault.REFUSED_FILE.exitStatus() ? Status.REFUSED : Status.FAILED;
  }

  /** The lowest status of any failure, so that a retry is asked for whenever one could help. */
  public int exitStatus() {
    boolean refused =
        tables.stream()
            .flatMap(table -> table.files().stream())
            .anyMatch(file -> file.outcome() == FileReport.Outcome.REFUSED);
    return problems.stream()
        .mapToInt(problem -> problem.fault().exitStatus())
        .min()
        .orElse(refused ? Fault.REFUSED_FILE.exitStatus() : 0);
  }
}
