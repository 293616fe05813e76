package dev.lading.cli;

import dev.lading.error.LadingException;
import dev.lading.load.LoadRequest;
import dev.lading.load.Run;
import dev.lading.load.Watch;
import dev.lading.project.Loader;
import dev.lading.project.OnChange;
import dev.lading.project.ProjectRequest.Overrides;
import dev.lading.report.ReportFormat;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "autoload",
    description = {
      "Infers the schema of incoming files, and loads them.",
      "Files in datasets/incoming/<domain>/ go to <domain>.<table>, exactly once."
    })
final class AutoloadCommand implements Callable<Integer> {
  @Mixin private final SelectionOptions selection = new SelectionOptions();

  @Option(names = "--dry-run", description = "Show schemas, changes and files; write nothing.")
  private boolean dryRun;

  @Option(names = "--watch", description = "Go on loading files as they arrive, until stopped.")
  private boolean watch;

  @Option(names = "--clean", description = "Infer again the tables that have new files.")
  private boolean clean;

  @Option(
      names = "--loader",
      paramLabel = "LOADER",
      description = "embedded, native or spark, unless a domain or a table chooses.")
  private @Nullable Loader loader;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "The encoding of every file in this run, whatever its table says.")
  private @Nullable String encoding;

  @Option(
      names = "--onChange",
      paramLabel = "ACTION",
      description = "When a loaded path comes back with other bytes: append, replace or refuse.")
  private @Nullable OnChange onChange;

  @Mixin private final RunOptions run = new RunOptions();
  @Mixin private ProjectOptions project;
  @Mixin private ReportOptions report;

  AutoloadCommand(Shell shell) {
    this.project = new ProjectOptions(shell);
    this.report = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    return CleanStop.around(this::load);
  }

  private int load() {
    Overrides overrides = new Overrides(loader, encoding, onChange, null, null, null);
    LoadRequest request =
        new LoadRequest(
            project.request(overrides),
            selection.domains,
            selection.tables,
            clean,
            dryRun,
            watch,
            run.scheduledDate,
            run.accessToken);
    if (!watch) {
      return report.print(Run.once(request, report.progress()));
    }
    if (dryRun || report.format() == ReportFormat.HTML) {
      throw LadingException.configuration(
          "--dry-run and --reportFormat html are for a single run. Leave out --watch.");
    }
    Watch.forever(request, report.progress(), report::print);
    return 0;
  }
}
