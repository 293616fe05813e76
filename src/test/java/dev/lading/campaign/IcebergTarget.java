package dev.lading.campaign;

import dev.lading.storage.S3Server;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The embedded catalog in a bucket of S3Proxy. */
final class IcebergTarget extends ServedTarget {
  private final S3Server server = new S3Server();
  private final String bucket = server.createBucket("lake");

  IcebergTarget() throws IOException {
    super(Pattern.compile("^PUT /lake/(?!audit/)\\S+\\.metadata\\.json"));
  }

  @Override
  public String connection() {
    return "{type: iceberg, options: {warehouse: '%s'}}".formatted(bucket);
  }

  @Override
  public Map<String, String> environment(int runner) {
    Map<String, String> environment = new HashMap<>(server.environment());
    environment.put("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + relays().get(runner).port());
    return environment;
  }

  @Override
  int port() {
    return URI.create(server.endpoint()).getPort();
  }

  /** Its objects are in memory, so it stays up, and nobody can reach it for a while. */
  @Override
  void restart(Random random) throws InterruptedException {
    relays().forEach(relay -> relay.setDown(true));
    Thread.sleep(random.nextInt(200, 3000));
    relays().forEach(relay -> relay.setDown(false));
  }

  /** Intents, and the data files of batches that never committed. */
  @Override
  public List<String> leftovers(Function<String, List<String>> query) {
    List<String> batches = query.apply("SELECT DISTINCT batch_id FROM audit.files");
    return server.storage().list(bucket, true).stream()
        .map(StoredFile::path)
        .filter(
            path ->
                path.startsWith(bucket + "/audit/")
                    ? path.contains("/_pending-")
                    : path.endsWith(".parquet") && batches.stream().noneMatch(path::contains))
        .toList();
  }

  @Override
  public void close() throws IOException {
    super.close();
    server.close();
  }
}
