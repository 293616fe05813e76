package dev.lading.cli;

import dev.lading.error.LadingException;
import dev.lading.jobsql.Script;
import dev.lading.jobsql.ScriptRun;
import dev.lading.load.LoadRequest;
import dev.lading.load.Run;
import dev.lading.project.ProjectRequest;
import dev.lading.report.Report;
import dev.lading.report.ReportFormat;
import dev.lading.resource.AutoLoadSpec;
import dev.lading.resource.Durability;
import dev.lading.resource.Manifest;
import dev.lading.resource.MetadataLayers;
import dev.lading.resource.RunSummary;
import dev.lading.storage.Locations;
import dev.lading.transform.Transforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lading run}, which is also what each of the controller's pods runs. */
@Command(name = "run", description = "Runs one AutoLoad resource here, with no cluster.")
final class RunCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(
      paramLabel = "FILE",
      description = "A YAML file with one AutoLoad. Its relative paths start from its folder.")
  private Path file = Path.of("");

  @Option(names = "--dry-run", description = "Show what would be loaded, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--scheduledDate",
      converter = ScheduledDate.class,
      paramLabel = "TIME",
      description = "The time that the run stands for, such as 2024-03-01T06:00:00.000Z.")
  private @Nullable String scheduledDate;

  @Option(
      names = "--metadata",
      paramLabel = "DIR",
      description = "A read-only folder shaped like metadata, whose YAML wins over the root's.")
  private List<String> metadata = new ArrayList<>();

  @Option(names = "--no-clean", description = "Ignore spec.clean.")
  private boolean noClean;

  @Option(
      names = "--ephemeral",
      description =
          "Of the local disk only the root outlasts this run, as in a pod. Refuse a project that"
              + " keeps its YAML, archive or database elsewhere on it.")
  private boolean ephemeral;

  @Mixin private final ReportOptions output;

  @Option(
      names = "--reportFile",
      paramLabel = "FILE",
      description = "Also write the JSON report here, even if the run fails.")
  private @Nullable Path reportFile;

  @Option(
      names = "--terminationMessage",
      paramLabel = "FILE",
      description = "Write a JSON summary of at most 4 KB here, for a pod's status.")
  private @Nullable Path terminationMessage;

  RunCommand(Shell shell) {
    this.shell = shell;
    this.output = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    return CleanStop.around(this::run);
  }

  private int run() {
    Report report;
    try (MetadataLayers layers = new MetadataLayers()) {
      Path manifest = shell.directory().resolve(file);
      AutoLoadSpec spec = Manifest.read(manifest);
      Script script = spec.script().orElse(null);
      LoadRequest request = request(manifest, spec, layers);
      if (ephemeral) {
        Durability.check(
            request.project(), script == null ? List.of() : script.catalogs(), spec.transforms());
      }
      report =
          script == null
              ? Run.once(request, output.progress())
              : ScriptRun.once(script, request, output.progress());
      report = Transforms.after(report, request, spec.transforms(), output.progress());
    } catch (LadingException e) {
      save(Report.failure(e.fault(), e.getMessage()));
      throw e;
    }
    int exitStatus = output.print(report);
    save(report);
    return exitStatus;
  }

  private LoadRequest request(Path manifest, AutoLoadSpec spec, MetadataLayers layers) {

    ProjectRequest project =
        spec.project(
            location ->
                shell.locate(
                    Locations.isUrl(location)
                        ? location
                        : manifest.resolveSibling(location).toString()),
            shell.environment(),
            metadata.stream().map(shell.directory()::resolve).map(layers::open).toList());

    return new LoadRequest(
        project,
        spec.domains(),
        spec.tables(),
        spec.clean() && !noClean,
        dryRun,
        spec.schedule() != null,
        scheduledDate,
        null);
  }

  private void save(Report report) {
    if (terminationMessage != null) {
      write(terminationMessage, RunSummary.of(report).toMessage());
    }
    if (reportFile != null) {
      write(reportFile, ReportFormat.JSON.render(report));
    }
  }

  /** In place, since a pod's termination log is a mounted file that cannot be replaced. */
  private void write(Path target, String text) {
    try {
      Files.writeString(shell.directory().resolve(target), text);
    } catch (IOException e) {
      throw LadingException.failure("Cannot write " + target, e);
    }
  }
}
