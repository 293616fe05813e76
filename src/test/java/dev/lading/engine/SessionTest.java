package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  private static final String LIMIT =
      "SELECT parse_formatted_bytes(current_setting('memory_limit'))::BIGINT";

  @Test
  void lowerMemoryLimitEndsWithItsWorkEvenIfThatFailsATransaction(@TempDir Path folder) {
    OptionalLong less = OptionalLong.of(64 << 20);
    try (Session session = Session.open("", false, folder, ZoneOffset.UTC)) {
      session.execute("SET memory_limit = '128MiB'; BEGIN");

      assertThat(session.within(less, () -> session.count(LIMIT))).isEqualTo(64 << 20);
      assertThatThrownBy(
              () ->
                  session.within(
                      less, () -> session.update("CREATE TABLE t AS SELECT error('no')")))
          .hasMessageEndingWith("no");

      session.execute("ROLLBACK");
      assertThat(session.count(LIMIT)).isEqualTo(128 << 20);
    }
  }
}
