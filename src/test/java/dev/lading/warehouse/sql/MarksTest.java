package dev.lading.warehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.engine.Session;
import java.nio.file.Path;
import java.time.ZoneOffset;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarksTest {
  /** Some cross the end of a block. The last are those of rows that are not committed yet. */
  private static final String NUMBERS =
      """
      (SELECT start + step AS n FROM range(-3, 4) AS steps(step),
        unnest([3, 1 << 22, 5 << 22, 36028797018960003]) AS starts(start))""";

  @ParameterizedTest
  @ValueSource(strings = {"FALSE", "TRUE", "n % 2 = 0", "n = 1 << 22", "n > 1 << 30"})
  void includeJustTheNumbersThatWereMarked(String condition, @TempDir Path scratch) {
    try (Session session = Session.open("", false, scratch, ZoneOffset.UTC)) {
      String marked = " FROM " + NUMBERS + " WHERE " + condition;

      Marks marks =
          Marks.of(session, "m", "SELECT n" + marked + " UNION ALL SELECT n" + marked, false);

      assertThat(marks.count()).isEqualTo(session.count("SELECT count(*)" + marked));
      assertThat(
              session.query(
                  "SELECT %s IS NOT DISTINCT FROM (%s) FROM %s"
                      .formatted(marks.include("n"), condition, NUMBERS),
                  row -> row.getBoolean(1)))
          .hasSize(28)
          .containsOnly(true);
    }
  }
}
