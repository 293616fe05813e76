package dev.lading.cli;

import dev.lading.error.LadingException;
import dev.lading.load.LoadRequest;
import dev.lading.transform.Choice;
import dev.lading.transform.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "transform", description = "Runs tasks, and writes their results.")
final class TransformCommand implements Callable<Integer> {
  private final Shell shell;

  @Option(
      names = "--name",
      split = ",",
      paramLabel = "DOMAIN.TASK",
      description = "The tasks to run. A domain alone means all of its tasks.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--tags",
      split = ",",
      paramLabel = "TAG",
      description = "Run the tasks with any of these.")
  private List<String> tags = new ArrayList<>();

  @Option(names = "--recursive", description = "First run the tasks that write what these read.")
  private boolean recursive;

  @Option(names = "--compile", description = "Print the SQL, and connect to nothing.")
  private boolean compile;

  @Option(names = "--dry-run", description = "Count the rows, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--interactive",
      arity = "0..1",
      fallbackValue = "table",
      paramLabel = "FORMAT",
      description = "Print one task's result as table, csv, json or json-array, and write nothing.")
  private ResultPrinter.@Nullable Format interactive;

  // Starlake's flag. Nothing is cached, so every run reloads.
  @SuppressWarnings("unused")
  @Option(names = "--reload", hidden = true)
  private boolean reload;

  @Mixin private final RunOptions run = new RunOptions();
  @Mixin private ProjectOptions project;
  @Mixin private ReportOptions output;

  TransformCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
    this.output = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    if (names.isEmpty() && tags.isEmpty()) {
      throw LadingException.configuration("Choose tasks with --name or --tags.");
    }
    LoadRequest request = run.request(project.request(), dryRun || compile || interactive != null);
    Choice choice = new Choice(names, tags, recursive);
    if (compile) {
      shell.out().print(Transforms.compile(request, choice));
      return 0;
    }
    if (interactive == null) {
      return CleanStop.around(
          () -> output.print(Transforms.run(request, choice, output.progress())));
    }
    if (names.size() != 1 || !tags.isEmpty() || recursive) {
      throw LadingException.configuration(
          "--interactive shows one task and writes nothing, so give one --name, without --tags or --recursive.");
    }
    ResultPrinter printer = ResultPrinter.of(interactive, shell.out());
    Transforms.query(request, names.get(0), printer);
    printer.finish();
    return 0;
  }
}
