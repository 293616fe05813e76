package dev.lading.transform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.StatementException;
import dev.lading.engine.Workers;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.load.LoadRequest;
import dev.lading.load.Premises;
import dev.lading.load.Progress;
import dev.lading.load.Run;
import dev.lading.project.Project;
import dev.lading.report.Report;
import dev.lading.report.TaskReport;
import dev.lading.report.TaskReport.Outcome;
import dev.lading.warehouse.ResultSink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a project's tasks. A failure stops only those that read from the failed one. */
public final class Transforms {
  private final Premises premises;
  private final Catalog catalog;
  private final boolean afterLoad;
  private final Map<String, TaskReport> tasks = new LinkedHashMap<>();
  private final List<Report.Problem> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private Transforms(Premises premises, boolean afterLoad) {
    this.premises = premises;
    this.catalog = new Catalog(premises.project());
    this.afterLoad = afterLoad;
  }

  /** Runs each chosen task once, whether or not anything has changed. */
  public static Report run(LoadRequest request, Choice choice, Progress progress) {
    return Run.lend(
        request, progress, lent -> new Transforms(lent, /* afterLoad= */ false).run(choice));
  }

  /** Runs those of some tasks, and of the tasks they read from, that are due after a load. */
  public static Report after(
      Report load, LoadRequest request, List<String> names, Progress progress) {
    if (names.isEmpty() || (Thread.currentThread().isInterrupted() && !load.problems().isEmpty())) {
      return load;
    }
    Choice choice = new Choice(names, List.of(), true);
    try {
      Workers.stopIfInterrupted();
      return load.then(
          Run.lend(
              request, progress, lent -> new Transforms(lent, /* afterLoad= */ true).run(choice)));
    } catch (LadingException e) {
      return load.then(Report.failure(e.fault(), e.getMessage()));
    }
  }

  /** The SQL of the chosen tasks, in the order in which they would run. */
  public static String compile(LoadRequest request, Choice choice) {
    return Run.lend(
        request,
        Progress.SILENT,
        lent ->
            Lineup.of(lent.project(), new Catalog(lent.project()), choice).stream()
                .map(place -> "-- " + place.id() + "\n" + place.task().script())
                .collect(joining("\n")));
  }

  /** Runs only the query of one task. */
  public static void query(LoadRequest request, String id, ResultSink sink) {
    Run.lend(
        request,
        Progress.SILENT,
        lent -> {
          Project project = lent.project();
          Compiled task = Compiler.compile(project, new Catalog(project), id);
          if (task.query() == null) {
            throw LadingException.configuration(id + " has parseSQL: false, and so no result.");
          }
          lent.warehouse(project.connection(task.declared())).query(task.query(), sink);
          return sink;
        });
  }

  private Report run(Choice choice) {
    for (Lineup.Place place : Lineup.of(premises.project(), catalog, choice)) {
      if (!Thread.currentThread().isInterrupted() || problems.isEmpty()) {
        tasks.put(place.id(), attempt(place));
      }
    }
    return new Report(
        premises.runId(),
        premises.startedAt(),
        Duration.between(premises.startedAt(), Instant.now()).toMillis(),
        premises.request().scheduledDate(),
        premises.request().dryRun(),
        List.of(),
        List.copyOf(tasks.values()),
        problems,
        warnings);
  }

  private TaskReport attempt(Lineup.Place place) {
    for (String id : place.after()) {
      Outcome earlier = requireNonNull(tasks.get(id)).outcome();
      if (earlier == Outcome.FAILED || earlier == Outcome.SKIPPED) {
        return unwritten(place, Outcome.SKIPPED, id + " did not succeed");
      }
    }
    try {
      Workers.stopIfInterrupted();
      TaskRun run =
          new TaskRun(
              premises, catalog, place.task(), text -> warnings.add(place.id() + ": " + text));
      if (premises.request().dryRun()) {
        return run.rehearse(!afterLoad && place.after().isEmpty());
      }
      try {
        return run.run(/* onlyIfDue= */ afterLoad);
      } finally {
        premises.endWork(place.task().script());
      }
    } catch (LadingException e) {
      return failed(place, e.fault(), e.getMessage());
    } catch (StatementException e) {
      return failed(place, Fault.TRANSIENT, "DuckDB failed: " + e.getMessage());
    }
  }

  private TaskReport failed(Lineup.Place place, Fault fault, String reason) {
    problems.add(new Report.Problem(fault, place.id() + ": " + reason));
    return unwritten(place, Outcome.FAILED, reason);
  }

  private static TaskReport unwritten(Lineup.Place place, Outcome outcome, String reason) {
    String target = place.compiled() == null ? "" : place.compiled().table().toString();
    return new TaskReport(place.id(), target, outcome, null, 0, 0, reason);
  }
}
