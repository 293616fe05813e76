package dev.lading.warehouse.bigquery;

import static dev.lading.warehouse.standin.LoopbackService.JSON;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lading.engine.Sql;
import dev.lading.warehouse.bigquery.GoogleSql.Refusal;
import dev.lading.warehouse.standin.Database;
import dev.lading.warehouse.standin.Grammar;
import dev.lading.warehouse.standin.LoopbackService;
import dev.lading.warehouse.standin.LoopbackService.Answer;
import dev.lading.warehouse.standin.LoopbackService.Request;
import dev.lading.warehouse.standin.TokenEndpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** BigQuery's REST API on loopback, with its jobs run on DuckDB. */
final class StandIn implements AutoCloseable {
  static final String TOKEN = "t0ken-of-the-test";
  private static final String BASE = "/bigquery/v2/projects/test";
  private static final String TABLE = BASE + "/datasets/([^/]+)/tables/([^/]+)";
  private static final int PAGE = 3;

  final LoopbackService service = new LoopbackService();
  final TokenEndpoint tokens = new TokenEndpoint(service, TOKEN);
  final Catalog catalog = new Catalog(new Database());
  final List<JsonNode> started = new CopyOnWriteArrayList<>();
  final AtomicLong uploadedBytes = new AtomicLong();

  /** What becomes of the next commits: {@code lost}, {@code unheard}, or a job's error reason. */
  final Queue<String> mishaps = new ConcurrentLinkedQueue<>();

  /** The local folder behind each folder of Cloud Storage. */
  final Map<String, Path> buckets = new ConcurrentHashMap<>();

  private final Map<String, ObjectNode> jobs = new ConcurrentHashMap<>();
  private final Map<String, Database.Result> results = new ConcurrentHashMap<>();
  private final Map<String, Map.Entry<JsonNode, ByteArrayOutputStream>> uploads =
      new ConcurrentHashMap<>();

  StandIn() throws IOException, SQLException {
    route("POST", BASE + "/jobs", request -> insert(request.json(), null));
    route("GET", BASE + "/jobs/(.+)", request -> Answer.of(200, jobs.get(request.path().group(1))));
    route("GET", BASE + "/queries/(.+)", this::results);
    route("POST", "/upload" + BASE + "/jobs", this::startUpload);
    route("PUT", "/session/(.+)", this::upload);
    route(
        "GET",
        BASE + "/datasets/([^/]+)",
        request ->
            Answer.of(
                200,
                Map.of(
                    "datasetReference",
                    Map.of("projectId", "test", "datasetId", dataset(request)))));
    route("GET", BASE + "/datasets/([^/]+)/tables", this::list);
    route("GET", BASE + "/datasets/_results/tables/([^/]+)/data", this::results);
    route("GET", TABLE, request -> Answer.of(200, catalog.get(table(request))));
    route(
        "POST",
        BASE + "/datasets/([^/]+)/tables",
        request -> {
          List<String> table =
              List.of(dataset(request), request.json().at("/tableReference/tableId").asText());
          catalog.create(table, request.json());
          return Answer.of(200, catalog.get(table));
        });
    route(
        "PATCH",
        TABLE,
        request -> {
          catalog.patch(table(request), request.json());
          return Answer.of(200, catalog.get(table(request)));
        });
    route(
        "DELETE",
        TABLE,
        request -> {
          catalog.drop(table(request));
          return Answer.of(204, null);
        });
  }

  private void route(String method, String path, LoopbackService.Handler handler) {
    service.route(
        method,
        path,
        request -> {
          try {
            return ("Bearer " + TOKEN).equals(request.headers().getFirst("Authorization"))
                ? handler.answer(request)
                : error(401, "authError", "Request had invalid authentication credentials.");
          } catch (Refusal e) {
            return error(e.reason.equals("notFound") ? 404 : 400, e.reason, e.getMessage());
          }
        });
  }

