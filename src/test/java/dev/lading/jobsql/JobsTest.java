package dev.lading.jobsql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.cli.Cli;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.storage.BucketServer.Kind;
import dev.lading.storage.Content;
import dev.lading.storage.S3Server;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each clause does, with a DuckDB file as the catalog {@code lake}. */
class JobsTest {
  @AutoClose private static final S3Server S3 = new S3Server();

  @TempDir Path root;
  private final String bucket = S3.createBucket();
  private final Map<String, String> environment = new HashMap<>(S3.environment());

  @BeforeEach
  void declareCatalog() throws IOException {
    S3.reset();
    Files.writeString(
        Files.createDirectory(root.resolve("metadata")).resolve("application.sl.yml"),
        """
        version: 1
        application:
          connectionRef: lake
          connections:
            lake: {type: jdbc, options: {url: "jdbc:duckdb:%s/lake.db"}}
            drop: {type: s3}
        """
            .formatted(root));
  }

  private Cli.Result sql(String script, String... flags) throws IOException {
    Files.writeString(root.resolve("script.sql"), script.replace("s3://BUCKET", bucket));
    return new Cli(root, environment)
        .run(
            Stream.concat(
                    Stream.of("sql", "script.sql", "--reportFormat", "json"), Stream.of(flags))
                .toArray(String[]::new));
  }

  private JsonNode run(String script) throws IOException {
    Cli.Result result = sql(script);
    assertThat(result.exitStatus()).as("%s", result).isZero();
    return new ObjectMapper().readTree(result.out());
  }

  private static String job(String table, String options, String expectations) {
    return """
        CREATE TABLE lake.shop.t %s;
        CREATE JOB j %s AS COPY FROM S3 drop LOCATION = 's3://BUCKET/in/' INTO lake.shop.t %s;
        """
        .formatted(table, options, expectations);
  }

  private List<String> rows(String query) {
    Cli.Result result = Cli.in(root).run("query", "--format", "csv", query);
    assertThat(result.exitStatus()).as("%s", result).isZero();
    return result.out().lines().skip(1).toList();
  }

  private List<String> columns() {
    return rows(
        "SELECT column_name || ' ' || column_type FROM (DESCRIBE shop.t) WHERE column_name <> '_source_file'");
  }

  private void deliver(String name, String content) {
    S3.write(bucket + "/in/" + name, content);
  }

  private void deliver(String name, Content content) {
    S3.storage().put(bucket + "/in/" + name, content, null);
  }

