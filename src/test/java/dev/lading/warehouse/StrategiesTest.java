package dev.lading.warehouse;

import dev.lading.load.Rig;
import dev.lading.project.WriteStrategy;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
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
    return Stream.of("padding", "ROWID", "file_row_number")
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
}
