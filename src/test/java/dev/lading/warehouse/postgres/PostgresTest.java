package dev.lading.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lading.campaign.Relay;
import dev.lading.cli.Cli;
import dev.lading.error.LadingException;
import dev.lading.load.Rig;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.transform.TaskContract;
import dev.lading.warehouse.Collected;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.RemoteContract;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a real server, as a user who is no superuser. */
class PostgresTest extends RemoteContract implements TaskContract {
  private static EmbeddedPostgres server;
  private static Relay relay;

  @BeforeAll
  static void start() throws IOException {
    server =
        EmbeddedPostgres.builder()
            .setPGStartupWait(Duration.ofMinutes(2))
            .setServerConfig("timezone", "Asia/Tokyo")
            .start();
    relay = new Relay(server::getPort, Pattern.compile("COMMIT\0"));
    asOwner(
        "CREATE ROLE loader LOGIN; CREATE ROLE reader LOGIN; CREATE ROLE other LOGIN; GRANT CREATE ON DATABASE postgres TO loader");
  }

  @AfterAll
  static void stop() throws IOException {
    relay.close();
    server.close();
  }

  @AfterEach
  void cutsHaveHappened() {
    assertThat(relay.isToBeCut()).isFalse();
  }

  @Override
  protected Map<String, Object> connection() {
    return as("loader");
  }

  @Override
  protected boolean readsParquet() {
    return false;
  }

  @Override
  protected String json(String column) {
    return column;
  }

  @Override
  protected void loseNextCommitAnswer(boolean landed) {
    relay.cutAtNext(landed ? Relay.Cut.ANSWER_TO_COMMIT : Relay.Cut.COMMIT);
  }

  @Override
  protected void administer(String sql) {
    asOwner(sql);
  }

  @Override
  protected List<String> tables(String schema) {
    return rig.rows("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'");
  }

  @Test
  void grantsAndPoliciesHoldFromTheFirstRowAndOutlastAnOverwrite() {
    rig.table(
        "t",
        "writeStrategy: {type: OVERWRITE}, sink: {clustering: [name]}",
        "{name: id, type: long, comment: \"it's the id\"}, {name: name}",
        "comment: Orders",
        "acl: [{role: SELECT, grants: ['user:reader']}]",
        "rls: [{name: small, predicate: id < 10, grants: ['group:reader']}]");
    rig.land("t_1.csv", "id,name", "1,a", "10,b").load();
    assertThat(seenBy("reader").rows("SELECT id FROM @t")).containsExactly("1");
    administer(
        "GRANT SELECT ON %1$s.t TO other; GRANT USAGE ON SCHEMA %1$s TO other; CREATE POLICY large ON %1$s.t TO other USING (id >= 10)"
            .formatted(rig.domain));

    rig.land("t_2.csv", "id,name", "2,c", "20,d").load();

    assertThat(seenBy("reader").rows("SELECT id FROM @t")).containsExactly("2");
    assertThat(seenBy("other").rows("SELECT id FROM @t")).containsExactly("20");
    assertThat(
            rig.rows(
                "SELECT obj_description('@t'::regclass), col_description('@t'::regclass, 1), to_regclass('@t_layout') IS NOT NULL"))
        .containsExactly("Orders,it's the id,true");
  }

  @Test
  void reloadKeepsAColumnsGrantAndOneThatFailsChangesNothing() {
    rig.table("t", "dateOrder: DMY", ID_AND_NAME).land("t_1.csv", "id,name", "1,03/04/2024").load();
    administer(
        "GRANT USAGE ON SCHEMA %1$s TO other; GRANT SELECT (name) ON %1$s.t TO other"
            .formatted(rig.domain));
    String retyped = "{name: id, type: long}, {name: name, type: date}";

    rig.table("t", "dateOrder: DMY", retyped, "postsql: ['SELECT missing']");
    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isEqualTo(2);
    assertThat(seenBy("other").rows("SELECT name FROM @t")).containsExactly("03/04/2024");

    rig.table("t", "dateOrder: DMY", retyped);
    assertThat(rig.cli("reload", rig.domain + ".t").exitStatus()).isZero();
    assertThat(seenBy("other").rows("SELECT name FROM @t")).containsExactly("2024-04-03");
  }