  private String everythingWritten() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.endsWith("script.sql")) {
          all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
        }
      }
    }
    return all.toString();
  }

  @Test
  void takesOnlyWhatIsNewAndLeavesTheFiles() throws IOException {
    String script = job("()", "CONTENT_TYPE = JSON", "");
    deliver("m/orders.csv", "{\"id\":1}\n");
    S3.write(bucket + "/in_old/a.json", "{\"id\":9}\n");
    run(script);
    deliver("a-late-one", "{\"id\":2.5,\"city\":\"Oslo\"}\n");
    assertThat(run(script).at("/tables/0/rowsLoaded").asInt()).isOne();
    S3.reset();

    assertThat(run(script).at("/tables/0/rowsLoaded").asInt()).isZero();
    assertThat(S3.count(Kind.READ) + S3.count(Kind.FIND)).isZero();
    assertThat(rows("SELECT id, city FROM shop.t ORDER BY 1")).containsExactly("1.0,", "2.5,Oslo");
    assertThat(S3.storage().list(bucket + "/in", true)).hasSize(2);
  }

  @Test
  void twoJobsWithTheSameFileBothAppend() throws IOException {
    deliver("a.csv", "id\n1\n");
    S3.write(bucket + "/other/a.csv", "id\n1\n");
    String script =
        job("", "", "")
            + "CREATE SYNC JOB k AS COPY FROM S3 drop LOCATION = 's3://BUCKET/other/' INTO lake.shop.t";
    run(script);
    run(script);

    assertThat(rows("SELECT id FROM shop.t")).containsExactly("1", "1");
  }

  @Test
  void pathsGiveTheEventTime() throws IOException {
    for (String day : List.of("2024-02-29/23", "2024-03-01/06", "2024-03-02/00", "2024-03-03/00")) {
      deliver("day=" + day + "/a.csv", "id\n1\n");
    }
    deliver("day=2024-03-02/00/a.csv.bak", "id\n2\n");
    deliver("day=2024-02-30/00/a.csv", "id\n3\n");

    JsonNode report =
        run(
            job(
                "($event_time TIMESTAMP, $file_name STRING, $file_size BIGINT) PARTITIONED BY $event_date",
                """
                DATE_PATTERN = '''day=''yyyy-MM-dd/HH' FILE_PATTERN = '.*\\.csv'
                START_FROM = TIMESTAMP '2024-03-01 06:30:00' END_AT = TIMESTAMP '2024-03-02 12:00:00'
                """,
                ""));

    assertThat(
            rows(
                "SELECT \"$event_date\", \"$event_time\", \"$file_name\", \"$file_size\" FROM shop.t ORDER BY 1"))
        .containsExactly(
            "2024-03-01,2024-03-01 06:00:00+00,a.csv,5",
            "2024-03-02,2024-03-02 00:00:00+00,a.csv,5");
    assertThat(report.get("warnings").toString()).contains("leave 2 of its files alone");
  }

  @Test
  void nowIsTheFirstRun() throws IOException {
    String script = job("", "DATE_PATTERN = 'yyyy' START_FROM = NOW", "");
    deliver("2021/a.csv", "id\n1\n");
    deliver("2023/a.csv", "id\n2\n");
    deliver("2999/a.csv", "id\n3\n");
    assertThat(run(script).at("/tables/0/files/0/outcome").asText())
        .isEqualToIgnoringCase("waiting");
    Path firstRun = root.resolve("datasets/sql/job.j.txt");
    assertThat(firstRun).exists();
    Files.writeString(firstRun, "2023-06-01T00:00:00Z");
    run(script);

    assertThat(rows("SELECT id FROM shop.t")).containsExactly("2");
  }

  @Test
  void excludedValuesAreHashedAndNeverWritten() throws IOException {
    String script =
        job(
            "(qty BIGINT)",
            """
            EXCLUDE_COLUMNS = (customer.email, *password*)
            COLUMN_TRANSFORMATIONS = (hashed = MD5(customer.email), total = qty * price, card = right(card, 2))
            """,
            "");
    String record =
        "{\"qty\":%s,\"price\":1.5,\"card\":\"hush-42\",\"customer\":{\"name\":\"Ann\",\"email\":\"hush@a.b\"%s}}\n";
    deliver("1.json", record.formatted(2, "") + record.formatted("\"many\"", ""));
    JsonNode first = run(script);
    deliver("2.json", record.formatted(4, ",\"old_Password\":\"hush\""));
    run(script);

    assertThat(first.at("/tables/0/rowsRejected").asInt()).isOne();
    assertThat(
            rows(
                "SELECT hashed = md5('hush@a.b'), total, card, to_json(customer) ->> 'name' FROM shop.t ORDER BY qty"))
        .containsExactly("true,3.0,42,Ann", "true,6.0,42,Ann");
    assertThat(columns().toString())
        .containsPattern("total DECIMAL")
        .doesNotContain("email", "Password");
    assertThat(first + everythingWritten()).doesNotContain("hush");
  }

  @Test
  void nothingCanBeExcludedFromAJsonValue() throws IOException {
    deliver("1.json", "{\"who\":{\"email\":\"hush\"}}\n{\"who\":7}\n");

    Cli.Result result = sql(job("", "EXCLUDE_COLUMNS = (who.email)", ""));

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out()).contains("Exclude the whole column");
  }

  @Test
  void expectationsDropOrWarn() throws IOException {
    deliver("a.csv", "id,note\n-1,a\n,b\n5,{{c}}\n50,d\n");

    JsonNode report =
        run(
            job(
                "",
                "",
                """
                WITH EXPECTATION positive EXPECT id > 0 ON VIOLATION DROP
                WITH EXPECTATION plain EXPECT note <> '{{c}}' ON VIOLATION WARN
                """));

    assertThat(rows("SELECT note FROM shop.t ORDER BY 1")).containsExactly("b", "d", "{{c}}");
    assertThat(report.at("/tables/0/rowsFiltered").asInt()).isOne();
    assertThat(report.at("/tables/0/warnings").toString()).contains("plain");
  }

  @Test
  void aHeaderInTheJobMakesTheFirstRowData() throws IOException {
    deliver("a.txt", "7;x;-\n8;y;z\n");

    run(
        job(
            "(code STRING)",
            "CONTENT_TYPE = (TYPE = CSV HEADER = ('code', 'a', 'b') DELIMITER = ';' NULL_VALUE = '-')"
                + " COLUMN_TRANSFORMATIONS = (a = upper(a)) DELETE_FILES_AFTER_LOAD = TRUE",
            ""));

    assertThat(columns()).containsExactly("code VARCHAR", "b VARCHAR", "a VARCHAR");
    assertThat(rows("SELECT code, a, b FROM shop.t ORDER BY 1")).containsExactly("7,X,", "8,Y,z");
    assertThat(S3.storage().list(bucket, true)).isEmpty();
  }

  @Test
  void aConnectionsKeysAreUsedAndNotKept() throws IOException {
    environment.put("AWS_SECRET_ACCESS_KEY", "for-another-bucket");
    deliver("a.csv", "id\n1\n");
    String job = job("", "", "").replace("S3 drop", "S3 own");

    JsonNode report =
        run(
            "CREATE S3 CONNECTION own AWS_ACCESS_KEY_ID = '%s' AWS_SECRET_ACCESS_KEY = '%s';"
                    .formatted(S3Server.KEY_ID, S3Server.SECRET)
                + job);

    assertThat(rows("SELECT id FROM shop.t")).containsExactly("1");
    assertThat(report + everythingWritten()).doesNotContain(S3Server.SECRET, S3Server.KEY_ID);
    assertThat(sql(job).err()).contains("line 2, column 31: there is no connection own");
  }

  @Test
  void laterScriptsKnowEarlierOnes() throws IOException {
    environment.put("KEY", environment.put("AWS_SECRET_ACCESS_KEY", "for-another-bucket"));
    deliver("a.csv", "id\n1\n");
    String job = "CREATE JOB j AS COPY FROM S3 own LOCATION = 's3://BUCKET/in/' INTO lake.shop.t";
    assertThat(sql(job).err()).contains("there is no such table");

    run(
        "CREATE S3 CONNECTION own AWS_ACCESS_KEY_ID = '${AWS_ACCESS_KEY_ID}' AWS_SECRET_ACCESS_KEY = '${KEY}'");
    run("CREATE TABLE lake.shop.t (id STRING)");
    run(job);

    assertThat(columns()).containsExactly("id VARCHAR");
  }

  @Test
  void aFaultAnywhereInTheScriptStopsAllOfIt() throws IOException {
    deliver("a.csv", "id\n1\n");

    Cli.Result result =
        sql(
            job("", "", "")
                + """
                CREATE S3 CONNECTION safe READ_ONLY = TRUE;
                CREATE JOB k DELETE_FILES_AFTER_LOAD = TRUE
                    AS COPY FROM S3 safe LOCATION = 's3://BUCKET/' INTO lake.shop.t;
                """);

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains("script.sql, line 4, column 14", "READ_ONLY");
    assertThat(root.resolve("datasets")).doesNotExist();
  }

  /** No name has an extension, so only the clause can say what the files are. */
  @ParameterizedTest
  @ValueSource(strings = {"CSV", "TSV", "JSON", "XML", "PARQUET", "AVRO"})
  void eachContentTypeLoads(String type) throws Exception {
    deliver("a", sample(type));

    run(job("", "CONTENT_TYPE = " + type, ""));

    assertThat(columns()).containsExactly("id BIGINT", "city VARCHAR");
    assertThat(rows("SELECT id, city FROM shop.t ORDER BY 1"))
        .containsExactly("1,Oslo;N", "2,Rome");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TSV", "JSON", "XML", "PARQUET", "AVRO"})
  void autoKnowsAFileByItsContent(String type) throws Exception {
    deliver("a", sample(type));

    run(job("($row_number BIGINT)", "", ""));

    assertThat(rows("SELECT id, city, \"$row_number\" FROM shop.t ORDER BY 1"))
        .containsExactly("1,Oslo;N,1", "2,Rome,2");
  }

  private Content sample(String type) throws Exception {
    Path file = root.resolve("sample");
    switch (type) {
      case "CSV" -> Files.writeString(file, "id,city\n1,Oslo;N\n2,Rome\n");
      case "TSV" -> Files.writeString(file, "id\tcity\n1\tOslo;N\n2\tRome\n");
      case "JSON" ->
          Files.writeString(file, "[{\"id\":1,\"city\":\"Oslo;N\"},{\"id\":2,\"city\":\"Rome\"}]");
      case "XML" ->
          Files.writeString(
              file,
              "<all><one><id>1</id><city>Oslo;N</city></one><one><id>2</id><city>Rome</city></one></all>");
      case "PARQUET" -> {
        try (Session session = Session.open("", false, root, ZoneOffset.UTC)) {
          session.execute(
              "COPY (FROM (VALUES (1, 'Oslo;N'), (2, 'Rome')) AS t(id, city)) TO %s (FORMAT parquet)"
                  .formatted(Sql.text(file.toString())));
        }
      }
      default -> {
        Schema schema =
            SchemaBuilder.record("t")
                .fields()
                .requiredLong("id")
                .requiredString("city")
                .endRecord();
        try (DataFileWriter<GenericRecord> avro =
            new DataFileWriter<>(new GenericDatumWriter<>())) {
          avro.create(schema, file.toFile());
          avro.append(new GenericRecordBuilder(schema).set("id", 1L).set("city", "Oslo;N").build());
          avro.append(new GenericRecordBuilder(schema).set("id", 2L).set("city", "Rome").build());
        }
      }
    }
    return Content.of(file);
  }

  private static Content gzip(String text) {
    return output -> {
      try (OutputStream packed = new GZIPOutputStream(output)) {
        packed.write(text.getBytes(StandardCharsets.UTF_8));
      }
    };
  }

  @ParameterizedTest
  @CsvSource({"GZIP, packed, NONE", "NONE, plain, GZIP"})
  void aFileWithAnotherCompressionIsRefused(String declared, String loaded, String other)
      throws IOException {
    deliver("a.csv", "kind,id\nplain,1\n");
    deliver("b.csv", gzip("kind,id\npacked,2\n"));

    Cli.Result result = sql(job("", "COMPRESSION = " + declared, ""));

    assertThat(result.exitStatus()).isEqualTo(3);
    assertThat(result.out()).contains("its compression is " + other);
    assertThat(rows("SELECT kind FROM shop.t")).containsExactly(loaded);
  }

  @Test
  void systemColumnsSayHowEachRecordWasRead() throws IOException {
    String script =
        job(
            "(id BIGINT, $row_number BIGINT, $column_count BIGINT, $compression STRING, $compressed_file_name STRING)",
            "COMPRESSION = AUTO",
            "WITH EXPECTATION wanted EXPECT id <> 2 ON VIOLATION DROP");
    deliver("a.csv", "id,note\n1,\"two\nlines\"\n2,x\n?,y\n3,z\n");
    deliver("b.csv.gz", gzip("id,note,more\n5,x,y\n"));
    run(script);
    deliver("a.csv", "id,note\n1,\"two\nlines\"\n2,x\n?,y\n3,z\n4,added\n");
    run(script);

    assertThat(
            rows(
                "SELECT id, \"$row_number\", \"$column_count\", \"$compression\", \"$compressed_file_name\" FROM shop.t ORDER BY 1"))
        .containsExactly("1,1,2,NONE,", "3,4,2,NONE,", "4,5,2,NONE,", "5,1,3,GZIP,b.csv.gz");
  }

  @Test
  void timesOfTheRunAndOfTheFileAreStored() throws IOException {
    deliver("a.csv", "id\n1\n");
    long written = S3.storage().list(bucket + "/in", true).get(0).modified().toEpochMilli();
    long before = System.currentTimeMillis();

    run(
        job(
            "($commit_time TIMESTAMP, $event_timestamp TIMESTAMP, $source_time TIMESTAMP, $file_last_modified BIGINT)",
            "",
            ""));

    assertThat(
            rows(
                "SELECT \"$file_last_modified\", \"$source_time\" = \"$commit_time\", \"$event_timestamp\" = \"$commit_time\" FROM shop.t"))
        .containsExactly(written + ",true,true");
    assertThat(Long.parseLong(rows("SELECT epoch_ms(\"$commit_time\") FROM shop.t").get(0)))
        .isBetween(before, System.currentTimeMillis());
  }

  @Test
  void quotesAreEscapedAsTheJobSays() throws IOException {
    deliver("a.csv", "id,note\n1,\"a~\"b\"\n");

    run(job("", "CONTENT_TYPE = (TYPE = CSV QUOTE_ESCAPE_CHAR = '~' INFER_TYPES = TRUE)", ""));

    assertThat(rows("SELECT id FROM shop.t WHERE note = 'a\"b'")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMPRESSION = GZIP", "TABLE_DATA_RETENTION = 3 DAYS"})
  void whatOnlyALakeCanDoIsRefusedElsewhere(String option) throws IOException {
    Cli.Result result = sql(job("PARTITIONED BY $event_date " + option, "", ""));

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains("line 1, column 53", option.split(" ", 2)[0] + " in duckdb");
  }

  @Test
  void aDryRunWritesNothing() throws IOException {
    deliver("a.csv", "id\n1\n");

    Cli.Result result =
        sql(job("", "DELETE_FILES_AFTER_LOAD = TRUE END_AT = NOW", ""), "--dry-run");

    assertThat(new ObjectMapper().readTree(result.out()).at("/tables/0/rowsLoaded").asInt())
        .isOne();
    assertThat(root.resolve("datasets")).doesNotExist();
    assertThat(S3.storage().list(bucket, true))
        .extracting(StoredFile::name)
        .containsExactly("a.csv");
  }
}
