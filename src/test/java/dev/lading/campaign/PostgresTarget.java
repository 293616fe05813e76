package dev.lading.campaign;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A real PostgreSQL server. */
final class PostgresTarget extends ServedTarget {
  private final Path data;
  private volatile EmbeddedPostgres server;

  PostgresTarget(Path data) throws IOException {
    super(Pattern.compile("COMMIT\0"));
    this.data = data;
    this.server = start();
  }

  @Override
  public String connection() {
    return "{type: jdbc, options: {url: 'jdbc:postgresql://127.0.0.1:{{PORT}}/postgres', user: postgres}}";
  }

  @Override
  public Map<String, String> environment(int runner) {
    return Map.of("PORT", Integer.toString(relays().get(runner).port()));
  }

  @Override
  int port() {
    return server.getPort();
  }

  /** Half are orderly. For the rest one of its processes dies, so that it recovers from its log. */
  @Override
  void restart(Random random) throws Exception {
    if (random.nextBoolean()) {
      server.close();
      server = start();
      return;
    }
    long crashed = checkpointer();
    ProcessHandle.of(crashed).orElseThrow().destroyForcibly();
    Patience.await(
        "PostgreSQL to recover",
        () -> {
          Thread.sleep(100);
          try {
            return checkpointer() != crashed;
          } catch (SQLException recovering) {
            return false;
          }
        });
  }

  @Override
  public List<String> leftovers(Function<String, List<String>> query) {
    return query.apply("SELECT relname FROM pg_class WHERE relname LIKE '%stage%'");
  }

  @Override
  public void close() throws IOException {
    super.close();
    server.close();
  }

  private EmbeddedPostgres start() throws IOException {
    return EmbeddedPostgres.builder()
        .setDataDirectory(data)
        .setCleanDataDirectory(false)
        .setPGStartupWait(Duration.ofMinutes(2))
        // As on a server that is not for tests: a commit that was confirmed outlasts a crash.
        .setServerConfig("synchronous_commit", "on")
        .start();
  }

  private long checkpointer() throws SQLException {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")) {
      row.next();
      return row.getLong(1);
    }
  }
}
