package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
  private Session session;

  @BeforeEach
  void open(@TempDir Path scratch) {
    session = Session.open("", false, scratch, ZoneOffset.UTC);
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void measuresAllColumnsOfTheFirstRowsAlone() {
    String part =
        "SELECT repeat('é', 500) AS a, NULL AS b, [range % 2, 2] AS c FROM range(1::BIGINT << 50)";

    assertThat(Forecast.of(session, part, 60_000)).isEqualTo(new Forecast(1L << 50, 1006, false));
    assertThat(Forecast.of(session, part + " UNION ALL " + part, 60_000))
        .isEqualTo(new Forecast(2L << 50, 1006, true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM range(10)",
        "FROM missing",
        "SELECT max(range) FROM range(1000000)",
        "FROM range(1000000) ORDER BY hash(range)",
        "FROM range(1000000) LIMIT 500000",
        "SELECT row_number() OVER () FROM range(1000000)"
      })
  void queryThatIsSmallOrLooksAtSeveralRowsHasNone(String query) {
    assertThat(Forecast.of(session, query)).isEqualTo(Forecast.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM range(1::BIGINT << 50) WHERE hash(range) = 1",
        "SELECT error('no') FROM range(1000000)",
        "SELECT nextval('numbers') FROM range(1000000)"
      })
  void queryThatGivesNoRowsAtOnceLeavesNoTrace(String query) {
    session.execute("CREATE SEQUENCE numbers");

    Forecast forecast = Forecast.of(session, query);

    assertThat(forecast.rows()).isPositive();
    assertThat(forecast.rowBytes()).isZero();
    assertThat(session.count("SELECT nextval('numbers')")).isOne();
    assertThat(session.count("SELECT current_setting('max_execution_time')")).isZero();
  }

  @Test
  void filterThatDuckDbTakesForALookupHidesNoRows() {
    session.execute("CREATE TABLE t AS SELECT range AS id FROM range(1000000)");

    Forecast halves =
        Forecast.of(session, "FROM t WHERE id % 2 = 0 UNION ALL FROM t WHERE id % 2 = 1", 60_000);

    assertThat(halves.rows()).isEqualTo(2_000_000);
    assertThat(halves.suitsOneThread()).isTrue();
    assertThat(Forecast.of(session, "FROM t WHERE id = 5", 60_000)).isEqualTo(Forecast.NONE);
    assertThat(session.count("SELECT length(current_setting('disabled_optimizers'))")).isZero();
  }

  @Test
  void seededNumbersAndOpenTransactionsAreLeftAlone() {
    String draw = "SELECT (random() * 1e9)::BIGINT FROM range(20000)";
    session.count("SELECT count(setseed(0.5))");
    long first = session.count(draw);
    session.count("SELECT count(setseed(0.5))");
    Forecast.of(session, draw);
    assertThat(session.count(draw)).isEqualTo(first);

    session.execute("BEGIN; CREATE TABLE kept AS FROM range(20000)");
    Forecast.of(session, "FROM range(20000)");
    session.execute("COMMIT");
    assertThat(session.count("SELECT count(*) FROM kept")).isEqualTo(20_000);
  }

  @ParameterizedTest
  @CsvSource({
    "9000000, 2047, false, false",
    "20000, 2048, false, true",
    "20000, 50, true, false",
    "9000000, 50, true, true"
  })
  void longRowsAndLargeUnionsSuitOneThread(long rows, long bytes, boolean unites, boolean suits) {
    assertThat(new Forecast(rows, bytes, unites).suitsOneThread()).isEqualTo(suits);
  }
}
