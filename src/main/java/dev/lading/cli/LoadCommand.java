package dev.lading.cli;

import dev.lading.load.LoadRequest;
import dev.lading.load.Origin;
import dev.lading.load.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = "Loads the files in the stage area into their declared tables.")
final class LoadCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin private final SelectionOptions selection = new SelectionOptions();

  @Option(
      names = "--files",
      split = ",",
      paramLabel = "FILE",
      description = "Load only these files, wherever they are, and leave them there.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = {"--inPlace", "--test"},
      description = "Leave the loaded files where they are.")
  private boolean inPlace;

  @Option(names = "--dry-run", description = "Show changes and files; write nothing.")
  private boolean dryRun;

  // Starlake's flag. A primary key only describes a table: writeStrategy.key is what merges.
  @SuppressWarnings("unused")
  @Option(names = "--primaryKeys", hidden = true)
  private @Nullable String primaryKeys;

  @Mixin private final RunOptions run = new RunOptions();
  @Mixin private final ProjectOptions project;
  @Mixin private final ReportOptions report;

  LoadCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
    this.report = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    Origin origin =
        Origin.stageOr(files.stream().map(shell::locate).toList(), inPlace || !files.isEmpty());
    LoadRequest request =
        new LoadRequest(
            project.request(),
            selection.domains,
            selection.tables,
            false,
            dryRun,
            false,
            run.scheduledDate,
            run.accessToken,
            origin);
    return CleanStop.around(() -> report.print(Run.once(request, report.progress())));
  }
}
