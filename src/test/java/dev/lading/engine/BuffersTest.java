package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuffersTest {
  @Test
  void areSizedByLinesOnlyIfThoseAreRows(@TempDir Path folder) throws IOException {
    String line = "x".repeat(63);
    List<Path> files =
        List.of(Files.writeString(folder.resolve("t.csv"), (line + "\n").repeat(150_000)));

    assertThat(Buffers.forCsv(files, List.of(List.of(line))))
        .isEqualTo(", buffer_size = " + 64 * Buffers.ROWS);
    assertThat(Buffers.forCsv(files, List.of(List.of(line + "\n" + line)))).isEmpty();
  }
}
