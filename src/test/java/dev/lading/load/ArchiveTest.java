package dev.lading.load;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchiveTest extends SiteTest {
  @Test
  void moveThatAKillLeftUndoneEndsWhereTheLedgerSays() {
    site.application("onChange: append").deliver("t.csv", "id\n1\n").load();
    site.deliver("t.csv", "id\n2\n");
    Steps dying =
        new Steps(
            step -> {
              if (step.equals("before move")) {
                throw new IllegalStateException();
              }
            });
    assertThatIllegalStateException().isThrownBy(() -> dying.run(site));

    site.load();

    assertThat(site.files("datasets/archive/d"))
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(site.rows("SELECT archive_path FROM audit.files"));
  }

  @Test
  void secondZipOfOneNameIsArchivedBesideTheFirst() throws IOException {
    byte[] zip = InputsTest.zip("a.csv", "id\n1\n", "b.csv", "id\n2\n");
    site.deliver("export.zip", zip).load();
    site.deliver("export.zip", zip).load();

    assertThat(site.files("datasets/incoming")).isEmpty();
    assertThat(site.files("datasets/archive/d")).hasSize(2);
  }

  @Test
  void zipThatGrowsIsNotBroughtBackToWhereItsEntriesPoint() throws IOException {
    site.deliver(
        "all.zip", InputsTest.zip("../../../a.csv", "id\n1\n", "../../../b.csv", "id\n2\n"));
    site.load();
    Files.writeString(site.root.resolve("datasets/archive/d/all.zip"), "more", APPEND);

    site.run();

    assertThat(site.files("datasets"))
        .filteredOn(path -> path.matches(".*(csv|zip)"))
        .singleElement()
        .asString()
        .endsWith("/d/all.zip");
  }

  @Test
  void hardLinksOfOneFileLoadAndAreArchivedInOneRun() throws IOException {
    Path incoming = site.deliver("t_1.csv", "id\n1\n").root.resolve("datasets/incoming/d");
    for (String name : List.of("t_2.csv", "t_3.csv", "u.csv")) {
      Files.createLink(incoming.resolve(name), incoming.resolve("t_1.csv"));
    }

    site.load();

    assertThat(site.files("datasets/archive/d")).hasSize(4);
    assertThat(site.rows("SELECT id FROM d.t UNION ALL SELECT id FROM d.u")).hasSize(4);
  }

  /** Only the change time tells of every write, and a new mode changes it too. */
  @Test
  void fileWhoseModeChangesWhileItLoadsWaitsForTheNextRun() {
    site.deliver("t.csv", "id\n1\n");
    Steps chmod =
        new Steps(
            step -> {
              if (step.equals("after add")) {
                site.root.resolve("datasets/incoming/d/t.csv").toFile().setExecutable(true);
              }
            });

    Report report = chmod.run(site);

    assertThat(report.exitStatus()).isZero();
    assertThat(report.tables().get(0).files().get(0).outcome()).isEqualTo(Outcome.WAITING);
    assertThat(site.load().rowsLoaded()).isEqualTo(1);
  }
}
