package dev.lading.cli;

import dev.lading.load.LoadRequest;
import dev.lading.project.ProjectRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that a scheduler gives to each run that reaches a warehouse. */
final class RunOptions {
  @Option(
      names = "--scheduledDate",
      paramLabel = "TIME",
      converter = ScheduledDate.class,
      description = "The time that this run stands for, such as 2024-03-01T06:00:00.000Z.")
  @Nullable String scheduledDate;

  @Option(
      names = "--accessToken",
      paramLabel = "TOKEN",
      converter = AccessToken.class,
      description = "An access token for the warehouse.")
  @Nullable String accessToken;

  /** For all domains and tables. */
  LoadRequest request(ProjectRequest project, boolean dryRun) {
    return new LoadRequest(
        project, List.of(), List.of(), false, dryRun, false, scheduledDate, accessToken);
  }
}
