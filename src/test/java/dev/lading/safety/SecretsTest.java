package dev.lading.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.storage.S3Server;
import dev.lading.warehouse.standin.LoopbackService;
import dev.lading.warehouse.standin.LoopbackService.Answer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plants a secret, runs the commands, and searches all that they print, log and write. Failures
 * leak most, so the server refuses everyone. Each secret is tried as it is, and with the line break
 * that a Secret made from a file ends in.
 */
class SecretsTest {
  private static final String SECRET = "pLanted0secret";
  private static final String SNOWFLAKE =
      "url: 'jdbc:snowflake://127.0.0.1:{{PORT}}', account: a, user: u, ssl: 'off', maxHttpRetries: '1', disableOCSPChecks: 'true', disablePlatformDetection: 'true'";
  private static final String DATABRICKS =
      "url: 'jdbc:databricks://127.0.0.1:{{PORT}};ssl=0;httpPath=/sql/1.0/warehouses/abc123";
  private static final String BIGQUERY = "projectId: p, endpoint: 'http://127.0.0.1:{{PORT}}'";
  private static final String REST = "catalog: rest, uri: 'http://127.0.0.1:{{PORT}}'";

  private static LoopbackService server;

  private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
  private final Handler log = new StreamHandler(logged, new SimpleFormatter());
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Cli.Result> results = new ArrayList<>();
  private Folder root;

