package dev.lading.warehouse.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.load.Rig;
import dev.lading.warehouse.Meddling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** New and widened columns of a table with many row groups. */
class ColumnRewritesTest {
  private static final String TYPES =
      "SELECT string_agg(column_type, ' ') FROM (DESCRIBE SELECT * FROM @t)";

  @TempDir Path folder;

  @Test
  void columnsNeedNoMemoryForEachStoredRow() {
    Rig rig = withManyNewColumns();

    rig.load();

    assertThat(folder.resolve("t.db.wal")).doesNotExist();
    assertThat(rig.rows("SELECT count(*), sum(c19), count_if(code = (id % 9)::TEXT) FROM @t"))
        .containsExactly("4000001,5,4000000");
  }

  @Test
  void logOfAKilledRunOpensInAsLittleMemory() {
    Rig rig = withManyNewColumns();
    Runnable death =
        () -> {
          for (String end : List.of(".db", ".db.wal")) {
            try {
              Files.copy(folder.resolve("t" + end), folder.resolve("killed" + end));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
          throw new IllegalStateException("killed");
        };
    assertThatThrownBy(() -> rig.attempt(Meddling.atCommit(true, death))).hasMessage("killed");

    String small = folder.resolve("killed.db") + ";threads=1;memory_limit=128MB";
    try (Session session = Session.open(small, false, folder, ZoneOffset.UTC)) {
      assertThat(session.count("SELECT parse_formatted_bytes(current_setting('memory_limit'))"))
          .isLessThanOrEqualTo(128_000_000);
      assertThat(session.count("SELECT sum(c19) FROM d.t")).isEqualTo(5);
      assertThat(session.count("SELECT current_setting('initial_column_segment_size')"))
          .isEqualTo(2048);
    }
  }

  @Test
  void logOfAKilledRunIsWrittenOutBeforeTheNextLoad() {
    Path log = folder.resolve("t.db.wal");
    try (Session session = Session.open(folder + "/t.db", false, folder, ZoneOffset.UTC)) {
      session.execute(
          "PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE left_behind AS SELECT 1");
    }
    assertThat(log).isNotEmptyFile();
    Rig rig = rig("CREATE TEMPORARY TABLE log AS SELECT wal_size FROM pragma_database_size()");
    rig.table("t", "", "{name: size}", "postsql: ['UPDATE d.t SET size = (FROM log)']");

    rig.land("t_1.csv", "size", "unknown").load();

    assertThat(rig.rows("FROM @t, left_behind")).containsExactly("0 bytes,1");
  }

  @Test
  void checkpointThatNeedsMoreMemoryGetsIt() {
    assumeThat(Runtime.getRuntime().availableProcessors()).as("little room").isLessThan(3);
    // In this format the last row group is read again, 2,048 values at a time.
    try (Session session = Session.open("", false, folder, ZoneOffset.UTC)) {
      session.execute(
          """
          ATTACH %s AS old (STORAGE_VERSION 'v1.0.0'); CREATE SCHEMA old.d;
          CREATE TABLE old.d.t AS
          SELECT range AS id, repeat('x', if(range < 2048 * 145, 1, 270000)) AS body
          FROM range(2048 * 146)"""
              .formatted(Sql.text(folder.resolve("t.db").toString())));
    }
    Rig rig = rig("").table("t", "", "{name: id, type: long}, {name: body}, {name: note}");

    rig.land("t_1.csv", "id,body,note", "-1,short,new").load();

    assertThat(folder.resolve("t.db.wal")).doesNotExist();
    assertThat(rig.rows("SELECT count(*), max(note) FROM @t")).containsExactly("299009,new");
  }

  @Test
  void laterWorkOfTheRunGetsANewSession() {
    String threshold = "SELECT current_setting(''checkpoint_threshold'') LIKE ''%MiB''";
    Rig rig = stored(300_000, "");
    rig.table("t", "", "{name: id, type: long}, {name: code, type: long}, {name: note}");
    rig.table("u", "", "{name: usual}", "postsql: ['UPDATE @u SET usual = (" + threshold + ")']");
    rig.land("t_1.csv", "id,code,note", "-1,7,new").land("u_1.csv", "usual", "unknown");

    assertThat(rig.attempt().exitStatus()).isZero();

    assertThat(rig.rows("FROM @u")).containsExactly("true");
  }

  @Test
  void refusedFileChangesNoColumn() {
    Rig rig = stored(300_000, "");
    rig.table(
        "t",
        "",
        "{name: id, type: long}, {name: code}, {name: note}",
        "postsql: ['INSERT INTO @t (id) VALUES (NULL)']");

    assertThat(rig.land("t_1.csv", "id,code,note", "-1,007,new").attempt().exitStatus())
        .isNotZero();

    assertThat(rig.rows(TYPES)).containsExactly("BIGINT BIGINT");
    assertThat(rig.rows("SELECT count(*) FROM @t")).containsExactly("300000");
  }

  @Test
  void upsertMeetsTheStoredRowsByAWidenedKey() {
    Rig rig = stored(300_000, "");
    rig.table(
        "t",
        "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}",
        "{name: id}, {name: code}, {name: note}");

    rig.land("t_1.csv", "id,code,note", "5,007,old", "A5,008,new").load();

    assertThat(rig.rows("FROM @t WHERE id IN ('5', '6', 'A5') ORDER BY id"))
        .containsExactly("5,007,old", "6,6,null", "A5,008,new");
    assertThat(rig.rows("SELECT count(*) FROM @t")).containsExactly("300001");
  }

  /** Unless they are spilled whole, these take 170 MB. */
  private Rig withManyNewColumns() {
    List<String> added = IntStream.range(0, 20).mapToObj(index -> "c" + index).toList();
    String attributes =
        added.stream().map(name -> "{name: " + name + ", type: int}").collect(joining(", "));
    return stored(4_000_000, "SET threads = 1; SET memory_limit = '128MB'")
        .table("t", "", "{name: id, type: long}, {name: code}, " + attributes)
        .land("t_1.csv", "id,code," + String.join(",", added), "-1,007" + ",5".repeat(20));
  }

  private Rig stored(long rows, String preActions) {
    try (Session session =
        Session.open(folder.resolve("t.db").toString(), false, folder, ZoneOffset.UTC)) {
      session.execute(
          """
          CREATE SCHEMA d; CREATE TABLE d.t (id BIGINT NOT NULL, code BIGINT);
          INSERT INTO d.t SELECT range, range %% 9 FROM range(%s)"""
              .formatted(rows));
    }
    return rig(preActions);
  }

  private Rig rig(String preActions) {
    return new Rig(
        folder.resolve("project"),
        "d",
        DuckDbTest.withPreActions(folder.resolve("t.db"), preActions));
  }
}
