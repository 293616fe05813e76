package dev.lading.project;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query whose result is written to a table or to files. A null is a key that the YAML leaves out.
 *
 * @param domain the schema of the table; the folder's name by default
 * @param table the task's name by default
 * @param connectionRef where the query runs
 * @param sql the query, where no {@code .sql} file has it
 * @param attributes comments and policy tags for the columns, whose types are the query's
 * @param parseSQL false runs the text as it is, and writes no result
 */
public record Task(
    @Nullable String name,
    @Nullable String domain,
    @Nullable String table,
    @Nullable String database,
    @Nullable String comment,
    List<String> tags,
    @Nullable String connectionRef,
    @Nullable WriteStrategy writeStrategy,
    @Nullable Sink sink,
    @Nullable String sql,
    @Nullable Boolean parseSQL,
    List<String> presql,
    List<String> postsql,
    List<Table.Expectation> expectations,
    List<Table.Grant> acl,
    List<Table.RowPolicy> rls,
    List<String> primaryKey,
    @Nullable String schedule,
    @Nullable String dagRef,
    Metadata.@Nullable Freshness freshness,
    List<Attribute> attributes) {

  /** What the {@code _config.sl.yml} of a folder of tasks says. */
  public record Folder(
      @Nullable String name,
      @Nullable String comment,
      @JsonProperty("default") @Nullable Task defaults,
      List<Task> tasks) {
    public Folder {
      tasks = Records.list(tasks);
    }
  }

  public Task {
    domain = Records.text(domain);
    table = Records.text(table);
    database = Records.text(database);
    connectionRef = Records.text(connectionRef);
    tags = Records.list(tags);
    presql = Records.list(presql);
    postsql = Records.list(postsql);
    expectations = Records.list(expectations);
    acl = Records.list(acl);
    rls = Records.list(rls);
    primaryKey = Records.list(primaryKey);
    attributes = Records.list(attributes);
  }
}
