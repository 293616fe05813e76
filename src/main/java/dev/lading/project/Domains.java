package dev.lading.project;

import dev.lading.error.LadingException;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.nodes.Node;

/** Finds a project's domains, and reads each only when it is asked for. */
final class Domains {
  static final String CONFIG = "_config.sl.yml";

  private final Storage storage;
  private final MetadataFiles files;
  private final Scope scope;
  private final Areas areas;
  private final Map<String, String> folders = new HashMap<>();

  Domains(Storage storage, MetadataFiles files, Scope scope, Areas areas) {
    this.storage = storage;
    this.files = files;
    this.scope = scope;
    this.areas = areas;
  }

  List<String> names() {
    Set<String> names = files.folders("load");
    names.removeIf(Domains::isHidden);
    Set<String> undeclared = new TreeSet<>(storage.folders(areas.area("incoming")));
    undeclared.removeIf(name -> isHidden(name) || names.contains(name));
    if (!undeclared.isEmpty()) {
      // A folder that a domain of another name reads must not become a second domain.
      for (Domain domain : readable(names)) {
        String directory = areas.directory(domain);
        undeclared.removeIf(
            name ->
                name.equals(domain.name())
                    || directory.equals(Locations.join(areas.area("incoming"), name)));
      }
    }
    names.addAll(undeclared);
    return List.copyOf(names);
  }

  Domain read(String folder) {
    Optional<StoredFile> stored = files.find("load/" + fileName(folder) + "/" + CONFIG);
    if (stored.isEmpty()) {
      refuseOtherCase(folder);
      return Domain.of(folder);
    }
    YamlFile file = files.read(stored.get(), scope);
    Node body = Documents.body(file, "load");
    Migration migration = new Migration(file);
    if (Documents.isLegacy(file)) {
      migration.takeTables(body);
    }
    migration.migrate(body);
    Domain domain = Binder.bind(file, body, Domain.class);
    if (file.child(body, "name") == null) {
      domain = Records.with(domain, "name", folder);
    }
    boolean taken =
        !folders.getOrDefault(domain.name(), folder).equals(folder)
            || (!domain.name().equals(folder) && files.folders("load").contains(domain.name()));
    if (taken) {
      throw file.error(
          body, "another folder is also the domain '" + domain.name() + "'. Change this name");
    }
    folders.put(domain.name(), folder);
    return domain;
  }

  /** The domain's folder in {@code metadata/load}, which its name need not match. */
  String folder(Domain domain) {
    return fileName(folders.getOrDefault(domain.name(), domain.name()));
  }

  /** Refuses a name that would lead out of its folder. */
  static String fileName(String name) {
    if (name.isEmpty() || name.startsWith(".") || name.contains("/")) {
      throw LadingException.configuration(
          "'"
              + name
              + "' cannot name a domain or a table. Choose a name without a slash or a leading dot.");
    }
    return name;
  }

  /** Its files would go to the declared domain's tables, without that domain's rules. */
  private void refuseOtherCase(String folder) {
    Set<String> declared = files.folders("load");
    for (String name : declared) {
      if (name.equalsIgnoreCase(folder) && !declared.contains(folder)) {
        throw LadingException.configuration(
            "The folder %s and the domain %s differ only in letter case. Rename one."
                .formatted(folder, name));
      }
    }
  }

  private List<Domain> readable(Set<String> names) {
    List<Domain> domains = new ArrayList<>();
    for (String name : names) {
      try {
        domains.add(read(name));
      } catch (LadingException broken) {
        // It fails again when its own turn comes, and must not stop the others.
      }
    }
    return domains;
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }
}
