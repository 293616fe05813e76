package dev.lading.warehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationsTest {
  private Rig rig;

  @BeforeEach
  void createProject(@TempDir Path root) {
    rig = new Rig(root, "sales", DuckDbTest.in(root)).table("t", "", "{name: id, type: long}");
  }

  @Test
  void newerLayoutIsRefusedAndNothingIsWritten() {
    rig.land("t_1.csv", "id", "1").load();
    execute("CREATE TABLE @audit.lading_layout_2 (unused BOOLEAN)");

    Report report = rig.land("t_2.csv", "id", "2").attempt();

    assertThat(report.exitStatus()).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains("sales_audit", "layout 2", "Upgrade");
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void tablesOfStarlakeGainColumnsAndKeepTheirRows() {
    execute("CREATE SCHEMA sales_audit");
    execute(
        "CREATE TABLE @audit.rejected AS SELECT 'old' AS jobid, now()::TIMESTAMP AS timestamp, 'a.csv' AS path");

    rig.land("t_1.csv", "id", "1", "x").load();

    assertThat(rig.rows("SELECT path, line FROM @audit.rejected ORDER BY path"))
        .containsExactly("a.csv,null", "t_1.csv,3");
    assertThat(rig.rows("SELECT COUNT(*) FROM @audit.lading_layout_1")).containsExactly("0");
  }

  private void execute(String sql) {
    rig.inWarehouse(
        warehouse -> {
          warehouse.workbench().execute(rig.named(warehouse, sql), "prepare the test");
          return null;
        });
  }
}
