package dev.lading.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lading.error.LadingException;
import dev.lading.jobsql.Script;
import dev.lading.project.AfterLoad;
import dev.lading.project.Loader;
import dev.lading.project.OnChange;
import dev.lading.project.ProjectRequest;
import dev.lading.project.ProjectRequest.Overrides;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What to load, when, and in what kind of pod. */
@ValidationRule(
    value = "self.root.startsWith('/') || self.root.contains('://')",
    fieldPath = ".root",
    message = "in a cluster, root is an absolute path or a bucket's URL")
@ValidationRule(
    value = "!self.root.startsWith('/') || has(self.claimName)",
    fieldPath = ".claimName",
    message =
        "a root that is a path needs claimName, or the inferred YAML, the archive and a DuckDB"
            + " file would be lost with the pod")
@ValidationRule(
    value = "!self.root.contains('://') || has(self.connection) || has(self.sql)",
    fieldPath = ".connection",
    message =
        "a root in a bucket needs a connection, or the DuckDB file would be lost with the pod")
@ValidationRule(
    value = "!self.root.contains('://') || !has(self.claimName)",
    fieldPath = ".claimName",
    message = "the claim is mounted at root, so root must be a path")
@ValidationRule(
    value = "has(self.schedule) || !(has(self.timeZone) || has(self.startingDeadlineSeconds))",
    fieldPath = ".schedule",
    message = "timeZone and startingDeadlineSeconds need a schedule")
@ValidationRule(
    value =
        "!has(self.sql) || !(has(self.incoming) || has(self.loader) || has(self.afterLoad)"
            + " || (has(self.domains) && size(self.domains) > 0)"
            + " || (has(self.tables) && size(self.tables) > 0) || (has(self.clean) && self.clean))",
    fieldPath = ".sql",
    message = AutoLoadSpec.SQL_ALONE)
