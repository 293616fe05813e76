package dev.lading.cli;

import dev.lading.load.LoadRequest;
import dev.lading.load.Staging;
import dev.lading.report.Text;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "stage",
    description = "Moves the incoming files of declared tables to the stage area.")
final class StageCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin private final SelectionOptions selection = new SelectionOptions();
  @Mixin private final ProjectOptions project;

  @SuppressWarnings("unused")
  @Mixin
  private final UnreadReportFormat report = new UnreadReportFormat();

  StageCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
  }

  @Override
  public Integer call() {
    LoadRequest request =
        new LoadRequest(
            project.request(),
            selection.domains,
            selection.tables,
            false,
            false,
            false,
            null,
            null);
    List<String> staged =
        Staging.run(request, warning -> shell.err().println("warning: " + Text.printable(warning)));
    staged.forEach(file -> shell.out().println(Text.printable(file)));
    shell.out().println("Staged " + Text.count(staged.size(), "file") + ".");
    return 0;
  }
}
