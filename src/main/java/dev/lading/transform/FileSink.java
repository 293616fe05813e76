package dev.lading.transform;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import dev.lading.load.Premises;
import dev.lading.project.Project;
import dev.lading.project.Sink;
import dev.lading.project.Task;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.Locations;
import dev.lading.warehouse.Warehouse;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Writes a task's rows as CSV, JSON Lines or Parquet, on local disk or in a bucket. */
final class FileSink {
  private final Premises premises;
  private final Compiled task;
  private final Sink sink;
  private final boolean single;
  private final Destination to;

  FileSink(Premises premises, Compiled task, Consumer<String> warn) {
    this.premises = premises;
    this.task = task;
    this.sink = task.declared().sink();
    WriteStrategy.Type strategy = task.declared().strategy().type();
    FileFormat format = FileFormat.of(sink, warn);
    this.single =
        Boolean.TRUE.equals(sink.coalesce())
            && strategy != WriteStrategy.Type.OVERWRITE_BY_PARTITION;
    Task keys = task.declared().task();
    require(
        !strategy.needs().contains("writeStrategy.key"),
        "Files cannot take " + strategy + ". Use APPEND, OVERWRITE or OVERWRITE_BY_PARTITION.");
    require(
        keys.acl().isEmpty() && keys.rls().isEmpty(),
        "Files cannot apply acl or rls. Take them out of the YAML, or write a table.");
    require(
        Stream.of(task.table().schema(), task.table().table(), format.extension().substring(1))
            .noneMatch(name -> name.startsWith(".") || name.contains("/")),
        "Its domain, table and extension name files, so they cannot have a slash or a leading dot.");
    String location = locate(premises.project(), format.extension());
    this.to = new Destination(premises.storage(), location, format, strategy);
  }

  /** The file, or the folder of files. */
  String location() {
    return to.location();
  }

  private String locate(Project project, String extension) {
    String path = sink.path();
    if (path == null) {
      path = Locations.join(project.datasets(), task.table().schema(), task.table().table());
    } else if (!path.startsWith("/") && !Locations.isUrl(path)) {
      path = Locations.join(project.root(), path);
    }
    if (single && path.endsWith("/")) {
      path += task.table().table();
    }
    return single && !path.endsWith(extension) ? path + extension : path;
  }

  /**
   * Writes the rows, and returns their count.
   *
   * @param run the name of this run, so that a repeat of a killed one adds no rows
   */
  long write(Warehouse source, String run) {
    try (Scratch scratch = premises.scratch().part()) {
      ToLongFunction<String> writer =
          single
              ? new SingleFile(to, source.session(), scratch, run)::write
              : new PartFiles(to, source.session(), scratch, run, sink.partition())::write;
      String query = requireNonNull(task.query());
      return source.workbench().read(task.table(), query, scratch, "write " + location(), writer);
    }
  }

  /** Comes once the run is in the ledger, and so will not be repeated. */
  void finish() {
    if (single && to.strategy() == WriteStrategy.Type.APPEND) {
      new AppendNote(to.storage(), location()).delete();
    }
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw LadingException.configuration(problem);
    }
  }
}