  private Answer insert(JsonNode request, byte[] content) throws IOException, SQLException {
    ObjectNode job = request.deepCopy();
    String sql = job.at("/configuration/query/query").asText();
    if (job.at("/configuration/dryRun").asBoolean()) {
      job.withObject("/statistics/query")
          .put("statementType", sql.matches("(?s)(SELECT|WITH) .*") ? "SELECT" : "OTHER");
      return Answer.of(200, job);
    }
    String id = job.at("/jobReference/jobId").asText();
    GoogleSql.require(
        id.matches("[\\w-]{1,1024}") && sql.length() < 1 << 20,
        "Invalid job id, or the query is too large");
    job.withObject("/status").put("state", "RUNNING");
    job.withObject("/statistics").put("creationTime", Long.toString(System.currentTimeMillis()));
    if (jobs.putIfAbsent(id, job.deepCopy()) != null) {
      return error(409, "duplicate", "Already Exists: Job test:" + id);
    }
    String mishap = sql.contains("COMMIT TRANSACTION") ? mishaps.poll() : null;
    if ("unheard".equals(mishap)) {
      jobs.remove(id);
      return Answer.LOST;
    }
    started.add(job.get("configuration"));
    try {
      if (mishap != null && !mishap.equals("lost")) {
        throw new Refusal(mishap, "The job met " + mishap);
      } else if (sql.isEmpty()) {
        job.withObject("/statistics/load")
            .put("outputRows", Long.toString(load(job.at("/configuration/load"), content)));
      } else {
        GoogleSql.require(
            !job.at("/configuration/query/useLegacySql").asBoolean(true), "This is not legacy SQL");
        results.put(id, GoogleSql.run(catalog, sql));
        job.withObject("/configuration/query")
            .set("destinationTable", Catalog.reference(List.of("_results", id)));
        if (sql.startsWith("INSERT")) {
          job.withObject("/statistics/query")
              .put("numDmlAffectedRows", Long.toString(results.get(id).changed()));
        }
      }
    } catch (Refusal e) {
      job.withObject("/status/errorResult").put("reason", e.reason).put("message", e.getMessage());
    }
    job.withObject("/status").put("state", "DONE");
    jobs.put(id, job);
    return "lost".equals(mishap) ? Answer.LOST : Answer.of(200, job);
  }

  private long load(JsonNode load, byte[] content) throws IOException, SQLException {
    List<String> table =
        List.of(
            load.at("/destinationTable/datasetId").asText(),
            load.at("/destinationTable/tableId").asText());
    List<List<String>> columns = catalog.columns(table);
    List<Path> files = new ArrayList<>();
    for (JsonNode uri : load.path("sourceUris")) {
      int name = uri.asText().lastIndexOf('/') + 1;
      files.add(buckets.get(uri.asText().substring(0, name)).resolve(uri.asText().substring(name)));
    }
    if (content != null) {
      files.add(Files.write(Files.createTempFile("bigquery", ".data"), content));
    }
    try {
      String source;
      if (load.get("sourceFormat").asText().equals("PARQUET")) {
        GoogleSql.require(
            columns.stream().noneMatch(column -> column.get(1).contains("JSON")),
            "Parquet cannot fill JSON");
        GoogleSql.require(
            load.at("/parquetOptions/enableListInference").asBoolean(),
            "Lists are records without inference");
        source = "BY NAME FROM read_parquet([%s])".formatted(Sql.texts(files));
      } else {
        String quote = load.path("quote").asText("\"");
        GoogleSql.require(
            quote.isEmpty() || load.path("allowQuotedNewlines").asBoolean(),
            "Missing close quote character");
        source =
            files.stream()
                .map(
                    file ->
                        Grammar.readingCsv(
                            file,
                            Sql.text(load.get("fieldDelimiter").asText()),
                            quote,
                            load.path("skipLeadingRows").asInt() == 1,
                            columns.size()))
                .collect(joining(" UNION ALL "));
      }
      return catalog.database.run("INSERT INTO " + Catalog.name(table) + " " + source).changed();
    } catch (SQLException e) {
      throw new Refusal(
          e.getMessage().contains("Catalog Error") ? "notFound" : "invalid",
          "Error while reading data: " + e.getMessage());
    } finally {
      if (content != null) {
        Files.delete(files.get(0));
      }
    }
  }

