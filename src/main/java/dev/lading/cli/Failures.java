package dev.lading.cli;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.report.Text;
import java.nio.file.InvalidPathException;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a sentence on standard error and an exit status. */
record Failures(Shell shell) implements IParameterExceptionHandler, IExecutionExceptionHandler {
  private static final String DEBUG = "LADING_DEBUG";

  @Override
  public int handleParseException(ParameterException failure, String[] arguments) {
    if (failure instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      // What follows a misspelt option is its value, which may be a secret.
      String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
      say("Unknown " + (unmatched.isUnknownOption() ? "option" : "argument") + " '" + word + "'.");
      unmatched.printSuggestions(shell.err());
    } else {
      say(String.valueOf(failure.getMessage()));
    }
    String command = failure.getCommandLine().getCommandSpec().qualifiedName();
    shell.err().println("See '" + command + " --help'.");
    return Fault.CONFIGURATION.exitStatus();
  }

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    return explain(failure);
  }

  int explain(Throwable failure) {
    if (shell.environment().containsKey(DEBUG)) {
      failure.printStackTrace(shell.err());
    }
    if (failure instanceof LadingException expected) {
      say(expected.getMessage());
      return expected.fault().exitStatus();
    }
    if (failure instanceof InvalidPathException path) {
      say("No file can have the path " + path.getInput() + ": " + path.getReason() + ".");
      return Fault.CONFIGURATION.exitStatus();
    }
    say(
        failure instanceof OutOfMemoryError
            ? "Java ran out of memory. Give the process more, or set JAVA_OPTS=-Xmx<size>."
            : "Unexpected failure: " + failure + ". Set " + DEBUG + "=1 to see where.");
    return Fault.TRANSIENT.exitStatus();
  }

  /** A result cut short by a full disk must not pass for a whole one. */
  int checkOutput(int exitStatus) {
    if (shell.out().checkError() && exitStatus == 0) {
      say("Standard output was closed or full, so the output is incomplete.");
      return Fault.TRANSIENT.exitStatus();
    }
    return exitStatus;
  }

  private void say(String message) {
    shell.err().println("lading: " + Text.paragraph(message, "  "));
  }
}
