package dev.lading.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfinementTest {
  private static final long PLENTY = 1L << 40;

  private Session session;

  @BeforeEach
  void open(@TempDir Path scratch) {
    session = Session.open("", false, scratch, ZoneOffset.UTC);
    session.execute("SET memory_limit = '1TiB'");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void onlyLargeWorkHasLessMemoryAndOnlyWhileItLasts() {
    assertThat(Confinement.when(false, session, this::limit)).isEqualTo(PLENTY);
    assertThat(Confinement.when(true, session, this::limit)).isBetween(256L << 20, PLENTY / 8);
    assertThat(limit()).isEqualTo(PLENTY);
  }

  @Test
  void aPartitionedWriteGetsMoreRoom() {
    assertThat(Confinement.partitioning(session, this::limit))
        .isBetween(Confinement.when(true, session, this::limit) + (200 << 20), PLENTY / 8);
  }

  @Test
  void aStageIsConfinedOnlyOnceItIsLarge() {
    assumeThat(Runtime.getRuntime().availableProcessors()).as("few rooms to fill").isLessThan(5);
    session.execute("CREATE TEMPORARY TABLE t (n BIGINT)");

    assertThat(Confinement.staging(session, () -> limitAfterStaging(1000))).isEqualTo(PLENTY);
    assertThat(Confinement.staging(session, () -> limitAfterStaging(150_000_000)))
        .isLessThan(PLENTY / 8);
    assertThat(limit()).isEqualTo(PLENTY);
  }

  @Test
  void sortsAndJoinsPlanForLessThanTheLimit() {
    String spare =
        """
        SELECT parse_formatted_bytes(current_setting('memory_limit'))
          - parse_formatted_bytes(current_setting('operator_memory_limit'))""";

    assertThat(Confinement.when(true, session, () -> session.count(spare)))
        .isGreaterThan(100L << 20);
  }

  @Test
  void aLowerLimitOfTheUsersOwnStays() {
    session.execute("SET memory_limit = '64MiB'");

    assertThat(Confinement.when(true, session, this::limit)).isEqualTo(64 << 20);
    assertThat(limit()).isEqualTo(64 << 20);
  }

  @Test
  void theLimitComesBackAfterAFailedTransaction() {
    session.execute("BEGIN");

    assertThatThrownBy(
            () -> Confinement.when(true, session, () -> session.update("SELECT error('no')")))
        .isInstanceOf(StatementException.class);

    session.execute("ROLLBACK");
    assertThat(limit()).isEqualTo(PLENTY);
  }

  @Test
  void workThatRunsOutOfMemoryIsTriedAgainWithAllOfIt() {
    List<Long> limits = new ArrayList<>();

    Retries.withBackoff(
        () ->
            Confinement.when(
                true,
                session,
                () -> {
                  limits.add(limit());
                  // No statement fits in this, on a machine of any size.
                  return limits.size() > 1
                      ? 0
                      : session.update(
                          "SET memory_limit = '1B'; CREATE TABLE t AS FROM range(1000000)");
                }));

    assertThat(limits).hasSize(2).endsWith(PLENTY);
    assertThat(limits.get(0)).isLessThan(PLENTY);
  }

  private long limitAfterStaging(long rows) {
    session.update("INSERT INTO t FROM range(" + rows + ")", share -> {});
    return limit();
  }

  private long limit() {
    return session.count("SELECT parse_formatted_bytes(current_setting('memory_limit'))");
  }
}
