package dev.lading.transform;

import dev.lading.project.Connection;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Project;
import java.util.ArrayList;
import java.util.List;

/**
 * Where some tasks write, with those that they read from.
 *
 * @param paths those that their file sinks name, which may be relative to the root
 */
public record Outlets(List<Connection> connections, List<String> paths) {
  /** A task that does not compile writes nothing, and its run says why. */
  public static Outlets of(Project project, List<String> names) {
    Outlets outlets = new Outlets(new ArrayList<>(), new ArrayList<>());
    Choice choice = new Choice(names, List.of(), true);
    for (Lineup.Place place : Lineup.of(project, new Catalog(project), choice)) {
      if (place.compiled() == null) {
        continue;
      }
      DeclaredTask task = place.task().declared();
      String path = task.sink().path();
      outlets.connections.add(project.connection(task));
      if (Sinks.writesFiles(project, task)) {
        outlets.paths.add(path == null ? project.datasets() : path);
      } else {
        outlets.connections.add(project.sinkConnection(task));
      }
    }
    return outlets;
  }
}
