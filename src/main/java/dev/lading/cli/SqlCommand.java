package dev.lading.cli;

import dev.lading.error.LadingException;
import dev.lading.jobsql.Script;
import dev.lading.jobsql.ScriptRun;
import dev.lading.load.LoadRequest;
import dev.lading.project.OnChange;
import dev.lading.project.ProjectRequest.Overrides;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lading sql}. */
@Command(name = "sql", description = "Runs CREATE TABLE and CREATE JOB ... COPY FROM S3, once.")
final class SqlCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(paramLabel = "FILE", description = "The script. Each run loads only what is new.")
  private Path file = Path.of("");

  @Mixin private final ProjectOptions project;

  @Option(names = "--dry-run", description = "Show what would be loaded, and write nothing.")
  private boolean dryRun;

  @Option(
      names = "--onChange",
      paramLabel = "append|replace|refuse",
      description = "What to do with a loaded object that now has other bytes. Default: refuse.")
  private @Nullable OnChange onChange;

  @Mixin private final RunOptions run = new RunOptions();

  @Mixin private final ReportOptions output;

  SqlCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
    this.output = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    Script script = Script.parse(file.toString(), read());
    LoadRequest request =
        run.request(project.request(new Overrides(null, null, onChange, null, null, null)), dryRun);
    return CleanStop.around(() -> output.print(ScriptRun.once(script, request, output.progress())));
  }

  private String read() {
    try {
      return Files.readString(shell.directory().resolve(file));
    } catch (IOException e) {
      throw LadingException.configuration(
          LadingException.failure("Cannot read " + file + " as UTF-8 text", e).getMessage());
    }
  }
}