  private Answer startUpload(Request request) {
    String id = request.json().at("/jobReference/jobId").asText();
    uploads.put(id, Map.entry(request.json(), new ByteArrayOutputStream()));
    return new Answer(
        200, Map.of("Location", "http://127.0.0.1:" + service.port() + "/session/" + id), null);
  }

  private Answer upload(Request request) throws IOException, SQLException {
    String id = request.path().group(1);
    ByteArrayOutputStream received = uploads.get(id).getValue();
    received.write(request.body());
    uploadedBytes.addAndGet(request.body().length);
    return request.headers().getFirst("Content-Range").endsWith("/" + received.size())
        ? insert(uploads.remove(id).getKey(), received.toByteArray())
        : new Answer(308, Map.of("Range", "bytes=0-" + (received.size() - 1)), null);
  }

  private Answer results(Request request) {
    Database.Result result = results.get(request.path().group(1));
    ObjectNode page =
        JSON.createObjectNode()
            .put("jobComplete", true)
            .put("totalRows", Integer.toString(result.rows().size()));
    ArrayNode fields = page.withObject("/schema").putArray("fields");
    for (int column = 0; column < result.names().size(); column++) {
      fields.add(Catalog.field(result.names().get(column), result.types().get(column)));
    }
    for (List<String> row : page(result.rows(), request, page, "pageToken")) {
      ArrayNode cells = page.withArray("rows").addObject().putArray("f");
      for (int column = 0; column < row.size(); column++) {
        String value = row.get(column);
        boolean isInstant =
            value != null && fields.get(column).get("type").asText().equals("TIMESTAMP");
        cells.addObject().put("v", isInstant ? seconds(value) : value);
      }
    }
    return Answer.of(200, page);
  }

  private Answer list(Request request) throws SQLException {
    ObjectNode page = JSON.createObjectNode();
    for (String table :
        page(catalog.database.tables(dataset(request)), request, page, "nextPageToken")) {
      page.withArray("tables")
          .addObject()
          .put("type", "TABLE")
          .set("tableReference", Catalog.reference(List.of(request.path().group(1), table)));
    }
    return Answer.of(200, page);
  }

  /** Pages are tiny, so that every test follows tokens. */
  private static <T> List<T> page(List<T> all, Request request, ObjectNode page, String token) {
    String query = String.valueOf(request.query());
    int from =
        Math.min(
            all.size(),
            query.contains("pageToken=")
                ? Integer.parseInt(query.replaceAll(".*pageToken=(\\d+).*", "$1"))
                : 0);
    if (from + PAGE < all.size()) {
      page.put(token, Integer.toString(from + PAGE));
    }
    return all.subList(from, Math.min(all.size(), from + PAGE));
  }

  private String dataset(Request request) throws SQLException {
    String name = request.path().group(1);
    if (catalog
        .database
        .run("FROM duckdb_schemas() WHERE schema_name = " + Sql.text(name))
        .rows()
        .isEmpty()) {
      throw new Refusal("notFound", "Not found: Dataset test:" + name);
    }
    return name;
  }

  private static List<String> table(Request request) {
    return List.of(request.path().group(1), request.path().group(2));
  }

  private static String seconds(String timestamp) {
    Instant time =
        OffsetDateTime.parse(timestamp.replace(' ', 'T').replaceFirst("([+-]\\d\\d)$", "$1:00"))
            .toInstant();
    return BigDecimal.valueOf(time.getNano(), 9)
        .add(BigDecimal.valueOf(time.getEpochSecond()))
        .toPlainString();
  }

  private static Answer error(int status, String reason, String message) {
    return Answer.of(
        status,
        Map.of(
            "error",
            Map.of(
                "code", status, "message", message, "errors", List.of(Map.of("reason", reason)))));
  }

  @Override
  public void close() throws SQLException {
    service.close();
    catalog.database.close();
  }
}
