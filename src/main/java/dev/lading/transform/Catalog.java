package dev.lading.transform;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lading.error.LadingException;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.Table;
import dev.lading.project.Tasks;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a project's loads and tasks write. The YAML is read only if it is asked for. */
final class Catalog {
  private final Project project;
  private @Nullable Map<TableName, List<String>> writers;
  private @Nullable List<TableName> loadTables;

  Catalog(Project project) {
    this.project = project;
  }

  static boolean same(TableName one, TableName other) {
    return AuditRows.key(one).equals(AuditRows.key(other));
  }

  /** The ids of all tasks. A folder whose own file is broken fails it. */
  List<String> taskIds() {
    Tasks tasks = project.tasks();
    return tasks.folderNames().stream().flatMap(folder -> tasks.ids(folder).stream()).toList();
  }

  /** The ids of the tasks that write a table. */
  List<String> writersOf(TableName table) {
    return writers().getOrDefault(table, List.of());
  }

  /** The schemas that have a table of this name. */
  List<String> schemasOf(String table) {
    return Stream.concat(loadTables().stream(), writers().keySet().stream())
        .filter(name -> name.table().equalsIgnoreCase(table))
        .map(TableName::schema)
        .distinct()
        .toList();
  }

  List<TableName> loadTables() {
    if (loadTables == null) {
      loadTables = new ArrayList<>();
      for (String name : project.domainNames()) {
        try {
          Domain domain = project.domain(name);
          for (Table table : project.tables(domain)) {
            loadTables.add(
                new TableName(
                    requireNonNullElse(domain.rename(), domain.name()),
                    requireNonNullElse(table.rename(), table.name())));
          }
        } catch (LadingException broken) {
          // Its load reports it, and it must not stop tasks that do not read it.
        }
      }
    }
    return loadTables;
  }

  private Map<TableName, List<String>> writers() {
    if (writers == null) {
      writers =
          taskIds().stream()
              .collect(
                  groupingBy(
                      this::tableOf, () -> new TreeMap<>(comparing(AuditRows::key)), toList()));
    }
    return writers;
  }

  private TableName tableOf(String id) {
    try {
      DeclaredTask task = project.tasks().read(id);
      return new TableName(task.schema(), task.table());
    } catch (LadingException broken) {
      // It fails when its own turn comes.
      String[] parts = id.split("\\.", 2);
      return new TableName(parts[0], parts[1]);
    }
  }
}
