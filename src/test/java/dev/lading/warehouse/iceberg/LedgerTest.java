package dev.lading.warehouse.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.warehouse.LedgerEntry;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shop.t", "shop_audit.files"})
  void recordsOfANewerLadingStopTheLoad(String name) {
    Rig rig = Lakes.rig(folder);
    rig.land("t_1.csv", "id", "1").load();
    Table table = Lakes.table(folder, name);
    assertThat(table.properties()).containsEntry("lading.layout", "1");
    table.updateProperties().set("lading.layout", "2").commit();

    Report report = rig.land("t_2.csv", "id", "2").attempt();

    assertThat(report.exitStatus()).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains(name, "Upgrade Lading");
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  /** Files of the ledger are passed over by their bounds, and UTF-16 sorts the last two wrongly. */
  @Test
  void everyPathIsFoundWhereverItSorts() {
    assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "file names are Unicode");
    String[] names = {
      "t_a.csv", "t_" + "z".repeat(150) + ".csv", "t_\ufb01.csv", "t_\ud83d\ude00.csv"
    };
    Rig rig = Lakes.rig(folder).table("t", "", "{name: id, type: long}");
    for (String name : names) {
      rig.land(name, "id", "1").load();
    }

    for (String name : names) {
      rig.land(name, "id", "1");
    }

    assertThat(rig.load().rowsLoaded()).isZero();
  }

  @Test
  void knowsWhatEachDomainArchivedLately() {
    Rig rig = Lakes.rig(folder);
    rig.land("t_1.csv", "id", "1").load();
    rig.land("t_2.csv", "id", "2").load();

    List<LedgerEntry> own = rig.inWarehouse(lake -> lake.latelyArchived("shop"));
    List<LedgerEntry> others = rig.inWarehouse(lake -> lake.latelyArchived("other"));

    assertThat(own).extracting(LedgerEntry::archivePath).containsExactly("t_2.csv", "t_1.csv");
    assertThat(others).isEmpty();
  }

  @Test
  void reloadGivesTheTableItsNewTypesAndKeepsItsLedger() {
    Rig rig = Lakes.rig(folder);
    rig.table("t", "evolution: widen", "{name: id, type: long}, {name: day}, {name: note}");
    rig.land("t_1.csv", "id,day,note", "1,2024-03-01,a").load();
    rig.land("t_2.csv", "id,day,note", "007,2024-03-02,b").load();
    rig.table("t", "", "{name: id}, {name: day, type: date}, {name: note}");

    Cli.Result result = rig.cli("reload", "shop.t");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(Lakes.table(folder, "shop.t").schema().columns())
        .map((NestedField column) -> column.name() + " " + column.type())
        .containsExactly("id string", "day date", "note string");
    assertThat(rig.rows("FROM @t ORDER BY day"))
        .containsExactly("1,2024-03-01,a", "007,2024-03-02,b");
    assertThat(rig.land("t_1.csv", "id,day,note", "1,2024-03-01,a").load().rowsLoaded()).isZero();
  }
}
