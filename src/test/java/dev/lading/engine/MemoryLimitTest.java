package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.lading.error.LadingException;
import dev.lading.load.Rig;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.warehouse.duckdb.DuckDbTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryLimitTest {
  private static final String CACHED =
      "SELECT memory_usage_bytes >> 20 FROM duckdb_memory() WHERE tag = 'BASE_TABLE'";

  @Test
  void trimDropsWrittenBlocksAndLeavesTheRowsAndTheLimit(@TempDir Path folder) throws SQLException {
    try (DuckDBConnection database =
            (DuckDBConnection)
                new DuckDBDriver()
                    .connect("jdbc:duckdb:" + folder.resolve("t.db"), new Properties());
        Statement statement = database.createStatement()) {
      statement.execute("SET memory_limit = '512MiB'; CREATE TABLE t (noise UBIGINT); BEGIN");
      statement.execute("INSERT INTO t SELECT hash(range) FROM range(15000000)");
      assertThat(number(statement, CACHED)).isGreaterThan(64);

      new MemoryLimit(database).trim();

      assertThat(number(statement, CACHED)).isLessThan(40);
      assertThat(number(statement, "SELECT parse_formatted_bytes(current_setting('memory_limit'))"))
          .isEqualTo(512 << 20);
      statement.execute("COMMIT");
      assertThat(number(statement, "SELECT count(*) FROM t WHERE noise = hash(rowid)"))
          .isEqualTo(15_000_000);
    }
  }

  @Test
  void trimDoesNotTakeTheMarksOfDeletedRowsForBlocksThatItCanDrop(@TempDir Path folder) {
    String file = folder.resolve("t.db").toString();
    try (Session session = Session.open(file, false, folder, ZoneOffset.UTC)) {
      session.execute("CREATE TABLE t AS SELECT 1 AS n FROM range(36000000); CHECKPOINT");
      session.execute("CREATE TEMPORARY TABLE waiting AS FROM range(5000000)");
      session.execute("BEGIN");
      session.update("DELETE FROM t WHERE rowid % 2 = 1");
      assertThat(session.count(CACHED)).isGreaterThan(64);

      session.memoryLimit().trim();

      assertThat(session.count("SELECT sum(temporary_storage_bytes) FROM duckdb_memory()"))
          .isZero();
    }
  }

  @Test
  void statementThatLacksMemoryAfterATrimGetsOneMoreAttempt(@TempDir Path folder) {
    String file = folder.resolve("t.db").toString();
    String greedy = "CREATE TABLE u AS SELECT list(range) FROM range(100000000)";
    try (Session session = Session.open(file, false, folder, ZoneOffset.UTC)) {
      fillAndTrim(session);

      assertThatThrownBy(() -> session.executeLong(greedy))
          .isInstanceOfSatisfying(LadingException.class, e -> assertThat(e.isPassing()).isTrue());
      assertThatThrownBy(() -> session.executeLong(greedy))
          .isInstanceOf(StatementException.class)
          .hasMessageEndingWith("Give the run more memory.");
    }
  }

  @Test
  void taskRunsAStatementAgainThatLacksMemoryAfterATrim(@TempDir Path folder) {
    String greedyAtFirst =
        "CREATE TABLE u AS SELECT list(range) FROM range(100000000) WHERE range < (SELECT if(nextval('attempts') = 1, 100000000, 1))";

    long attempts =
        new Rig(folder, "d", DuckDbTest.in(folder))
            .inWarehouse(
                warehouse -> {
                  warehouse.session().execute("CREATE SEQUENCE attempts");
                  fillAndTrim(warehouse.session());
                  warehouse.workbench().execute(greedyAtFirst, "run CREATE");
                  return warehouse.session().count("SELECT currval('attempts') FROM u");
                });

    assertThat(attempts).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "2, false, 0, true",
    "1, false, 0, false",
    "1, true, 0, true",
    "1, true, 2000, false"
  })
  void trimSpillsTablesBeyondTheirRoomsAndOpenBlocks(
      int rooms, boolean stages, int fields, boolean spills, @TempDir Path scratch) {
    String held = "SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'IN_MEMORY_TABLE'";
    assumeThat(MemoryLimit.ROOM).as("a room that is quick to fill").isLessThanOrEqualTo(512 << 20);
    long rows = (rooms * MemoryLimit.ROOM * 5 / 4 + (96 << 20)) / Long.BYTES;
    Column field = new Column("n", DataType.Scalar.LONG);
    DataType nested = new DataType.Array(new DataType.Struct(Collections.nCopies(fields, field)));
    try (Session session = Session.open("", false, scratch, ZoneOffset.UTC)) {
      session.execute("SET memory_limit = '2GiB'; CREATE TEMPORARY TABLE t (n BIGINT)");
      session.execute("INSERT INTO t FROM range(" + rows + ")");
      session.memoryLimit().staging(stages);
      session.memoryLimit().filling(List.of(new Column("nested", nested)));

      session.memoryLimit().trim();

      assertThat(session.count(held) < rows * Long.BYTES).isEqualTo(spills);
      assertThat(session.count("SELECT count(*) FROM t WHERE n = rowid")).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @CsvSource({"true, 1000000, true", "true, 4, false", "false, 1000000, false"})
  void copyIsHeldBackOnceManyRowsWaitAndItsFileIsBegun(
      boolean many, int written, boolean lowers, @TempDir Path scratch) throws IOException {
    assumeThat(MemoryLimit.ROOM).as("a room that is quick to fill").isLessThanOrEqualTo(512 << 20);
    Path file = Files.write(scratch.resolve("file"), new byte[written]);
    long rows = many ? MemoryLimit.ROOM / Long.BYTES : 10;
    try (Session session = Session.open("", false, scratch, ZoneOffset.UTC)) {
      session.execute("SET memory_limit = '2GiB'");
      session.memoryLimit().lowerOnceAheadOf(file);

      // Its rows wait for as long as the result is open.
      session.stream(
          "WITH waiting AS MATERIALIZED (FROM range(%s)) FROM waiting WHERE range <= (SELECT max(range) FROM waiting)"
              .formatted(rows),
          result -> {
            result.next();
            session.memoryLimit().lowerIfDue();
            return result;
          });

      assertThat(session.memoryLimit().isLowered()).isEqualTo(lowers);
    }
  }

  private static void fillAndTrim(Session session) {
    session.execute("SET memory_limit = '512MiB'; CREATE TABLE t (noise UBIGINT); BEGIN");
    session.execute("INSERT INTO t SELECT hash(range) FROM range(15000000)");
    session.memoryLimit().trim();
    session.execute("COMMIT");
  }

  private static long number(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getLong(1);
    }
  }
}
