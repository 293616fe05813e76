package dev.lading.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.transform.TaskContract;
import dev.lading.warehouse.WarehouseContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class DuckDbTest extends WarehouseContract implements TaskContract {
  public static Map<String, Object> in(Path folder) {
    return Map.of(
        "type", "jdbc", "options", Map.of("url", "jdbc:duckdb:" + folder.resolve("test.db")));
  }

  @Override
  protected Map<String, Object> connection() {
    return in(folder);
  }

  @Override
  protected String json(String column) {
    return "to_json(" + column + ")";
  }

  @Test
  void fileThatWasCutShortAsItWasMadeIsMadeAgainButNoOtherFile() throws IOException {
    rig.rows("SELECT 1");
    Path file;
    try (Stream<Path> all = Files.walk(folder)) {
      file = all.filter(path -> path.toString().endsWith(".db")).findFirst().orElseThrow();
    }
    byte[] cut = Arrays.copyOf(Files.readAllBytes(file), 4817);
    Files.writeString(file, "The notes of someone else");
    assertThat(rig.land("t_1.csv", "id", "1").attempt().exitStatus()).isEqualTo(1);

    Files.write(file, cut);

    assertThat(rig.load().rowsLoaded()).isEqualTo(1);
  }
}
