package dev.lading.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lading.storage.routing.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @TempDir Path folder;

  @Override
  Storage storage() {
    return new Stores(Map.of());
  }

  @Override
  String newRoot() {
    return folder.toString();
  }

  @Test
  void fileMovedToAnotherDiskStaysPrivate() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(Files.isWritable(memory), "needs a second file system");
    Path file = Files.createTempFile(memory, "lading", ".csv");
    Path moved = folder.resolve("moved.csv");
    try {
      assertThat(storage().move(storage().find(file.toString()).orElseThrow(), moved.toString()))
          .isTrue();
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(moved)))
          .isEqualTo("rw-------");
    } finally {
      Files.deleteIfExists(file);
    }
  }

  @Test
  void fileThatIsReplacedStaysPrivate() throws IOException {
    Path file = Files.createTempFile(folder, "table", ".yml");

    storage()
        .put(file.toString(), Content.of("new"), storage().find(file.toString()).orElseThrow());

    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
