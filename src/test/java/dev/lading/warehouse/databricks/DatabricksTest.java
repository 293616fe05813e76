package dev.lading.warehouse.databricks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.load.Rig;
import dev.lading.report.Report;
import dev.lading.transform.TaskContract;
import dev.lading.warehouse.CopyingContract;
import dev.lading.warehouse.databricks.DatabricksStandIn.Mishap;
import dev.lading.warehouse.standin.TokenEndpoint;
import dev.lading.warehouse.standin.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real driver, against a stand-in. */
class DatabricksTest extends CopyingContract implements TaskContract {
  /** The driver's own switch, without which OAuth goes to port 443 whatever the url says. */
  private static final String TEST_MODE = "isFakeServiceTest";

  private static DatabricksStandIn databricks;

  @BeforeAll
  static void start(@TempDir Path volumes) throws Exception {
    databricks = new DatabricksStandIn(volumes);
  }

  @AfterAll
  static void stop() throws Exception {
    databricks.close();
  }

  @AfterEach
  void nothingWasUnknownOrLeftBehind() {
    assertThat(databricks.service.takeSurprises()).isEmpty();
    assertThat(databricks.mishaps).isEmpty();
    assertThat(databricks.workspace.volumes()).noneMatch(name -> name.contains(rig.domain));
  }

  @Override
  protected Map<String, Object> connection() {
    return with("s3cret");
  }

  @Override
  protected String json(String column) {
    return "TO_JSON(" + column + ")";
  }

  @Override
  protected Traffic traffic() {
    return databricks.traffic;
  }

  @Override
  protected void loseNextCommitAnswer(boolean landed) {
    databricks.mishaps.put("BEGIN ATOMIC", landed ? Mishap.ANSWER_LOST : Mishap.REQUEST_LOST);
  }

  @Override
  protected Map<String, Object> reading(String url, Path objects) {
    databricks.workspace.externalLocations.put(url, objects);
    return with(Map.of("token", "s3cret", "externalLocation", url));
  }

  @Test
  void scriptThatIsPostedTwiceStagesEachRowOnce() {
    databricks.mishaps.put("INSERT OVERWRITE", Mishap.POSTED_TWICE);

    rig.table("t", "loader: native", ID_AND_NAME, "filter: id > 0")
        .land("t_1.csv", "id,name", "1,a")
        .load();

    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({
    "BEGIN ATOMIC, POSTED_TWICE",
    "COPY INTO, POSTED_TWICE",
    "ALTER TABLE, POSTED_TWICE",
    "COPY INTO, ANSWER_LOST",
    "BEGIN ATOMIC, CONFLICT"
  })
  void mishapLeavesEachRowOnce(String statement, Mishap mishap) {
    rig.land("t_1.csv", "id,name", "1,a").load();
    databricks.mishaps.put(statement, mishap);

    assertThat(rig.land("t_2.csv", "id,name,more", "2,b,c").load().rowsLoaded()).isEqualTo(1);
    assertThat(rig.rows("SELECT id FROM @t ORDER BY id")).containsExactly("1", "2");
    assertThat(rig.rows("SELECT COUNT(*) FROM @audit.files")).containsExactly("2");
  }

  @Test
  void wholeNumbersBecomeDecimalsInPlace() {
    rig.land("t_1.csv", "id,amount", "1,2").load();

    assertThat(rig.land("t_2.csv", "id,amount", "2,2.5").load().warnings()).isEmpty();
    assertThat(rig.rows("SELECT amount FROM @t ORDER BY id")).containsExactly("2.0", "2.5");
  }

  @Test
  void designComesBeforeTheRowsAndCommentsAreSetOnce() {
    rig.table(
        "t",
        "sink: {partition: [name]}",
        "{name: id, type: long, comment: \"it's the id\"}, {name: name}",
        "comment: Orders",
        "tags: [team=sales]",
        "acl: [{role: SELECT, grants: ['group:readers']}]");
    traffic().clear();
    rig.land("t_${1}.csv", "id,name", "1,a").load();
    assertThat(String.join("\n", traffic().statements()))
        .containsSubsequence(
            "CLUSTER BY (`name`)", "IS 'Orders'", "'team' = 'sales'", "GRANT SELECT", "BEGIN");
    assertThat(rig.rows("SELECT path FROM @audit.files")).containsExactly("t_${1}.csv");

    traffic().clear();
    rig.land("t_2.csv", "id,name", "2,b").load();
    assertThat(traffic().statements()).noneMatch(sql -> sql.startsWith("COMMENT"));
  }

  @Test
  void rowPoliciesFilterAViewThatFollowsTheYamlAndHasTheGrants() {
    Rig reader = other("r3ader");
    filtered("id < 5").land("t_1.csv", "id,name", "1,a", "7,b").load();
    assertThat(reader.rows("SELECT * FROM @t_rls")).containsExactly("1,a");
    assertThat(rig.rows("SELECT * FROM @t_rls")).isEmpty();

    filtered("id > 5").land("t_2.csv", "id,name", "2,c").load();

    assertThat(reader.rows("SELECT * FROM @t_rls")).containsExactly("7,b");
    assertThat(rig.rows("SHOW GRANTS ON TABLE @t_rls")).containsOnly("readers,SELECT");
    assertThat(rig.rows("SHOW GRANTS ON TABLE @t")).isEmpty();
  }

  @Test
  void rowPolicyThatAReaderCouldGoAroundFailsTheLoad() {
    rig.table("t", "", ID_AND_NAME, "acl: [{role: SELECT, grants: ['group:readers']}]")
        .land("t_1.csv", "id,name", "1,a")
        .load();

    Report report = filtered("id < 5").land("t_2.csv", "id,name", "7,b").attempt();

    assertThat(report.problems().get(0).message()).contains("readers may read all of");
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  @AfterEach
  void leaveTheDriversTestMode() {
    System.clearProperty(TEST_MODE);
  }

  @Test
  void servicePrincipalSignsInWithItsSecretOrItsKey() throws Exception {
    System.setProperty(TEST_MODE, "true");
    Path key = Files.writeString(folder.resolve("key.pem"), TokenEndpoint.privateKey());
    Map<String, String> secret =
        Map.of("OAuth2ClientId", "lading", "OAuth2Secret", TokenEndpoint.SECRET);
    Map<String, String> pair =
        Map.of("OAuth2ClientId", "lading", "Auth_JWT_Key_File", key.toString(), "Auth_KID", "1");

    for (Map<String, String> options : List.of(secret, pair)) {
      assertThat(
              new Rig(folder.resolve("other"), rig.domain, with(options))
                  .rows("SELECT CURRENT_USER()"))
          .containsExactly(Workspace.OWNER);
    }
    Cli.Result refused =
        new Rig(
                folder.resolve("other"),
                rig.domain,
                with(Map.of("OAuth2ClientId", "lading", "OAuth2Secret", "wr0ng")))
            .land("t_1.csv", "id", "1")
            .cli("autoload");
    assertThat(refused.exitStatus()).as("%s", refused).isEqualTo(2);
    assertThat(refused.toString()).doesNotContain("wr0ng");
  }

  @Test
  void podsOwnTokenIsExchangedForOneOfTheWorkspace() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), TokenEndpoint.POD_TOKEN);
    Map<String, String> options =
        Map.of("tokenFile", token.toString(), "Identity_Federation_Client_Id", "lading");

