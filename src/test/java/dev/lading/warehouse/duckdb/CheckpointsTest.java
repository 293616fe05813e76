package dev.lading.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.engine.Session;
import dev.lading.load.Rig;
import java.nio.file.Path;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
  /** The second file's keys fit in memory once, but not twice as their commit needs. */
  private static final String KEYS =
      "INSERT INTO d.keys SELECT md5(n || range::TEXT) FROM range(800000), d.t WHERE range < n AND n = (SELECT max(n) FROM d.t)";

  @TempDir Path folder;

  @Test
  void commitThatRunsOutOfMemoryLeavesNoKeysInAnIndex() {
    try (Session session = Session.open(folder + "/t.db", false, folder, ZoneOffset.UTC)) {
      session.execute("CREATE SCHEMA d; CREATE TABLE d.keys (key TEXT PRIMARY KEY)");
    }
    Rig small = rig("SET threads = 1; SET memory_limit = '110MB'");
    small.table("t", "", "{name: n, type: long}", "postsql: ['" + KEYS + "']");
    small.land("t_1.csv", "n", "1").land("t_2.csv", "n", "800000");

    Cli.Result failed = small.cli("autoload");

    assertThat(failed.out() + failed.err())
        .contains("Failed to commit", "Give the run more memory");
    assertThat(folder.resolve("t.db.wal")).doesNotExist();
    Rig ample = rig("");
    ample.load();
    assertThat(ample.rows("SELECT count(*) FROM @keys")).containsExactly("800001");
  }

  private Rig rig(String preActions) {
    return new Rig(
        folder.resolve("project"),
        "d",
        DuckDbTest.withPreActions(folder.resolve("t.db"), preActions));
  }
}
