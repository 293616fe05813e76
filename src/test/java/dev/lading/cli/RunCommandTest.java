package dev.lading.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.resource.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private static final String[] RUN = {
    "run", "jobs/sales.yaml", "--terminationMessage=summary.json", "--reportFile=report.json"
  };

  @TempDir Path folder;

  @BeforeEach
  void landAFile() throws IOException {
    write("jobs/landing/sales/orders.csv", "id,total\n1,2.50\n2,3.75\n");
  }

  @Test
  void pathsStartFromTheManifestAndTheResultIsSaved() throws IOException {
    manifest("");

    assertThat(run().exitStatus()).isZero();

    assertThat(summary().rowsLoaded()).isEqualTo(2);
    assertThat(folder.resolve("report.json")).content().containsPattern("\"rowsLoaded\" ?: ?2");
    assertThat(folder.resolve("jobs/lake/metadata/load/sales/orders.sl.yml")).exists();
    assertThat(folder.resolve("jobs/landing/sales/orders.csv")).doesNotExist();
  }

  @Test
  void aMistakeInTheManifestIsSavedToo() throws IOException {
    manifest("  domain: [sales]\n");

    Cli.Result result = run();

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains("sales.yaml, line 6: spec.domain is not a key");
    assertThat(summary().error()).contains("spec.domain is not a key");
    assertThat(folder.resolve("report.json")).content().contains("spec.domain is not a key");
  }

  @Test
  void aMisspeltTableIsNamed() throws IOException {
    manifest("  tables: [ordres, SALES.orders]\n");

    assertThat(run().out()).contains("no table 'ordres'").doesNotContain("no table 'SALES");
  }

  @Test
  void underAScheduleAFreshFileIsLeftToTheNextRun() throws IOException {
    manifest("  schedule: 0 * * * *\n");
    Files.writeString(folder.resolve("jobs/landing/sales/items.csv"), "id\n1\n");

    run();

    assertThat(summary().filesLoaded()).isEqualTo(1);
    assertThat(summary().filesWaiting()).isEqualTo(1);
  }

  @Test
  void tablesOfAMountedConfigMapWin() throws IOException {
    manifest("  metadataFrom: [{configMap: tables, path: load/sales}]\n");
    write(
        "git/load/sales/..2026/orders.sl.yml",
        """
        table:
          name: orders
          pattern: orders.csv
          metadata: {format: DSV, separator: ",", withHeader: true}
          attributes: [{name: id, type: long}, {name: total, type: long}]
        """);
    write("jobs/landing/sales/orders.csv", "id,total\n1,2\n2,3.75\n");
    Path mount = folder.resolve("git/load/sales");
    Files.createSymbolicLink(mount.resolve("..data"), Path.of("..2026"));
    Files.createSymbolicLink(mount.resolve("orders.sl.yml"), Path.of("..data/orders.sl.yml"));

    run("--metadata=git");

    assertThat(summary().rowsRejected()).isEqualTo(1);
    assertThat(folder.resolve("jobs/lake/metadata/load/sales/orders.sl.yml")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          area: {archive: "{{SL_ROOT}}/../scratch"} | The archive area at
          datasets: ../scratch                      | The archive area at
          connectionRef: a, connections: {a: {type: jdbc, options: {url: "jdbc:duckdb:{{SL_ROOT}}/../a.db"}}} | The DuckDB file at
          connectionRef: a, connections: {a: {type: DuckDB, options: {url: ../a.db}}} | The DuckDB file at
          connectionRef: a, connections: {a: {type: iceberg, options: {warehouse: ../tables}}} | The Iceberg warehouse at
          """)
  void aPodRefusesToKeepThingsOnItsOwnDisk(String settings, String message) throws IOException {
    manifest("");
    write("jobs/lake/metadata/application.sl.yml", "application: { " + settings + " }\n");

    assertThat(run("--ephemeral").exitStatus()).isEqualTo(2);

    assertThat(summary().error()).startsWith(message).contains("would be lost with the pod");
    assertThat(folder.resolve("jobs/landing/sales/orders.csv")).exists();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          transform/d/t.sl.yml      | task: {sink: {type: FS, path: ../out}}         | A task's result at
          transform/d/t.sl.yml      | task: {sink: {connectionRef: a}}               | The DuckDB file at
          transform/d/t.sl.yml      | task: {connectionRef: a}                       | The DuckDB file at
          load/sales/_config.sl.yml | load: {metadata: {sink: {connectionRef: a}}}   | The DuckDB file at
          """)
  void norMayATaskOrADomainKeepThingsThere(String file, String yaml, String message)
      throws IOException {
    manifest("  transforms: [d.t]\n");
    write(
        "jobs/lake/metadata/application.sl.yml",
        "application: {connectionRef: b, connections: {a: {type: DuckDB, options: {url: ../a.db}}, b: {type: DuckDB, options: {url: b.db}}}}");
    write("jobs/lake/metadata/transform/d/t.sql", "SELECT 1 AS one");
    write("jobs/lake/metadata/" + file, "version: 1\n" + yaml);

    assertThat(run("--ephemeral").exitStatus()).isEqualTo(2);
    assertThat(summary().error()).startsWith(message);

    Files.delete(folder.resolve("jobs/lake/metadata/" + file));
    assertThat(run("--ephemeral").exitStatus()).isZero();
  }

  @Test
  void aRelativeDuckDbFileIsBelowTheRoot() throws IOException {
    manifest("  connection: {type: DuckDB, options: {url: own.db}}\n");

    assertThat(run("--ephemeral").exitStatus()).isZero();

    assertThat(folder.resolve("jobs/lake/own.db")).exists();
  }

  private Cli.Result run(String... more) {
    return Cli.in(folder)
        .run(Stream.concat(Stream.of(RUN), Stream.of(more)).toArray(String[]::new));
  }

  private RunSummary summary() throws IOException {
    return RunSummary.fromMessage(Files.readString(folder.resolve("summary.json"))).orElseThrow();
  }

  private void manifest(String more) throws IOException {
    write(
        "jobs/sales.yaml",
        """
        apiVersion: lading.dev/v1alpha1
        kind: AutoLoad
        spec:
          root: lake
          incoming: landing
        """
            + more);
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(0));
  }
}
