package dev.lading.load;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Symbolic links in the incoming area, to a folder that no run may touch. */
class LinksTest extends SiteTest {
  private static final String PRIVATE = "id\n666\n";
  private static final String RECURSIVE = "load: {metadata: {options: {recursive: 'true'}}}";

  @BeforeEach
  void loadATable() {
    site.application("settle: 0ms").write("elsewhere/t_9.csv", PRIVATE);
    site.deliver("t_1.csv", "id\n1\n").load();
  }

  @AfterEach
  void nothingElsewhereWasLoadedOrMoved() {
    assertThat(site.files("elsewhere")).containsExactly("t_9.csv");
    assertThat(site.read("elsewhere/t_9.csv")).isEqualTo(PRIVATE);
    assertThat(site.table("t")).doesNotContain("666");
    assertThat(site.rows("SELECT path FROM audit.files")).noneMatch(path -> path.contains("t_9"));
  }

  @Test
  void linksToFilesSubfoldersAndNewDomainsAreLeftAlone() throws IOException {
    site.write("metadata/load/d/_config.sl.yml", RECURSIVE).deliver("t_2.csv", "id\n2\n");
    link("datasets/incoming/d/t_3.csv", "elsewhere/t_9.csv");
    link("datasets/incoming/d/more", "elsewhere");
    link("datasets/incoming/d/round", "datasets/incoming/d");
    link("datasets/incoming/d/t_4.csv", "nowhere");
    link("datasets/incoming/other", "elsewhere");

    site.load();

    assertThat(site.table("t")).containsExactly("1", "2");
  }

  @Test
  void linkInPlaceOfADomainsFolderIsRefused() throws IOException {
    link("datasets/incoming/d", "elsewhere");

    Report report = site.run();

    assertThat(report.exitStatus()).isEqualTo(2);
    assertThat(report.problems().get(0).message()).contains("incoming/d", "metadata.directory");
  }

  @Test
  void linkOnTheWayToADeclaredFolderIsRefused() throws IOException {
    site.write(
        "metadata/load/d/_config.sl.yml",
        "load: {metadata: {directory: '{{SL_INCOMING}}/partner/elsewhere'}}");
    link("datasets/incoming/partner", "");

    assertThat(site.run().exitStatus()).isEqualTo(2);
  }

  @Test
  void fileThatBecomesALinkOnceItIsListedIsNotCommitted() {
    site.deliver("t_2.csv", "id\n222\n");
    AtomicBoolean swapped = new AtomicBoolean();

    new Steps(
            step -> {
              if (step.equals("before fetch") && !swapped.getAndSet(true)) {
                try {
                  link("datasets/incoming/d/t_2.csv", "elsewhere/t_9.csv");
                } catch (IOException e) {
                  throw new IllegalStateException(e);
                }
              }
            })
        .run(site);

    assertThat(swapped).isTrue();
    assertThat(site.table("t")).containsExactly("1");
  }

  @Test
  void grownFileIsNotBroughtBackThroughALink() throws IOException {
    site.write("metadata/load/d/_config.sl.yml", RECURSIVE)
        .deliver("new/t_2.csv", "id\n2\n")
        .load();
    Files.writeString(site.root.resolve("datasets/archive/d/new/t_2.csv"), "3\n", APPEND);
    link("datasets/incoming/d/new", "elsewhere");

    assertThat(site.run().exitStatus()).isZero();
  }

  @Test
  void linksThatTheProjectNamesAreFollowed() throws IOException {
    site.write("landing/d/t_2.csv", "id\n2\n");
    link("datasets/incoming", "landing");
    site.load();
    site.write(
        "metadata/load/d/_config.sl.yml", "load: {metadata: {directory: '{{SL_ROOT}}/own'}}");
    site.write("partner/t_3.csv", "id\n3\n");
    link("own", "partner");
    site.load();

    assertThat(site.table("t")).containsExactly("1", "2", "3");
  }

  private void link(String path, String target) throws IOException {
    Path link = site.root.resolve(path);
    FileUtils.deleteQuietly(link.toFile());
    Files.createSymbolicLink(link, site.root.resolve(target));
  }
}
