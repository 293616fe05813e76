package dev.lading.cli;

import dev.lading.error.LadingException;
import dev.lading.load.LoadRequest;
import dev.lading.load.Origin;
import dev.lading.load.Run;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reload",
    description = "Builds a table again from its archived files, under its YAML as it is now.")
final class ReloadCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DOMAIN.TABLE", description = "The table to build again.")
  private String table = "";

  @Option(
      names = "--discardRows",
      description = "Go on although the table has rows that none of its files gives.")
  private boolean discardRows;

  @Mixin private final ProjectOptions project;
  @Mixin private final ReportOptions report;

  ReloadCommand(Shell shell) {
    this.project = new ProjectOptions(shell);
    this.report = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    int dot = table.lastIndexOf('.');
    if (dot < 1) {
      throw LadingException.configuration("Name the table with its domain, as in sales.orders.");
    }
    List<String> domain = List.of(table.substring(0, dot));
    LoadRequest request =
        new LoadRequest(
            project.request(),
            domain,
            List.of(table),
            false,
            false,
            false,
            null,
            null,
            Origin.ledger(!discardRows));
    return CleanStop.around(() -> report.print(Run.once(request, report.progress())));
  }
}
