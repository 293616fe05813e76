package dev.lading.resource;

import dev.lading.error.LadingException;
import dev.lading.project.Connection;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.ProjectRequest;
import dev.lading.storage.Locations;
import dev.lading.storage.routing.Stores;
import dev.lading.transform.Outlets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps a pod from putting on its own disk what must outlive it. */
public final class Durability {

  private Durability() {}

  public static boolean isBucket(String location) {
    return Locations.isUrl(location) && !location.startsWith("file:");
  }

  /** Whether a location is in a bucket or on the volume at the root. Others are relative to it. */
  public static boolean outlivesPod(String root, String location) {
    if (isBucket(location)) {
      return true;
    }
    if (isBucket(root)) {
      return !location.startsWith("/");
    }
    Path volume = Path.of(root).normalize();
    return volume.resolve(location).normalize().startsWith(volume);
  }

  /**
   * Refuses a project whose YAML or environment moves something off the root's volume.
   *
   * @param catalogs the names of the connections that SQL jobs may write to
   * @param tasks those that run after the load
   */
  public static void check(ProjectRequest request, List<String> catalogs, List<String> tasks) {
    Project project = Project.open(new Stores(request.environment()), request);
    String root = project.root();
    require(root, "The inferred YAML", project.metadataFolder());
    for (String area : List.of("archive", "replay", "overlay")) {
      require(root, "The " + area + " area", project.area(area));
    }
    List<Supplier<List<Connection>>> uses = new ArrayList<>();
    uses.add(() -> List.of(project.defaultConnection()));
    uses.add(() -> project.auditConnection().stream().toList());
    project.domainNames().forEach(name -> uses.add(() -> connections(project, name)));
    catalogs.forEach(name -> uses.add(() -> project.connection(name).stream().toList()));
    uses.stream().flatMap(Durability::unlessBroken).forEach(each -> check(project, each));
    if (!tasks.isEmpty()) {
      unlessBroken(() -> List.of(Outlets.of(project, tasks))).forEach(each -> check(project, each));
    }
  }

  private static void check(Project project, Outlets outlets) {
    outlets.connections().forEach(connection -> check(project, connection));
    outlets.paths().forEach(path -> require(project.root(), "A task's result", path));
  }

  private static void check(Project project, Connection connection) {
    connection.duckDbFile().ifPresent(file -> require(project.root(), "The DuckDB file", file));
    // To a REST catalog the warehouse is a name, and Glue has its own locations.
    String catalog = connection.options().getOrDefault("catalog", "");
    if (connection.engine().equals("iceberg") && catalog.matches("(?i)(jdbc)?")) {
      String folder = connection.options().getOrDefault("warehouse", project.datasets());
      require(project.root(), "The Iceberg warehouse", folder.replaceFirst("^file:(//)?", ""));
    }
  }

  private static List<Connection> connections(Project project, String name) {
    Domain domain = project.domain(name);
    return Stream.concat(
            Stream.of(project.connection(domain, null)),
            project.tables(domain).stream().map(table -> project.connection(domain, table)))
        .toList();
  }

  /** The run reports broken YAML, and goes on with the other domains. */
  private static <T> Stream<T> unlessBroken(Supplier<List<T>> declared) {
    try {
      return declared.get().stream();
    } catch (LadingException broken) {
      return Stream.empty();
    }
  }

  private static void require(String root, String what, String location) {
    if (!outlivesPod(root, location)) {
      throw LadingException.configuration(
          "%s at %s would be lost with the pod. Put it on a volume that is mounted at the root."
              .formatted(what, location));
    }
  }
}
