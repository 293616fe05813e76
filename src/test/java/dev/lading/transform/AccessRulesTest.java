package dev.lading.transform;

import static dev.lading.transform.TaskContract.succeed;
import static dev.lading.transform.TaskContract.transform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lading.load.Rig;
import dev.lading.workbook.Books;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A workbook's policies, as the users of a real PostgreSQL meet them in a task's table. */
class AccessRulesTest {
  @TempDir Path root;

  @Test
  void grantsAndRowPoliciesHoldThroughEachRun() throws IOException, SQLException {
    try (EmbeddedPostgres server =
        EmbeddedPostgres.builder().setPGStartupWait(Duration.ofMinutes(2)).start()) {
      query(
          server,
          "postgres",
          "CREATE ROLE loader LOGIN; CREATE ROLE reader LOGIN; CREATE ROLE stranger LOGIN; GRANT CREATE ON DATABASE postgres TO loader");
      Rig rig =
          new Rig(
              root,
              "d",
              Map.of("type", "jdbc", "options", Map.of("url", url(server), "user", "loader")));
      Books.write(
          root.resolve("jobs.xlsx"),
          "[schemas]\n_job|_domain|_name|_write|_policy\nt|d|t|OVERWRITE|small\nu|d|u|APPEND|ghost");
      Books.write(
          root.resolve("policies.xls"),
          "[_policies]\n_name|_predicate|_grants\nsmall|id < 10|user:reader\nghost||user:nobody");
      assertThat(
              rig.cli("xls2ymljob", "--files", "jobs.xlsx", "--policyFile", "policies.xls")
                  .exitStatus())
          .isZero();
      rig.write("metadata/transform/d/t.sql", "SELECT {{low}} AS id UNION ALL SELECT 10")
          .write("metadata/transform/d/u.sql", "SELECT 1 AS id");

      for (String low : List.of("1", "2")) {
        succeed(rig, "t", "--options", "low=" + low);
        assertThat(query(server, "reader", "SELECT id FROM d.t")).containsExactly(low);
        assertThat(query(server, "loader", "SELECT id FROM d.t"))
            .containsExactlyInAnyOrder(low, "10");
      }
      assertThatThrownBy(() -> query(server, "stranger", "SELECT id FROM d.t"))
          .hasMessageContaining("permission denied");

      assertThat(transform(rig, "u").out()).contains("\"nobody\" does not exist");
      assertThat(query(server, "loader", "SELECT tablename FROM pg_tables WHERE schemaname = 'd'"))
          .containsExactly("t");
    }
  }

  private static String url(EmbeddedPostgres server) {
    return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres";
  }

  private static List<String> query(EmbeddedPostgres server, String user, String sql)
      throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url(server), user, "");
        Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
    }
    return values;
  }
}
