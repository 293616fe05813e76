package dev.lading.resource;

import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Read-only folders of YAML, made fit for a run. The files of a mounted ConfigMap are links, which
 * Kubernetes swaps at any time. So such a folder is copied.
 */
public final class MetadataLayers implements AutoCloseable {
  private final List<Scratch> copies = new ArrayList<>();

  /** A folder with that one's files, none of them a link. */
  public String open(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw LadingException.configuration("--metadata " + folder + " is not a folder.");
    }
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> entries = tree.filter(entry -> !isHidden(folder.relativize(entry))).toList();
      if (entries.stream().noneMatch(Files::isSymbolicLink)) {
        return folder.normalize().toString();
      }
      Scratch scratch = Scratch.create();
      copies.add(scratch);
      Path copy = scratch.newFile();
      for (Path entry : entries) {
        if (Files.isRegularFile(entry)) {
          Path target = copy.resolve(folder.relativize(entry));
          Files.createDirectories(target.getParent());
          Files.copy(entry, target);
        }
      }
      return copy.toString();
    } catch (IOException | UncheckedIOException e) {
      throw LadingException.failure("Cannot read " + folder, e);
    }
  }

  private static boolean isHidden(Path relative) {
    return ("/" + relative).contains("/.");
  }

  @Override
  public void close() {
    copies.forEach(Scratch::close);
  }
}
