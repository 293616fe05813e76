package dev.lading.transform;

import dev.lading.error.LadingException;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.Content;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a task's files go, and how.
 *
 * @param location the file, or the folder of files
 */
record Destination(
    Storage storage, String location, FileFormat format, WriteStrategy.Type strategy) {
  void put(String path, Path file, @Nullable StoredFile replacing) {
    if (!storage.put(path, Content.of(file), replacing)) {
      throw LadingException.failure(path + " changed while it was written. Run again.");
    }
  }

  LadingException failure(Exception cause) {
    return LadingException.failure("Cannot write " + location, cause);
  }
}
