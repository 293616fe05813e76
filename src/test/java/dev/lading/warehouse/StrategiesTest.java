package dev.lading.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.project.WriteStrategy;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** More seeds than the contract has. Set {@code lading.seeds} for yet more. */
class StrategiesTest {
  static Stream<Arguments> trials() {
    return Arrays.stream(WriteStrategy.Type.values())
        .flatMap(
            type ->
                IntStream.rangeClosed(1, Integer.getInteger("lading.seeds", 3))
                    .mapToObj(seed -> Arguments.of(type, seed)));
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("trials")
  void strategyGivesWhatTheModelDoes(WriteStrategy.Type type, int seed, @TempDir Path root) {
    new StrategyTrial(new Rig(root, "sales", DuckDbTest.in(root)), type, seed).run(3);
  }

  static Stream<Arguments> largeTrials() {
    return Stream.of("padding", "ROWID", "file_row_number", "lading_row")
        .flatMap(
            padding ->
                Arrays.stream(WriteStrategy.Type.values())
                    .filter(
                        type ->
                            padding.equals("padding")
                                ? type != WriteStrategy.Type.APPEND
                                : type == WriteStrategy.Type.SCD2
                                    || type == WriteStrategy.Type.UPSERT_BY_KEY)
                    .flatMap(
                        type ->
                            Stream.of(
                                Arguments.of(type, padding, false),
                                Arguments.of(type, padding, true))));
  }

  /** The columns that number a table's rows can be hidden by a user's own. */
  @ParameterizedTest(name = "{0} with {1}, on Iceberg: {2}")
  @MethodSource("largeTrials")
  void largeBatchGivesWhatTheModelDoes(
      WriteStrategy.Type type, String padding, boolean onIceberg, @TempDir Path root) {
    Rig rig = new Rig(root, "sales", onIceberg ? Map.of("type", "iceberg") : DuckDbTest.in(root));
    new StrategyTrial(rig, type, 1, padding, 40).run(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT_BY_KEY", "UPSERT_BY_KEY_AND_TIMESTAMP", "SCD2"})
  void dryRunOfALargeBatchNeedsNoTable(WriteStrategy.Type type, @TempDir Path root) {
    Rig rig = new Rig(root, "sales", DuckDbTest.in(root));
    rig.table(
        "t",
        "writeStrategy: {type: " + type + ", key: [id], timestamp: day}",
        "{name: id}, {name: day, type: date}, {name: body}");

    Cli.Result result =
        rig.land("t_1.csv", "id,day,body", large("1,2024-01-01,")).cli("autoload", "--dry-run");

    assertThat(result.exitStatus()).as(result.err()).isZero();
    assertThat(rig.in("incoming", "t_1.csv")).exists();
  }

  @Test
  void keyThatItsColumnCannotHoldNamesTheTableInALargeBatchToo(@TempDir Path root) {
    Rig rig =
        new Rig(
            root,
            "sales",
            DuckDbTest.withPreActions(
                root.resolve("t.db"),
                "CREATE SCHEMA IF NOT EXISTS sales; CREATE TABLE IF NOT EXISTS sales.t AS SELECT uuid() AS id, '' AS body"));
    rig.table("t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", "{name: id}, {name: body}");

    Cli.Result result = rig.land("t_1.csv", "id,body", large("nonsense,")).cli("autoload");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out() + result.err()).contains("Cannot write to sales.t");
  }

  private static String large(String start) {
    return (start + "p".repeat(1 << 19) + "\n").repeat(40);
  }
}
