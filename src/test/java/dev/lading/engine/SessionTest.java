package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
  private static final String EMPTY = "CREATE TABLE t AS FROM lot LIMIT 0";

  @TempDir Path folder;
  private Session session;

  @BeforeEach
  void begin() throws IOException {
    session = Session.open("", false, folder, ZoneOffset.UTC);
    session.execute("SET threads = 2; CREATE TABLE lot AS SELECT range AS id FROM range(300000)");
    session.execute("SET file_search_path = " + Sql.text(folder.toString()) + "; BEGIN");
    Files.writeString(folder.resolve("empty.csv"), "id\n");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (id BIGINT)|insert into t FROM lot WHERE random() > 2|INSERT INTO t FROM lot",
        "CREATE TABLE t (id BIGINT)|COPY t FROM 'empty.csv' (HEADER)|INSERT INTO t FROM lot",
        EMPTY + "|INSERT INTO t FROM lot",
        EMPTY + "; INSERT INTO t FROM lot"
      })
  void largeInsertAfterAnEmptyOneCanBeRead(String statements) {
    Stream.of(statements.split("[|]")).forEach(session::execute);

    assertThat(session.count("SELECT count(DISTINCT id) FROM t")).isEqualTo(300_000);
    assertThat(session.count("SELECT current_setting('threads')")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE TABLE t AS %s", "SET VARIABLE found = (%s\n);"})
  void longChangeEndsOnAnInterrupt(String statement) {
    String endless = "SELECT count(*) FROM range(10000000000) WHERE random() > 2";
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> session.executeLong(statement.formatted(endless)))
          .hasMessageContaining("The run was stopped");
    } finally {
      Thread.interrupted();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"%s", "SET threads = 2; %s", "INSERT INTO lot FROM range(3000000) RETURNING %2$s"})
  void lateErrorInAResultThatNobodyReadsIsNotLost(String statement) {
    String value = "if(id = 2999999, error('late'), id)";
    String query = "SELECT " + value + " FROM range(3000000) AS numbers(id)";

    assertThatThrownBy(() -> session.executeLong(statement.formatted(query, value)))
        .hasMessageContaining("late");
  }

  @Test
  void largeMergeAfterAnEmptyInsertFailsAloud() {
    session.execute(EMPTY);

    assertThatThrownBy(
            () ->
                session.execute(
                    "MERGE INTO t USING lot ON t.id = lot.id WHEN NOT MATCHED THEN INSERT"))
        .hasMessageContaining("DuckDB cannot read");
  }
}
