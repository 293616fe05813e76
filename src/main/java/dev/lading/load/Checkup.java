package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.Table;
import dev.lading.project.Validation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Finds what would stop a project's loads, without loading anything. */
public final class Checkup {
  private Checkup() {}

  /** The YAML first, then what the engine makes of it, then the connections. */
  public static Validation of(LoadRequest request) {
    Project project = Project.open(request.storage(), request.projectAt(Instant.now()));
    Validation yaml = project.validate();
    List<String> errors = yaml.errors().isEmpty() ? ofTables(project) : yaml.errors();
    return new Validation(
        yaml.domains(),
        yaml.tables(),
        errors.isEmpty() ? Connectivity.faults(project, request.accessToken()) : errors,
        yaml.warnings());
  }

  private static List<String> ofTables(Project project) {
    List<String> errors = new ArrayList<>();
    for (String name : project.domainNames()) {
      Domain domain = project.domain(name);
      for (Table table : project.tables(domain)) {
        try {
          Definition definition = new Definition(project, domain, table.name(), table, false);
          definition.verify();
          if (!definition.strategy().types().isEmpty()) {
            Adaptive.verify(definition.strategy());
          }
        } catch (LadingException e) {
          errors.add(domain.name() + "." + table.name() + ": " + e.getMessage());
        }
      }
    }
    return errors;
  }
}
