package dev.lading.transform;

import dev.lading.error.LadingException;
import dev.lading.project.Connection;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Project;
import dev.lading.project.Sink;
import java.util.Locale;
import java.util.Set;

/** Tells what kind of place a task writes to. */
final class Sinks {
  private static final Set<String> UNSUPPORTED = Set.of("es", "elasticsearch", "kafka", "gcplog");

  private Sinks() {}

  /** Whether it is files, and not a table. It refuses the sinks that Lading does not write. */
  static boolean writesFiles(Project project, DeclaredTask task) {
    Sink sink = task.sink();
    refuseIfUnsupported(String.valueOf(sink.type()));
    if (sink.type() == Sink.Type.FS) {
      return true;
    }
    Connection connection = project.sinkConnection(task);
    refuseIfUnsupported(connection.engine());
    // Without a word on files, a connection to a folder has tables, as it does for a load.
    boolean describesFiles =
        sink.extension() != null
            || sink.path() != null
            || String.valueOf(sink.format()).matches("(?i)csv|json|parquet");
    return describesFiles
        && (sink.connectionRef() == null ? sink.type() == null : connection.isFolder());
  }

  private static void refuseIfUnsupported(String kind) {
    if (UNSUPPORTED.contains(kind.toLowerCase(Locale.ROOT))) {
      throw LadingException.configuration(
          "Its sink is %s, which Lading does not write. Use a warehouse (BQ, JDBC) or files (FS)."
              .formatted(SqlText.upper(kind)));
    }
  }
}