  @Test
  void connectionLostWithinALoadIsNotMadeAgainBehindItsBack() {
    rig.table("t", "", "{name: id, type: long}").land("t_1.csv", "id", "1").load();
    TableName table = new TableName(rig.domain, "t");
    Target target = Target.appending(table, List.of(new Column("id", Scalar.LONG)), 1);

    rig.inWarehouse(
        warehouse -> {
          try (TableLoad unused = warehouse.rebuild(target)) {
            administer(
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'loader'");
            return assertThatThrownBy(() -> warehouse.ledger(table, Excerpt.ALL))
                .isInstanceOfSatisfying(
                    LadingException.class, lost -> assertThat(lost.isPassing()).isTrue());
          }
        });
  }

  @Test
  void resultComesInPartsAndNotWhole() {
    Collected result = new Collected();
    String lastRowFails = "SELECT 1 / (20000 - n) FROM generate_series(1, 20000) AS n";

    rig.inWarehouse(
        warehouse -> {
          assertThatThrownBy(() -> warehouse.query(lastRowFails, result))
              .hasMessageContaining("division by zero");
          return warehouse.columns(new TableName(rig.domain, "t"));
        });

    assertThat(result.rows()).isNotEmpty();
  }

  @Test
  void grantToAnUnknownRoleLeavesNoTable() {
    rig.table("t", "", ID_AND_NAME, "acl: [{role: SELECT, grants: ['user:nobody']}]");

    Report report = rig.land("t_1.csv", "id,name", "1,a").attempt();

    assertThat(report.problems().get(0).message())
        .contains("connection target", rig.domain + ".t", "\"nobody\" does not exist");
    assertThat(tables(rig.domain)).isEmpty();
  }

  @Test
  void valueThatTheServerRefusesStopsOnlyItsFile() {
    administer(
        "SET ROLE loader; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (id int CHECK (id > 0), name varchar(3))"
            .formatted(rig.domain));
    rig.table("t", "", ID_AND_NAME)
        .land("t_1.csv", "id,name", "1,a")
        .land("t_2.csv", "id,name", "-2,b")
        .land("t_3.csv", "id,name", "3,c")
        .land("t_4.csv", "id,name", "4,long");

    Report report = rig.attempt();

    assertThat(outcomes(report.tables().get(0)))
        .as("%s", report)
        .containsExactly(Outcome.LOADED, Outcome.REFUSED, Outcome.LOADED, Outcome.REFUSED);
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void rowOfEmptyCellsDoesNotBreakAConstraint() {
    administer(
        "SET ROLE loader; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (id bigint PRIMARY KEY, name text)"
            .formatted(rig.domain));

    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a", ",").load();

    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void partitionsOfAHandMadeTableAreFoundWithoutANestedLoop() {
    administer(
        """
        SET ROLE loader; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (id int, name varchar(3));
        INSERT INTO %1$s.t VALUES (1, 'a'), (2, NULL), (3, 'c')"""
            .formatted(rig.domain));
    rig.table(
            "t",
            "loader: native, writeStrategy: {type: OVERWRITE_BY_PARTITION}, sink: {partition: [name]}",
            ID_AND_NAME)
        .land("t_1.csv", "id,name", "4,a", "5,")
        .load();

    String same =
        new PostgresDialect(false, ZoneOffset.UTC).same("a.name", "b.name", Scalar.STRING);
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("3", "4", "5");
    assertThat(
            rig.rows(
                "EXPLAIN WITH many AS (SELECT n::text AS name FROM generate_series(1, 9999) AS n)"
                    + " SELECT 1 FROM many AS a JOIN many AS b ON "
                    + same))
        .noneMatch(line -> line.contains("Nested Loop"));
  }

  @Test
  void upsertKeepsTheRowsThatReferToARow() {
    administer(
        """
        SET ROLE loader; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (id bigint PRIMARY KEY, name uuid);
        CREATE TABLE %1$s.child (id bigint REFERENCES %1$s.t ON DELETE CASCADE);
        INSERT INTO %1$s.t VALUES (1, NULL); INSERT INTO %1$s.child VALUES (1)"""
            .formatted(rig.domain));
    String uuid = "00000000-0000-0000-0000-000000000001";
    rig.table("t", "writeStrategy: {type: UPSERT_BY_KEY, key: [id]}", ID_AND_NAME)
        .land("t_1.csv", "id,name", "1," + uuid)
        .load();

    assertThat(rig.rows("SELECT name FROM @t JOIN @child USING (id)")).containsExactly(uuid);
  }

  /** The server takes a relation that is not there for wrong SQL, and quotes its name. */
  @Test
  void errorOfAnyClassShowsNoPrivateValue() {
    rig.table("t", "loader: native", "{name: card, privacy: 'SQL:CAST(card AS regclass)'}")
        .land("t_1.csv", "card", "hush");

    assertThat(rig.cli("autoload", "--dry-run").err()).contains("regclass", "-- Upload");
    Cli.Result result = rig.cli("autoload");

    assertThat(result.exitStatus()).as("%s", result).isEqualTo(2);
    assertThat(result.toString()).contains("may quote a private value").doesNotContain("hush");
  }

  @Test
  void privateValuesThatAreCheckedOneByOneStillLoad() {
    rig.table(
        "t", "loader: native, encoding: ISO-8859-1", "{name: card, privacy: 'SQL:UPPER(card)'}");
    for (int file = 1; file <= 5; file++) {
      rig.land("t_" + file + ".csv", "card", "é");
    }

    assertThat(rig.load().warnings()).isEmpty();
    assertThat(rig.rows("SELECT card FROM @t")).hasSize(5).containsOnly("Ã©");
  }

  @Test
  void rowsThatAreCopiedWhileTheEngineWritesThemArriveWhole() {
    StringBuilder file = new StringBuilder("id,name");
    long checksum = 0;
    for (long id = 1; id <= 400_000; id++) {
      String name = Long.toHexString((id * 0x9E3779B97F4A7C15L) >>> 8);
      file.append('\n').append(id).append(",\"é,").append(name).append('"');
      checksum ^= Long.parseLong(name, 16) + id;
    }

    rig.table("t", "", ID_AND_NAME).land("t_1.csv", file.toString()).load();

    String number = "('x' || lpad(split_part(name, 'é,', 2), 16, '0'))::bit(64)::bigint";
    assertThat(rig.rows("SELECT COUNT(*), bit_xor(" + number + " + id) FROM @t"))
        .containsExactly("400000," + checksum);
  }

  @Test
  void textWithANulRefusesItsFile() {
    rig.land("t_1.json", "{\"name\": \"a\\u0000b\"}").land("t_2.json", "{\"name\": \"c\"}");

    assertThat(outcomes(rig.attempt().tables().get(0)))
        .containsExactly(Outcome.REFUSED, Outcome.LOADED);
    assertThat(rig.rows("SELECT name FROM @t")).containsExactly("c");
  }

  @Test
  void endOfDataMarkIsAValue() {
    rig.table("t", "", "{name: name}").land("t_1.csv", "name", "a", "\\.", "b").load();

    assertThat(rig.rows("SELECT name FROM @t")).containsExactlyInAnyOrder("a", "\\.", "b");
  }

  @Test
  void validateNamesTheMissingRightAndNoSecret() {
    Cli.Result unentitled = seenBy("reader").table("t", "", ID_AND_NAME).cli("validate");
    Cli.Result unknown = seenBy("s3cret").table("t", "", ID_AND_NAME).cli("validate");

    assertThat(unentitled.exitStatus()).isEqualTo(2);
    assertThat(unentitled.out()).contains("connection target", "lacks CREATE on the database");
    assertThat(unknown.exitStatus()).isEqualTo(2);
    assertThat(unknown.out()).contains("does not exist").doesNotContain("s3cret");
  }

  @Test
  void queryCommandCannotWrite() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();

    assertThat(rig.cli("query", "DELETE FROM " + rig.domain + ".t RETURNING id").exitStatus())
        .isEqualTo(2);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  private Rig seenBy(String user) {
    return new Rig(folder.resolve(user), rig.domain, as(user));
  }

  private static Map<String, Object> as(String user) {
    String url = "jdbc:postgresql://127.0.0.1:" + relay.port() + "/postgres";
    // A load's own session refuses to be filtered, and a reader's must be.
    String actions = user.equals("loader") ? "" : "SET row_security = on";
    return Map.of(
        "type",
        "jdbc",
        "options",
        Map.of("url", url, "user", user, "password", "s3cret", "preActions", actions));
  }

  private static void asOwner(String sql) {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
real | double | 0.1 | 3.14159265358979
real | double | 0.10000000149011612 | 16777217
timestamp(0) | iso_date_time | 2024-03-01T10:00:00Z | 2024-03-01T10:00:00.6Z
timestamptz(3) | iso_date_time | 2024-03-01T10:00:00.123Z | 2024-03-01T10:00:00.1234Z
""")
  void valueThatAColumnWouldRoundRefusesItsFile(
      String column, String type, String kept, String rounded) {
    administer(
        "SET ROLE loader; CREATE SCHEMA %1$s; CREATE TABLE %1$s.t (amount %2$s)"
            .formatted(rig.domain, column));
    requireRefusalOfRounding(type, kept, rounded);
  }
}
