package dev.lading.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.load.Rig;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetriesTest {
  /** A new session would not know that the first attempt lacked memory. */
  @Test
  void attemptsShareASessionThoughAHookHasChangedItsSettings(@TempDir Path folder) {
    Rig rig = new Rig(folder.resolve("project"), "d", DuckDbTest.in(folder));
    rig.table("t", "", "{name: id}", "presql: [SET threads = 1]").land("t_1.csv", "id", "1");
    UnaryOperator<Warehouse> failingOnce = Meddling.losingAnAnswer(false);
    AtomicInteger opened = new AtomicInteger();

    rig.attempt(
        warehouse -> {
          opened.incrementAndGet();
          return failingOnce.apply(warehouse);
        });

    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(opened).hasValue(1);
  }
}
