package dev.lading.cli;

import dev.lading.project.Outlines;
import dev.lading.storage.routing.Stores;
import dev.lading.workbook.ToWorkbooks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "yml2xls", description = "Turns the YAML of domains or tasks into workbooks.")
final class Yml2xlsCommand implements Runnable {
  private final Shell shell;

  @Option(names = "--xls", required = true, paramLabel = "DIR", description = "Where they go.")
  private String folder = "";

  @Option(
      names = {"--domain", "--domains"},
      split = ",",
      paramLabel = "NAME",
      description = "Default: all.")
  private List<String> domains = new ArrayList<>();

  @Option(names = "--job", arity = "0..1", description = "Writes tasks, and not tables.")
  private boolean tasks;

  // Starlake's flag, which it ignores too.
  @SuppressWarnings("unused")
  @Option(names = "--iamPolicyTagsFile", hidden = true)
  private @Nullable String policyTagsFile;

  @Mixin private ProjectOptions project;

  @SuppressWarnings("unused")
  @Mixin
  private final UnreadReportFormat report = new UnreadReportFormat();

  Yml2xlsCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
  }

  @Override
  public void run() {
    Outlines outlines = new Outlines(new Stores(shell.environment()), project.request());
    Path target = WorkbookOptions.local(shell, folder);
    WorkbookOptions.list(
        shell,
        tasks
            ? ToWorkbooks.tasks(outlines, domains, target)
            : ToWorkbooks.domains(outlines, domains, target));
  }
}
