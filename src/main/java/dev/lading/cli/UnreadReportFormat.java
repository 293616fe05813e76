package dev.lading.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Starlake accepts this flag for each command, and so do those that have no report. */
final class UnreadReportFormat {
  @SuppressWarnings("unused")
  @Option(names = "--reportFormat", hidden = true)
  private @Nullable String format;
}