public record AutoLoadSpec(
    @JsonPropertyDescription(
            "The project's root, which holds the inferred YAML, the archive and, by default, the"
                + " incoming files and the DuckDB file. Either the path at which claimName is"
                + " mounted, or a bucket's URL.")
        @Required
        @Size(min = 1, max = 1024)
        String root,
    @JsonPropertyDescription("The PersistentVolumeClaim to mount at root.")
        @Size(max = 253)
        @Pattern(OBJECT_NAME)
        @Nullable String claimName,
    @JsonPropertyDescription(
            "Where files land, with a folder for each domain: a path below root, or a bucket's"
                + " URL. Default: what the project says, else datasets/incoming below root.")
        @Size(min = 1, max = 1024)
        @Nullable String incoming,
    @JsonPropertyDescription(
            "CREATE S3 CONNECTION, CREATE TABLE and CREATE JOB statements. Each run loads what is"
                + " new for these jobs, in place of the project's domains.")
        @Size(min = 1, max = 262144)
        @Nullable String sql,
    @JsonPropertyDescription("The domains to load. Default: all.") @Size(max = 1000)
        List<String> domains,
    @JsonPropertyDescription("The tables to load, as table or domain.table. Default: all.")
        @Size(max = 1000)
        List<String> tables,
    @JsonPropertyDescription(
            "The tasks to run after the load, as domain.task or domain.*, with those that they read"
                + " from. Each runs if its SQL or its inputs have changed since it last succeeded.")
        @Size(max = 1000)
        List<String> transforms,
    @JsonPropertyDescription(
            "Who reads the files, unless a domain or a table says otherwise. The embedded and spark"
                + " loaders check each value and set bad rows aside. With native, the warehouse"
                + " reads the files and a bad value refuses its file.")
        @Nullable Loader loader,
    @JsonPropertyDescription(
            "What becomes of a file once its rows are committed. Default: archive.")
        @Nullable AfterLoad afterLoad,
    @JsonPropertyDescription(
            "What an APPEND table does with a path that was loaded before and now has other bytes."
                + " Default for an inferred table: refuse.")
        @Nullable OnChange onChange,
    @JsonPropertyDescription("Variables for the project's YAML. They win over its env files.")
        @Size(max = 100)
        Map<String, String> options,
    @JsonPropertyDescription(
            "Infer the tables that have new files again, once for each change of the spec.")
        boolean clean,
    @JsonPropertyDescription(
            "The warehouse. Default: what the project says, else datasets/duckdb.db below root.")
        @Nullable ConnectionSpec connection,
    @JsonPropertyDescription(
            "ConfigMaps that hold project, domain or table YAML. It wins over the YAML below root.")
        @Size(max = 100)
        List<MetadataSource> metadataFrom,
    @JsonPropertyDescription(
            "When to run, as the five fields of cron. Without it there is one run for each change"
                + " of the spec.")
        @Size(max = 256)
        @ValidationRule(
            value = "self.matches('^ *[^ ]+( +[^ ]+){4} *$')",
            message = "a schedule has five fields: minute, hour, day of month, month, day of week")
        @Nullable String schedule,
    @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris. Default: UTC.")
        @Size(max = 64)
        @Nullable String timeZone,
    @JsonPropertyDescription(
            "Skip a slot whose run cannot start within this many seconds. Default: never skip.")
        @Min(10)
        @Max(A_YEAR)
        @Nullable Integer startingDeadlineSeconds,
    @JsonPropertyDescription("Start no new run. A run that has begun goes on to its end.")
        boolean suspend,
    @JsonPropertyDescription(
            "Fail a run that has not ended after this many seconds, its retries and any wait for"
                + " a node included. Default: 21600, six hours.")
        @Min(1)
        @Max(A_YEAR)
        @Nullable Integer activeDeadlineSeconds,
    @JsonPropertyDescription(
            "How many more pods to try after a failure that a retry may mend. An eviction does"
                + " not count. Default: 2.")
        @Min(0)
        @Max(100)
        @Nullable Integer retries,
    @JsonPropertyDescription("How many Jobs of runs that succeeded to keep. Default: 3.")
        @Min(0)
        @Max(100)
        @Nullable Integer successfulJobsHistoryLimit,
    @JsonPropertyDescription("How many Jobs of runs that failed to keep. Default: 1.")
        @Min(0)
        @Max(100)
        @Nullable Integer failedJobsHistoryLimit,
    @JsonPropertyDescription(
            "Run Spark's tasks in executor pods, which the chart must allow. Unless staging is in a bucket, the claim at root must be ReadWriteMany. Default: in the run's own pod.")
        @Nullable SparkSpec spark,
    @JsonPropertyDescription("Settings for the pod of each run.") PodSettings pod) {

  public static final String GROUP = "lading.dev";
  public static final String VERSION = "v1alpha1";
  public static final String KIND = "AutoLoad";

  static final String OBJECT_NAME = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";
  static final String SQL_ALONE =
      "the jobs in sql say what is loaded, so leave out incoming, domains, tables, loader,"
          + " afterLoad and clean";
  private static final int A_YEAR = 366 * 24 * 60 * 60;

  public AutoLoadSpec {
    domains = requireNonNullElse(domains, List.of());
    tables = requireNonNullElse(tables, List.of());
    transforms = requireNonNullElse(transforms, List.of());
    options = requireNonNullElse(options, Map.of());
    metadataFrom = requireNonNullElse(metadataFrom, List.of());
    pod = requireNonNullElse(pod, PodSettings.NONE);
  }

  /**
   * The project that this spec loads.
   *
   * @param locate makes a location absolute
   * @param metadataLayers the folders that stand for {@code metadataFrom}
   */
  public ProjectRequest project(
      UnaryOperator<String> locate, Map<String, String> environment, List<String> metadataLayers) {
    if (!metadataFrom.isEmpty() && metadataLayers.isEmpty()) {
      // Going on would load without the YAML in Git, and so without its privacy rules.
      throw LadingException.configuration(
          "spec.metadataFrom names ConfigMaps. Where no controller mounts them, pass a folder"
              + " with their files as --metadata DIR.");
    }
    Overrides overrides =
        new Overrides(
            loader,
            null,
            onChange,
            afterLoad,
            incoming == null ? null : locate.apply(incoming),
            connection == null ? null : connection.resolve(environment));
    return new ProjectRequest(locate.apply(root), environment, options, metadataLayers, overrides);
  }

  /** The statements of {@code sql}, if there are any. */
  public Optional<Script> script() {
    if (sql == null) {
      return Optional.empty();
    }
    if (incoming != null
        || loader != null
        || afterLoad != null
        || clean
        || !domains.isEmpty()
        || !tables.isEmpty()) {
      throw LadingException.configuration("In the spec, " + SQL_ALONE + ".");
    }
    return Optional.of(Script.parse("spec.sql", sql));
  }

  /** Leaves out the options and the environment, which may hold secrets. */
  @Override
  public String toString() {
    return "AutoLoad of " + root;
  }
}
