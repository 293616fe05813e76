package dev.lading.warehouse.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lading.cli.Cli;
import dev.lading.cli.Lading;
import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.transform.TaskContract;
import dev.lading.warehouse.CopyingContract;
import dev.lading.warehouse.Pod;
import dev.lading.warehouse.snowflake.SnowflakeStandIn.Mishap;
import dev.lading.warehouse.standin.TokenEndpoint;
import dev.lading.warehouse.standin.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void sessionThatMissesAnothersCommitCannotFollowIt() {
    rig.table("t", "", "{name: id, type: long}").land("t_1.csv", "id", "1").load();
    rig.land("t_2.csv", "id", "2");
    TableName table = new TableName(rig.domain, "t");
    Column id = new Column("id", Scalar.LONG);

    assertThatThrownBy(() -> rig.inWarehouse(older -> write(older, table, 1, id, rig::load)))
        .hasMessageContaining("Another run has just loaded");

    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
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
  void siblingTakesTheNotNullOfItsColumnOnlyIfTheYamlKeepsThatRule() {
    rig.table("u", "", ID_AND_NAME).land("u_1.csv", "id,name", "1,a").load();
    administer("CREATE TABLE @t (\"CODE\" NUMBER(19,0) NOT NULL)");

    Report refused = rig.table("t", "", "{name: code}").land("t_1.csv", "code", "x").attempt();
    rig.table("t", "", "{name: code, required: true}").load();

    assertThat(refused.exitStatus()).as("%s", refused).isEqualTo(3);
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("null,x");
  }

  @Override
  protected Map<String, Object> reading(String url, Path objects) {
    snowflake.account.externalStages.put("@raw.landing", objects);
    return with(Map.of("externalStage", "raw.landing", "externalStageUrl", url));
  }

  @Test
  void maskedColumnGetsNoSiblingThatWouldShowItsValues() {
    rig.land("t_1.csv", "id,pin", "1,7").load();
    administer("ALTER TABLE @t ALTER COLUMN \"PIN\" SET MASKING POLICY hidden");

    Report report = rig.land("t_2.csv", "id,pin", "2,007").attempt();

    assertThat(report.problems().get(0).message()).contains("PIN", "masking policy");
    assertThat(rig.rows("SELECT * FROM @t")).containsExactly("1,7,t_1.csv");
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

    assertThat(rig.cli("autoload", "--accessToken", SnowflakeStandIn.TOKEN).exitStatus()).isZero();
    assertThat(snowflake.lastLogin.path("AUTHENTICATOR").asText()).isEqualTo("OAUTH");
    assertThat(snowflake.lastLogin.path("TOKEN").asText()).isEqualTo(SnowflakeStandIn.TOKEN);
    assertThat(snowflake.lastLogin.has("PASSWORD")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "snowflake_jwt,             private_key_file,   SNOWFLAKE_JWT",
    "snowflake_jwt,             private_key_base64, SNOWFLAKE_JWT",
    "oauth,                     token,              OAUTH",
    "programmatic_access_token, token,              PROGRAMMATIC_ACCESS_TOKEN",
    "oauth_client_credentials,  oauthClientSecret,  OAUTH"
  })
  void eachWayToLogInIsAccepted(String authenticator, String option, String heard)
      throws Exception {
    String key = TokenEndpoint.privateKey();
    Map<String, String> secrets =
        Map.of(
            "private_key_file",
            Files.writeString(folder.resolve("key.p8"), key).toString(),
            "private_key_base64",
            Base64.getEncoder().encodeToString(key.getBytes(UTF_8)),
            "token",
            SnowflakeStandIn.TOKEN,
            "oauthClientSecret",
            TokenEndpoint.SECRET);
    Rig other =
        other(
            Map.of(
                "authenticator",
                authenticator,
                option,
                secrets.get(option),
                "password",
                "unused",
                "oauthClientId",
                "lading",
                "oauthTokenRequestUrl",
                snowflake.tokens.url()));

    assertThat(other.rows("SELECT 1")).containsExactly("1");
    assertThat(snowflake.lastLogin.path("AUTHENTICATOR").asText()).isEqualTo(heard);
  }

  /** In a process of its own, since the driver takes further hosts only from its environment. */
  @Test
  void podLogsInWithItsOwnIdentity() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), TokenEndpoint.POD_TOKEN);
    Rig pod =
        other(
            Map.of(
                "authenticator",
                "workload_identity",
                "workloadIdentityProvider",
                "OIDC",
                "tokenFile",
                token.toString()));
    ProcessBuilder query =
        Pod.java(pod, Lading.class, "query", "--root", pod.root.toString(), "SELECT 1");
    query.environment().put("SNOWFLAKE_WIF_ALLOWED_HOST_SUFFIXES", "127.0.0.1");

    assertThat(query.start().waitFor()).isZero();
    assertThat(snowflake.lastLogin.path("AUTHENTICATOR").asText()).isEqualTo("WORKLOAD_IDENTITY");
    assertThat(snowflake.lastLogin.path("PROVIDER").asText()).isEqualTo("OIDC");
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

  @Test
  void timeThatAColumnWouldRoundRefusesItsFile() {
    rig.table("u", "", ID_AND_NAME).land("u_1.csv", "id,name", "1,a").load();
    administer("CREATE TABLE @t (\"AMOUNT\" TIMESTAMP_NTZ(0))");

    requireRefusalOfRounding("iso_date_time", "2024-03-01T10:00:00Z", "2024-03-01T10:00:00.6Z");
  }
}
