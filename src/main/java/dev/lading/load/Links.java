package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.storage.Locations;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Whoever delivers files can also plant a symbolic link, to have a run read or move what they
 * cannot. A listing leaves links out, and this sees to those on the way to its folder.
 */
final class Links {
  private Links() {}

  static void refuse(Project project, Domain domain) {
    String directory = project.directory(domain);
    if (isBehindOne(project.area("incoming"), directory)) {
      throw LadingException.configuration(
          "%s is reached through a symbolic link, and none in the incoming area is followed. Put a folder there, or name the link's target as the metadata.directory of domain %s."
              .formatted(directory, domain.name()));
    }
  }

  /** Whether a path is below a folder, and is a link or has one between it and that folder. */
  static boolean isBehindOne(String folder, String path) {
    if (Locations.isUrl(folder) || Locations.isUrl(path)) {
      return false;
    }
    Path top = Path.of(folder).normalize();
    for (Path step = Path.of(path).normalize();
        step != null && step.startsWith(top) && !step.equals(top);
        step = step.getParent()) {
      if (Files.isSymbolicLink(step)) {
        return true;
      }
    }
    return false;
  }
}
