package dev.lading.transform;

import dev.lading.load.Rig;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a project on DuckDB. */
abstract class TaskTest {
  static final String OVERWRITE = "writeStrategy: {type: OVERWRITE}";

  @TempDir Path root;
  Rig rig;

  @BeforeEach
  void createRig() {
    Map<String, String> options = Map.of("url", "jdbc:duckdb:" + root.resolve("duck.db"));
    rig = new Rig(root, "d", Map.of("type", "jdbc", "options", options));
  }
}
