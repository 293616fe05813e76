package dev.lading.warehouse.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.transform.TaskContract;
import dev.lading.warehouse.CopyingContract;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.snowflake.SnowflakeStandIn.Mishap;
import dev.lading.warehouse.standin.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real driver, against a stand-in. */
class SnowflakeTest extends CopyingContract implements TaskContract {
  private static final String OVERWRITE = "writeStrategy: {type: OVERWRITE}";

  private static SnowflakeStandIn snowflake;

  @BeforeAll
  static void start(@TempDir Path stages) throws Exception {
    snowflake = new SnowflakeStandIn(stages);
  }

  @AfterAll
  static void stop() throws Exception {
    snowflake.close();
  }

  @AfterEach
  void nothingWasUnknown() {
    assertThat(snowflake.service.takeSurprises()).isEmpty();
    assertThat(snowflake.nextCommit.getAndSet(null)).isNull();
  }

  @Override
  protected Map<String, Object> connection() {
    return with(Map.of());
  }

  @Override
  protected String json(String column) {
    return "TO_JSON(" + column + ")";
  }

  @Override
  protected Traffic traffic() {
    return snowflake.account.traffic;
  }

  @Override
  protected void loseNextCommitAnswer(boolean landed) {
    snowflake.nextCommit.set(landed ? Mishap.ANSWER_LOST : Mishap.REQUEST_LOST);
  }

  @Test
  void expiredSessionIsReplaced() {
    snowflake.nextCommit.set(Mishap.SESSION_EXPIRED);

    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();

    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void rulesHoldFromTheFirstRowAndFollowTheYaml() {
    Rig reader = other(Map.of("role", "READER"));
    traffic().clear();
    governed("id < 10").land("t_1.csv", "id,name", "1,a", "10,b").load();
    assertThat(reader.rows("SELECT id FROM @t")).containsExactly("1");
    assertThat(String.join("\n", traffic().statements()))
        .containsSubsequence(
            "CLUSTER BY (\"NAME\")", "IS 'Orders'", "\"TEAM\" = 'sales'", "GRANT SELECT", "BEGIN");

    rig.land("t_2.csv", "id,name", "2,c", "20,d").load();
    assertThat(reader.rows("SELECT id FROM @t")).containsExactly("2");

    governed("name = 'f'").land("t_3.csv", "id,name", "3,e", "30,f").load();
    assertThat(reader.rows("SELECT id FROM @t")).containsExactly("30");
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("3", "30");
  }

  @Test
  void anotherOwnersPolicyIsNeitherReplacedNorMergedBehind() {
    rig.table("t", OVERWRITE, ID_AND_NAME).land("t_1.csv", "id,name", "1,a", "10,b").load();
    administer("CREATE ROW ACCESS POLICY IF NOT EXISTS @p AS (id FLOAT) RETURNS BOOLEAN -> id < 5");
    administer("ALTER TABLE @t ADD ROW ACCESS POLICY @p ON (id)");

    Report hidden = rig.land("t_2.csv", "id,name", "2,c").attempt();
    Report taken = governed("TRUE").attempt();

    assertThat(hidden.problems().get(0).message()).contains("hides rows");
    assertThat(taken.problems().get(0).message()).contains("can have only one");
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @Test
  void narrowerColumnThatHoldsTheDeclaredTypeIsUsedAsItIs() {
    rig.table("u", "", ID_AND_NAME).land("u_1.csv", "id,name", "1,a").load();
    administer("CREATE TABLE @t (\"AMOUNT\" NUMBER(10,2))");
    rig.table("t", "", "{name: amount, type: 'decimal(10,2)'}").land("t_1.csv", "amount", "1.25");

    assertThat(rig.attempt().exitStatus()).isZero();
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("1.25");
  }

  @Test
  void nativeLoadReadsABucketThroughItsExternalStage() throws Exception {
    snowflake.account.externalStages.put("@raw.landing", folder);
    Path object = Files.writeString(folder.resolve("t_1.csv"), "id\n1\n2\n");
    Originals originals =
        new Originals(
            List.of(new Originals.File("s3://drop/in/t_1.csv", object)), ',', true, List.of("id"));
    Target target =
        Target.appending(new TableName(rig.domain, "t"), List.of(new Column("id", Scalar.LONG)), 0);
    traffic().clear();

    long rows =
        other(Map.of("externalStage", "raw.landing", "externalStageUrl", "s3://drop/in"))
            .inWarehouse(
                warehouse -> {
                  try (TableLoad load = warehouse.begin(target)) {
                    return load.handOver(originals);
                  } catch (Originals.UnfitException e) {
                    throw new AssertionError(e);
                  }
                });

    assertThat(rows).isEqualTo(2);
    assertThat(traffic().uploadedBytes()).hasValue(0);
    assertThat(object).exists();
  }

  @Test
  void validateNamesTheReasonAndNoSecret() {
    Cli.Result unentitled = validate(Map.of("role", "READER"));
    Cli.Result unknown = validate(Map.of("password", "Incorrect"));

    assertThat(unentitled.exitStatus()).isEqualTo(2);
    assertThat(unentitled.out()).contains("connection target", "Insufficient privileges");
    assertThat(unknown.exitStatus()).isEqualTo(2);
    assertThat(unknown.out()).contains("username or password").doesNotContain("Incorrect");
  }

  @Test
  void accessTokenTakesThePlaceOfThePassword() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a");

    assertThat(rig.cli("autoload", "--accessToken", "t0ken").exitStatus()).isZero();
    assertThat(snowflake.lastLogin.path("AUTHENTICATOR").asText()).isEqualTo("OAUTH");
    assertThat(snowflake.lastLogin.path("TOKEN").asText()).isEqualTo("t0ken");
    assertThat(snowflake.lastLogin.has("PASSWORD")).isFalse();
  }

  @Test
  void keyFileSignsTheLogin() throws Exception {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    String pem =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(key));
    Path file = Files.writeString(folder.resolve("key.p8"), pem);

    other(Map.of("authenticator", "snowflake_jwt", "private_key_file", file.toString()))
        .rows("SELECT 1");

    assertThat(snowflake.lastLogin.path("AUTHENTICATOR").asText()).isEqualTo("SNOWFLAKE_JWT");
    assertThat(snowflake.lastLogin.path("TOKEN").asText().split("\\.", -1)).hasSize(3);
  }

  private Rig governed(String predicate) {
    return rig.table(
        "t",
        OVERWRITE + ", sink: {clustering: [name]}",
        ID_AND_NAME,
        "comment: Orders",
        "tags: [team=sales]",
        "acl: [{role: SELECT, grants: ['group:reader']}]",
        "rls: [{name: some, predicate: \"" + predicate + "\", grants: ['role:reader']}]");
  }

  private Cli.Result validate(Map<String, String> options) {
    return other(options).table("t", "", ID_AND_NAME).cli("validate");
  }

  private Rig other(Map<String, String> options) {
    return new Rig(folder.resolve("other"), rig.domain, with(options));
  }

  private static Map<String, Object> with(Map<String, String> changes) {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "url", "jdbc:snowflake://127.0.0.1:" + snowflake.service.port(),
                "account", "standin",
                "user", "lading",
                "password", SnowflakeStandIn.PASSWORD,
                "role", Account.OWNER,
                "ssl", "off",
                "disableOCSPChecks", "true",
                "disablePlatformDetection", "true",
                "CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false",
                "maxHttpRetries", "1"));
    options.putAll(changes);
    return Map.of("type", "jdbc", "options", options);
  }
}
