package dev.lading.cli;

import dev.lading.load.InferRequest;
import dev.lading.load.SchemaInference;
import dev.lading.project.Format;
import dev.lading.project.ProjectRequest.Overrides;
import dev.lading.project.WriteStrategy;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "infer-schema",
    description = "Writes a table's YAML from a file or a folder, and loads nothing.")
final class InferSchemaCommand implements Callable<Integer> {
  private final Shell shell;

  @Option(
      names = "--input",
      required = true,
      paramLabel = "PATH",
      description = "The file or folder to read. Required.")
  private String input = "";

  @Option(names = "--domain", paramLabel = "NAME", description = "Default: the folder's name.")
  private @Nullable String domain;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Default: the file's name, without its stamp and extensions.")
  private @Nullable String table;

  @Option(
      names = "--outputDir",
      paramLabel = "DIR",
      description = "Where to write <domain>/<table>.sl.yml. Default: metadata/load.")
  private @Nullable String outputDir;

  @Option(
      names = "--write",
      paramLabel = "STRATEGY",
      description = "The table's write strategy, such as OVERWRITE. Default: APPEND.")
  private WriteStrategy.@Nullable Type write;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "The files' format, such as DSV, JSON or PARQUET. Default: detected.")
  private @Nullable Format format;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "The files' encoding. Default: UTF-8.")
  private @Nullable String encoding;

  @Option(
      names = "--rowTag",
      paramLabel = "NAME",
      description = "The element of an XML record. Default: detected.")
  private @Nullable String rowTag;

  @Option(names = "--clean", description = "Infer again a table that already has YAML.")
  private boolean clean;

  @Mixin private ProjectOptions project;
  @Mixin private ReportOptions report;

  InferSchemaCommand(Shell shell) {
    this.shell = shell;
    this.project = new ProjectOptions(shell);
    this.report = new ReportOptions(shell);
  }

  @Override
  public Integer call() {
    InferRequest request =
        new InferRequest(
            project.request(new Overrides(null, encoding, null, null, null, null)),
            shell.locate(input),
            domain,
            table,
            outputDir == null ? null : shell.locate(outputDir),
            write,
            format,
            rowTag,
            clean);
    return report.printInference(SchemaInference.run(request));
  }
}
