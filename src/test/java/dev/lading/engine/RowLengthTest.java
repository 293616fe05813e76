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

class RowLengthTest {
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
  void countsAllColumnsOfTheFirstRowsAlone() {
    String endless =
        "SELECT repeat('é', 500) AS a, NULL AS b, [1, 2] AS c FROM range(1::BIGINT << 50)";

    assertThat(RowLength.of(session, endless, 60_000).bytes()).isEqualTo(1006);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(range) FROM range(1::BIGINT << 50)",
        "SELECT error('no')",
        "SELECT nextval('numbers')",
        "SELECT 'a' WHERE false"
      })
  void queryThatGivesNoRowsAtOnceLeavesNoTrace(String query) {
    session.execute("CREATE SEQUENCE numbers");

    assertThat(RowLength.of(session, query)).isEqualTo(RowLength.UNKNOWN);

    assertThat(session.count("SELECT nextval('numbers')")).isOne();
    assertThat(session.count("SELECT current_setting('max_execution_time')")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0, 3", "2047, 3", "2048, 1"})
  void onlyLongRowsKeepTheirOrderOnOneThread(long bytes, long threads) {
    session.execute("SET threads = 3");

    try (Overrides unused = new RowLength(bytes).keepOrder(session)) {
      assertThat(session.count("SELECT current_setting('threads')")).isEqualTo(threads);
    }
  }
}