    assertThat(
            new Rig(folder.resolve("other"), rig.domain, with(options))
                .rows("SELECT CURRENT_USER()"))
        .containsExactly(Workspace.OWNER);
    assertThat(databricks.tokens.lastGrant()).isEqualTo("token-exchange");
  }

  @Test
  void validateNamesTheReasonAndNoSecret() {
    Cli.Result unentitled = other("r3ader").cli("validate");
    Cli.Result unknown = other("wr0ng").cli("validate");

    assertThat(unentitled.exitStatus()).as("%s", unentitled).isEqualTo(2);
    assertThat(unentitled.out()).contains("connection target", "PERMISSION_DENIED");
    assertThat(unknown.exitStatus()).as("%s", unknown).isEqualTo(2);
    assertThat(unknown.out()).contains("Invalid access token").doesNotContain("wr0ng");
  }

  @Test
  void accessTokenTakesThePlaceOfTheConnectionsOwn() {
    Rig stale = other("wr0ng").land("t_1.csv", "id,name", "1,a");

    Cli.Result result = stale.cli("autoload", "--accessToken", "s3cret");

    assertThat(result.exitStatus()).as("%s", result).isZero();
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  private Rig other(String token) {
    return new Rig(folder.resolve(token), rig.domain, with(token)).table("t", "", ID_AND_NAME);
  }

  private Rig filtered(String predicate) {
    return rig.table(
        "t",
        "",
        ID_AND_NAME,
        "acl: [{role: SELECT, grants: ['group:readers']}]",
        "rls: [{name: few, predicate: " + predicate + ", grants: ['group:readers', 'user:ann']}]");
  }

  private static Map<String, Object> with(String token) {
    return with(Map.of("token", token));
  }

  private static Map<String, Object> with(Map<String, String> more) {
    Map<String, String> options = new HashMap<>(more);
    options.put(
        "url",
        "jdbc:databricks://127.0.0.1:%s;ssl=0;AuthMech=3;httpPath=/sql/1.0/warehouses/abc123;UseThriftClient=0;EnableTelemetry=0;EnableThriftNativeMetadata=0"
            .formatted(databricks.service.port()));
    return Map.of("type", "jdbc", "options", options);
  }

  @Test
  void valueThatAColumnWouldRoundRefusesItsFile() {
    rig.table("u", "", ID_AND_NAME).land("u_1.csv", "id,name", "1,a").load();
    administer(
        "CREATE TABLE IF NOT EXISTS @t (`amount` FLOAT) TBLPROPERTIES ('delta.feature.catalogManaged' = 'supported')");

    requireRefusalOfRounding("double", "0.1", "3.14159265358979");
  }
}
