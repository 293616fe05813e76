package dev.lading.cli;

import dev.lading.error.Fault;
import dev.lading.load.Checkup;
import dev.lading.project.Validation;
import dev.lading.report.Text;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description = "Checks the project's YAML and its connections; loads nothing.")
final class ValidateCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin private final ProjectOptions project;

  // Starlake's flag. Nothing is cached, so every run reloads.
  @SuppressWarnings("unused")
  @Option(names = "--reload", hidden = true)
  private boolean reload;

  @Mixin private final RunOptions run = new RunOptions();

  @SuppressWarnings("unused")
  @Mixin
  private final UnreadReportFormat report = new UnreadReportFormat();

  ValidateCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
  }

  @Override
  public Integer call() {
    Validation validation = Checkup.of(run.request(project.request(), /* dryRun= */ true));
    List<String> errors = validation.errors();
    errors.forEach(error -> shell.out().println("error: " + Text.printable(error)));
    validation
        .warnings()
        .forEach(warning -> shell.out().println("warning: " + Text.printable(warning)));
    shell
        .out()
        .printf(
            "Checked %s in %s: %s, %s.%n",
            Text.count(validation.tables(), "table"),
            Text.count(validation.domains(), "domain"),
            Text.count(errors.size(), "error"),
            Text.count(validation.warnings().size(), "warning"));
    return errors.isEmpty() ? 0 : Fault.CONFIGURATION.exitStatus();
  }
}
