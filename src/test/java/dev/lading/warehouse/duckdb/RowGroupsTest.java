package dev.lading.warehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.lading.engine.LongRows;
import dev.lading.engine.Rejects;
import dev.lading.engine.Rows;
import dev.lading.load.Rig;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Collected;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file in which one table has the small row groups of long rows. */
class RowGroupsTest {
  private static final int SMALL = 4096;

  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void createRig() {
    String preActions = "CREATE SCHEMA IF NOT EXISTS d; SET search_path = 'd'";
    rig =
        new Rig(
            folder.resolve("project"),
            "d",
            DuckDbTest.withPreActions(folder.resolve("it's a.db"), preActions));
  }

  @Test
  void eachLoadGetsItsOwnSizeAndTheSessionItsSettings() {
    Collected counted = new Collected();
    rig.inWarehouse(
        warehouse -> {
          append(warehouse, "small", SMALL);
          append(warehouse, "usual", LongRows.GROUP_ROWS);
          warehouse.query("SELECT count(*) FROM small JOIN usual USING (id)", counted);
          return counted;
        });

    assertThat(counted.rows()).containsExactly(List.of("40960"));
    assertThat(groups("small")).containsExactly("10");
    assertThat(groups("usual")).containsExactly("1");
  }

  @Test
  void taskWithManyLongRowsWritesSmallGroups() {
    assumeThat(Runtime.getRuntime().availableProcessors()).isLessThanOrEqualTo(4);
    rig.write(
        "metadata/transform/d/long.sql",
        "SELECT range AS id, repeat('x', 4000) AS body FROM range(280000)");

    assertThat(rig.cli("transform", "--name", "d.long").exitStatus()).isZero();

    assertThat(rig.rows("SELECT count(DISTINCT id) FROM @long")).containsExactly("280000");
    assertThat(Integer.parseInt(groups("long").get(0))).isGreaterThan(3);
  }

  @Test
  void laterRunsThatDeleteLeaveThemSmall() {
    rig.inWarehouse(warehouse -> append(warehouse, "small", SMALL));
    rig.table("o", "writeStrategy: {type: OVERWRITE}", "{name: id}");
    rig.table("u", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", "{name: id}, {name: name}");

    for (int turn = 1; turn <= 2; turn++) {
      rig.land("o_" + turn + ".csv", "id", "1").load();
      rig.land("u_" + turn + ".csv", "id,name", "1,a").load();
    }

    assertThat(groups("small")).containsExactly("10");
  }

  @Test
  void rowsThatWereReplacedAreStillCompactedAway() {
    rig.inWarehouse(warehouse -> append(warehouse, "small", SMALL));
    rig.table("t", "writeStrategy: {type: DELETE_THEN_INSERT, key: [id]}", "{name: id}");
    rig.land("t_1.csv", "id", "0\n1\n".repeat(20_000)).load();

    rig.land("t_2.csv", "id", "0").load();

    assertThat(
            rig.rows("SELECT estimated_size < 30000 FROM duckdb_tables() WHERE table_name = 't'"))
        .containsExactly("true");
  }

  @Test
  void anOverwriteFreesItsOldRowsAndRewritesNoOthers() {
    rig.table("t", "writeStrategy: {type: OVERWRITE}", "{name: id}");
    rig.land("t_1.csv", "id", "0\n1\n".repeat(20_000)).load();
    rig.inWarehouse(warehouse -> append(warehouse, "halves", LongRows.GROUP_ROWS));
    rig.inWarehouse(warehouse -> append(warehouse, "halves", LongRows.GROUP_ROWS));

    rig.land("t_2.csv", "id", "0").load();

    assertThat(rig.rows("SELECT estimated_size FROM duckdb_tables() WHERE table_name = 't'"))
        .containsExactly("1");
    assertThat(groups("halves")).containsExactly("2");
  }

  private static long append(Warehouse warehouse, String table, int groupRows) {
    Target target =
        Target.appending(new TableName("d", table), List.of(new Column("id", Scalar.LONG)), 0)
            .withGroupRows(groupRows);
    try (TableLoad load = warehouse.begin(target)) {
      load.add(Rows.of("FROM range(%s)".formatted(10 * SMALL)), share -> {});
      return load.commit(
          new Receipt(
              "run",
              table,
              "d",
              Instant.now(),
              null,
              List.of(),
              Rejects.NONE,
              List.of(),
              List.of()));
    } catch (Rows.UnprovedException e) {
      throw new AssertionError(e);
    }
  }

  private List<String> groups(String table) {
    return rig.rows(
        "SELECT count(DISTINCT row_group_id) FROM pragma_storage_info('d." + table + "')");
  }
}
