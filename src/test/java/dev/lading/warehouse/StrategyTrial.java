package dev.lading.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.load.Rig;
import dev.lading.project.WriteStrategy;
import dev.lading.report.TableReport;
import dev.lading.warehouse.StrategyModel.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Loads random files, several to a run, and holds the table to a model that takes one at a time.
 * Keys repeat, any value may be NULL, and headers and bad rows send files down different paths.
 */
final class StrategyTrial {
  private final Rig rig;
  private final WriteStrategy.Type type;
  private final Random random;
  private final boolean grouped;
  private final StrategyModel model;
  private final String padding;
  private final int paddedRows;
  private int files;
  private int ids;

  StrategyTrial(Rig rig, WriteStrategy.Type type, int seed) {
    this(rig, type, seed, "padding", 0);
  }

  /** Each run also brings so many rows that have half a megabyte in a column of this name. */
  StrategyTrial(Rig rig, WriteStrategy.Type type, int seed, String padding, int paddedRows) {
    this.padding = padding;
    this.paddedRows = paddedRows;
    this.rig = rig;
    this.type = type;
    this.random = new Random(seed * 31L + type.name().hashCode());
    this.grouped = seed % 3 == 2;
    boolean reducesSource = seed % 2 == 1;
    this.model = new StrategyModel(type, reducesSource);
    boolean timed =
        type == WriteStrategy.Type.SCD2 || type == WriteStrategy.Type.UPSERT_BY_KEY_AND_TIMESTAMP;
    rig.settings("grouped: " + grouped)
        .table(
            "t",
            "writeStrategy: {type: %s, key: [a, b], on: %s%s}, sink: {partition: [day, b]}"
                .formatted(
                    type,
                    reducesSource ? "SOURCE_AND_TARGET" : "TARGET",
                    timed ? ", timestamp: day" : ""),
            "{name: a, type: long}, {name: b}, {name: day, type: date}, {name: id, type: long}, {name: "
                + padding
                + "}");
  }

  void run(int runs) {
    for (int run = 0; run < runs; run++) {
      int before = model.open().size() + model.closed().size();
      List<Row> all = new ArrayList<>();
      for (int file = 0, count = 1 + random.nextInt(5); file < count; file++) {
        List<Row> rows = file == 0 ? land(1 + paddedRows, paddedRows) : land(0, 0);
        all.addAll(rows);
        if (!grouped) {
          model.load(rows);
        }
      }
      if (grouped) {
        model.load(all);
      }
      TableReport report = rig.load();
      List<String> expected = new ArrayList<>();
      model.open().forEach(row -> expected.add(shown(row) + ",0"));
      model.closed().forEach(row -> expected.add(shown(row) + ",1"));
      String isClosed =
          type == WriteStrategy.Type.SCD2
              ? "CASE WHEN sl_end_ts IS NULL THEN 0 WHEN sl_end_ts >= sl_start_ts THEN 1 END"
              : "0";
      assertThat(rig.rows("SELECT a, b, day, id, " + isClosed + " AS closed FROM @t"))
          .as("after run %s", run)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(report.rowsLoaded()).isEqualTo(all.size());
      assertThat(before + report.rowsLoaded() - report.rowsRemoved()).isEqualTo(expected.size());
    }
  }

  private List<Row> land(int fewest, int padded) {
    boolean reversed = random.nextBoolean();
    List<String> lines =
        new ArrayList<>(List.of((reversed ? "id,day,b,a," : "a,b,day,id,") + padding));
    List<Row> rows = new ArrayList<>();
    for (int left = fewest + random.nextInt(9); left > 0; left--) {
      Row row =
          new Row(
              sometimes(random.nextInt(3)),
              sometimes(random.nextBoolean() ? "x" : "y"),
              sometimes(1 + random.nextInt(5)),
              ids++);
      List<String> cells = new ArrayList<>(List.of(shown(row).replace("null", "").split(",", -1)));
      lines.add(
          String.join(
                  ",",
                  reversed
                      ? List.of(cells.get(3), cells.get(2), cells.get(1), cells.get(0))
                      : cells)
              + ","
              + "p".repeat(rows.size() < padded ? 1 << 19 : 1));
      rows.add(row);
    }
    if (!rows.isEmpty() && random.nextInt(4) == 0) {
      lines.add("bad,bad,bad,bad,bad");
    }
    rig.land("t_" + files++ + ".csv", lines.toArray(String[]::new));
    return rows;
  }

  private <T> T sometimes(T value) {
    return random.nextInt(8) == 0 ? null : value;
  }

  private static String shown(Row row) {
    return "%s,%s,%s,%s"
        .formatted(row.a(), row.b(), row.day() == null ? null : "2024-01-0" + row.day(), row.id());
  }
}