  @BeforeAll
  static void start() throws IOException {
    server = new LoopbackService();
    // Snowflake refuses in the body, and any other status would be tried again.
    Map<String, Object> refusal =
        Map.of("success", false, "code", "390100", "message", "Incorrect", "data", Map.of());
    server.route("POST", "/session/v1/login-request", request -> Answer.of(200, refusal));
    for (String method : List.of("GET", "HEAD", "POST", "PUT")) {
      server.route(method, ".*", request -> Answer.of(401, null));
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void listen(@TempDir Path folder) throws IOException {
    root = new Folder(folder);
    root.write("datasets/incoming/d/t.csv", "id\n1\n");
    environment.putAll(Map.of("PORT", "" + server.port(), "S", SECRET, "LADING_DEBUG", "1"));
    System.setOut(new PrintStream(logged, true, UTF_8));
    System.setErr(System.out);
    Logger.getLogger("").addHandler(log);
  }

  @AfterEach
  void search() throws IOException {
    log.flush();
    Logger.getLogger("").removeHandler(log);
    System.setOut(out);
    System.setErr(err);
    assertThat(results).isNotEmpty();
    List<String> outputs = new ArrayList<>(List.of(results.toString(), logged.toString(UTF_8)));
    for (Path file : root.files()) {
      if (!file.toFile().getName().equals("planted")) {
        outputs.add(file + ": " + Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(
            outputs.stream()
                .flatMap(String::lines)
                .filter(line -> line.contains(SECRET))
                .distinct())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc, options: {url: 'jdbc:postgresql://127.0.0.1:{{PORT}}?password={{S}}'}",
        "jdbc, options: {url: 'jdbc:postgresql://127.0.0.1:{{PORT}}/db?password={{S}}%'}",
        "jdbc, options: {url: 'jdbc:postgresql://u:{{S}}@127.0.0.1:99999/db'}",
        "jdbc, options: {url: 'postgres://u:{{S}}@127.0.0.1/db'}",
        "jdbc, options: {url: 'jdbc:postgresql://127.0.0.1:99999/db', password: '{{S}}', sslpassword: '{{S}}'}",
        "jdbc, options: {url: 'jdbc:duckdb:{{SL_ROOT}}/w.db', preActions: \"CREATE SECRET (TYPE http BEARER_TOKEN '{{S}}')\"}",
        "jdbc, options: {" + SNOWFLAKE + ", password: '{{S}}'}",
        "jdbc, options: {" + SNOWFLAKE + ", authenticator: oauth, token: '{{S}}'}",
        "jdbc, options: {"
            + SNOWFLAKE
            + ", authenticator: snowflake_jwt, private_key_base64: '{{S}}', private_key_pwd: '{{S}}'}",
        "jdbc, options: {" + DATABRICKS + "', token: '{{S}}'}",
        "jdbc, options: {" + DATABRICKS + ";AuthMech=3;PWD={{S}}'}",
        "bigquery, options: {" + BIGQUERY + ", authType: ACCESS_TOKEN, gcpAccessToken: '{{S}}'}",
        "bigquery, options: {"
            + BIGQUERY
            + ", authType: SERVICE_ACCOUNT_JSON_KEY_BASE64, jsonKeyBase64: '{{S}}'}",
        "bigquery, options: {"
            + BIGQUERY
            + ", authType: SERVICE_ACCOUNT_JSON_KEYFILE, jsonKeyfile: '{{S}}'}",
        "bigquery, options: {"
            + BIGQUERY
            + ", authType: USER_CREDENTIALS, clientId: c, clientSecret: '{{S}}', refreshToken: '{{S}}', tokenEndpoint: 'http://127.0.0.1:{{PORT}}/token'}",
        "jdbc, options: {"
            + SNOWFLAKE
            + ", authenticator: oauth_client_credentials, oauthClientId: c, oauthClientSecret: '{{S}}', oauthTokenRequestUrl: 'http://127.0.0.1:{{PORT}}/token'}",
        "iceberg, options: {" + REST + ", token: '{{S}}'}",
        "iceberg, options: {" + REST + ", credential: 'id:{{S}}'}",
        "iceberg, options: {catalog: jdbc, warehouse: w, uri: 'jdbc:postgresql://127.0.0.1:99999/db?password={{S}}', jdbc.password: '{{S}}'}",
        "iceberg, options: {warehouse: 's3://lake', s3.endpoint: 'http://127.0.0.1:{{PORT}}', client.region: us-east-1, s3.access-key-id: id, s3.secret-access-key: '{{S}}', s3.session-token: '{{S}}'}"
      })
  void inAConnectionThatFails(String connection) throws IOException {
    connect(connection);

    for (String secret : List.of(SECRET, SECRET + "\n")) {
      environment.put("S", secret);
      fail("autoload", "--reportFormat=html");
      fail("query", "SELECT * FROM d.t");
      run("validate");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc, options: {" + SNOWFLAKE + "}",
        "jdbc, options: {" + DATABRICKS + "'}",
        "bigquery, options: {" + BIGQUERY + "}"
      })
  void asAnAccessToken(String connection) throws IOException {
    connect(connection);

    fail("autoload", "--accessToken", SECRET);
    fail("autoload", "--accessToken", SECRET + "\n");
    fail("autoload", "--accesToken", SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3://b | AWS_SECRET_ACCESS_KEY | %2$s
          s3://b | AWS_SESSION_TOKEN | %2$s
          gs://b | UNUSED | %2$s
          abfss://b@a.dfs.core.windows.net | AZURE_STORAGE_CONNECTION_STRING | AccountName=a;AccountKey=%2$s;BlobEndpoint=%1$s/a
          abfss://b@a.dfs.core.windows.net | AZURE_STORAGE_CONNECTION_STRING | BlobEndpoint=%1$s/a;SharedAccessSignature=sv=1&sig=%2$s
          abfss://b@a.dfs.core.windows.net | AZURE_STORAGE_CONNECTION_STRING | BlobEndpoint=%1$s/a;%2$s
          """)
  void inABucketsCredentials(String bucket, String variable, String value) {
    String endpoint = "http://127.0.0.1:" + server.port();
    environment.putAll(
        Map.of(
            "SL_INCOMING",
            bucket,
            "STORAGE_EMULATOR_HOST",
            endpoint,
            "AWS_ENDPOINT_URL",
            endpoint,
            "AWS_REGION",
            "us-east-1",
            "AWS_ACCESS_KEY_ID",
            "id",
            "AWS_SECRET_ACCESS_KEY",
            "key"));

    for (String secret : List.of(SECRET, SECRET + "\n")) {
      environment.put(variable, value.formatted(endpoint, secret));
      fail("autoload", "--accessToken", secret);
    }
  }

  @Test
  void inAResourceThatLoadsAndOneThatFails() throws IOException {
    try (S3Server s3 = new S3Server()) {
      environment.put("LADING_CONNECTION_S3_SESSION_TOKEN", SECRET);
      String lake = s3.createBucket();
      for (String key : List.of(SECRET, S3Server.SECRET)) {
        environment.put("LADING_CONNECTION_S3_SECRET_ACCESS_KEY", key);
        root.write(
            "planted",
            """
            apiVersion: lading.dev/v1alpha1
            kind: AutoLoad
            spec:
              root: .
              options: {unused: %s}
              connection:
                type: iceberg
                options: {warehouse: '%s', s3.endpoint: '%s', client.region: us-east-1, s3.access-key-id: %s}
                secretOptions:
                  s3.secret-access-key: {name: lake, key: key}
                  s3.session-token: {name: lake, key: token}
            """
                .formatted(SECRET, lake, s3.endpoint(), S3Server.KEY_ID));
        String name = "" + results.size();
        run("run", "planted", "--reportFile=report" + name, "--terminationMessage=summary" + name);
      }

      assertThat(results).extracting(Cli.Result::exitStatus).last().isEqualTo(0);
      assertThat(results.get(0).exitStatus()).isNotZero();
      assertThat(s3.storage().list(lake, true))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(s3.read(file.path())).doesNotContain(SECRET, S3Server.SECRET));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"= '%s';", "= %s;", "'%s';", "= '%s", "= 'key' '%s';"})
  void inAJobsSql(String spelling) throws IOException {
    environment.putAll(
        Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.port(), "AWS_REGION", "us-east-1"));
    connect("jdbc, options: {url: 'jdbc:duckdb:{{SL_ROOT}}/w.db'}");
    root.write(
        "planted",
        """
        CREATE S3 CONNECTION c AWS_ACCESS_KEY_ID = 'id' AWS_SECRET_ACCESS_KEY %s
        CREATE TABLE w.d.t();
        CREATE JOB j AS COPY FROM S3 c BUCKET = 'b' INTO w.d.t;
        """
            .formatted(spelling.formatted(SECRET)));

    fail("sql", "planted");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "application: {connections: {w: {options: {password: \"%s}}}}",
        "application: {connections: {w: {options: {password: %s: x}}}}",
        "application: {connections: {w: {options: {password: [%s]}}}}",
        "application: {connections: {w: {options: %s}}}",
        "application: {connections: {w: {options: {password: *%s}}}}",
        "application: {connections: {w: {options: {password: '%s {%% x'}}}}",
        "kind: AutoLoad\nspec: {connection: {options: {password: \"%s}}}",
        "kind: AutoLoad\napiVersion: lading.dev/v1alpha1\nspec: {connection: {options: %s}}"
      })
  void inYamlWithAMistake(String yaml) throws IOException {
    root.write("planted", yaml.formatted(SECRET));
    Path settings =
        Files.createDirectory(root.path().resolve("metadata")).resolve("application.sl.yml");
    Files.createSymbolicLink(settings, root.path().resolve("planted"));

    fail(yaml.startsWith("kind") ? new String[] {"run", "planted"} : new String[] {"validate"});

    Files.delete(settings);
  }

  private void connect(String connection) throws IOException {
    root.write(
        "metadata/application.sl.yml",
        "application: {connectionRef: w, connections: {w: {type: %s } } }".formatted(connection));
  }

  private void fail(String... arguments) {
    Cli.Result result = run(arguments);
    assertThat(result.exitStatus()).as("%s", result).isNotZero();
  }

  private Cli.Result run(String... arguments) {
    results.add(new Cli(root.path(), environment).run(arguments));
    return results.get(results.size() - 1);
  }
}
