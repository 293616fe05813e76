package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that stall within a record for longer than {@code settle}. */
class SlowWritersTest extends SiteTest {
  private static final String START = "id,amount\n11,100\n12,5";
  private static final String REST = "00\n13,700\n";

  @ParameterizedTest
  @ValueSource(strings = {"archive", "delete"})
  @EnabledOnOs(OS.LINUX)
  void fileWaitsWhileItIsOpenForWriting(String afterLoad) throws IOException {
    site.application("settle: 0ms\nafterLoad: " + afterLoad).deliver("t.csv", START);
    try (OutputStream writer = Files.newOutputStream(file("incoming"), APPEND)) {
      assertThat(site.load().files().get(0).reason())
          .isEqualTo("process " + ProcessHandle.current().pid() + " has it open for writing");
      writer.write(REST.getBytes(UTF_8));
    }
    site.load();

    assertThat(site.table("t")).containsExactly("11|100", "12|500", "13|700");
  }

  @Test
  void neitherAReaderNorTheWriterOfANamesakeHoldsAFileUp() throws IOException {
    site.deliver("t.csv", START + REST);
    try (InputStream unused = Files.newInputStream(file("incoming"));
        OutputStream alsoUnused = Files.newOutputStream(site.root.resolve("t.csv"))) {
      assertThat(site.load().rowsLoaded()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "onChange: append"})
  void rowsOfAnUnseenWritersFileAreReplacedOnceItGoesOn(String setting) throws IOException {
    site.application("settle: 0ms\n" + setting).deliver("t_1.csv", "id,amount\n1,1\n");
    site.deliver("t.csv", START).load();
    Files.writeString(file("archive"), "0", APPEND);
    site.load();
    Files.writeString(file("archive"), REST.substring(1), APPEND);
    site.load();

    assertThat(site.table("t")).containsExactly("1|1", "11|100", "12|500", "13|700");
  }

  @Test
  void keptFileThatGoesOnWithinARecordHasOtherBytes() throws IOException {
    site.application("settle: 0ms\nafterLoad: keep").deliver("t.csv", START).load();
    Files.writeString(file("incoming"), REST, APPEND);

    assertThat(site.refusal()).contains("onChange");
    assertThat(site.table("t")).hasSize(2);
  }

  @Test
  void rowsOfAnEarlierFileOfThatNameAreNeverReplaced() throws IOException {
    site.application("settle: 0ms\nafterLoad: keep\nonChange: append");
    site.deliver("t.csv", "id,amount\n1,1\n").load();
    site.deliver("t.csv", START).load();
    Files.writeString(file("incoming"), REST, APPEND);
    site.run();

    assertThat(site.table("t")).contains("1|1", "13|700");
  }

  /** A spare link keeps the inode, as a file system does that gives it to the next file. */
  @ParameterizedTest
  @ValueSource(strings = {"archive", "delete"})
  void newExportWithAReusedInodeReplacesNothing(String afterLoad) throws IOException {
    site.application("settle: 0ms\nonChange: append\nafterLoad: " + afterLoad);
    site.deliver("t.csv", "id,amount\n1,5");
    Path spare = Files.createLink(site.root.resolve("spare"), file("incoming"));
    site.load();
    if (Files.deleteIfExists(file("archive"))) {
      // As in an archive on another disk.
      Files.copy(spare, file("archive"));
    }
    Files.move(spare, file("incoming"));
    site.deliver("t.csv", "id,amount\n1,53").load();

    assertThat(site.table("t")).containsExactlyInAnyOrder("1|5", "1|53");
  }

  @Test
  void rowsOfAnEarlierExportThatTheFileStartsWithAreNeverReplaced() throws IOException {
    site.application("settle: 0ms\nonChange: append").deliver("t.csv", "id,amount\n1,5").load();
    site.deliver("t.csv", "id,amount\n1,53\n2,7").load();
    Files.writeString(
        site.root.resolve("datasets/archive").resolve(site.files("datasets/archive").get(0)),
        "0\n",
        APPEND);
    site.load();

    assertThat(site.table("t")).containsExactlyInAnyOrder("1|5", "1|53", "2|70");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "loader: native", "onChange: append"})
  void declaredTableEndsWithEachRowWholeWhereverItsWriterStalled(String setting)
      throws IOException {
    String text = "id,name,amount\r\n11,\"a\nb\",100\r\n12,Zoë,5\r\n12,Zoë,500\r\n13,c,700\r\n";
    byte[] bytes = text.getBytes(UTF_8);
    site.application("settle: 0ms\n" + setting);
    int first = text.indexOf("11");
    for (int cut = first; cut < bytes.length; cut++) {
      declare("t" + cut, "{name: id, type: long}, {name: name}, {name: amount, type: long}");
      site.deliver("t" + cut + ".csv", Arrays.copyOf(bytes, cut));
    }
    site.run();
    for (int cut = first; cut < bytes.length; cut++) {
      Path archived = file("archive").resolveSibling("t" + cut + ".csv");
      Files.write(
          Files.exists(archived)
              ? archived
              : file("incoming").resolveSibling(archived.getFileName()),
          Arrays.copyOfRange(bytes, cut, bytes.length),
          APPEND);
    }

    assertThat(site.run().exitStatus()).isZero();
    for (int cut = first; cut < bytes.length; cut++) {
      assertThat(site.table("t" + cut))
          .as("cut at %s", cut)
          .containsExactlyInAnyOrder("11|a\nb|100", "12|Zoë|5", "12|Zoë|500", "13|c|700");
    }
  }

  @Test
  void declaredTableFollowsAWriterThatStallsAgainAndCanBeReloaded() throws IOException {
    site.application("settle: 0ms");
    declare("t", "{name: id, type: long}, {name: amount, type: long}");
    site.deliver("t.csv", START).load();
    Files.writeString(file("archive"), "0", APPEND);
    site.load();
    Files.writeString(file("archive"), REST.substring(1), APPEND);
    site.load();

    assertThat(site.table("t")).containsExactly("11|100", "12|500", "13|700");
    assertThat(Cli.in(site.root).run("reload", "d.t").exitStatus()).isZero();
    assertThat(site.table("t")).containsExactly("11|100", "12|500", "13|700");
  }

  @Test
  void cutRowThatOnlyAScriptTellsFromAnotherIsNotGuessedAt() throws IOException {
    site.application("settle: 0ms");
    declare("t", "{name: id}, {name: amount}, {name: file, script: _metadata.file_name}");
    site.deliver("t_1.csv", "id,amount\n12,5\n").deliver("t.csv", START).load();
    Files.writeString(file("archive"), REST, APPEND);

    assertThat(site.refusal()).contains("stalled within a record");
    assertThat(site.table("t")).hasSize(3);
  }

  @Test
  void cutRecordThatWasAStrayIsNotTakenForARow() throws IOException {
    site.application("settle: 0ms")
        .write(
            "metadata/load/d/t.sl.yml",
            "table: {name: t, pattern: t.csv, metadata: {separator: ',', evolution: widen}, attributes: [{name: id, type: long}, {name: amount, type: long}]}");
    site.deliver("t.csv", "id,amount\n" + "1,1\n".repeat(300) + "2,5a").load();
    Files.writeString(file("archive"), "b\n3,7\n", APPEND);
    site.load();

    assertThat(site.table("t")).hasSize(302).contains("2|5ab", "3|7");
  }

  private void declare(String table, String attributes) {
    site.write(
        "metadata/load/d/" + table + ".sl.yml",
        "table: {name: %1$s, pattern: '%1$s(_1)?.csv', metadata: {separator: ','}, attributes: [%2$s]}"
            .formatted(table, attributes));
  }

  private Path file(String area) {
    return site.root.resolve("datasets/" + area + "/d/t.csv");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void keptLogLoadsWhileItIsOpenIfItEndsALine() throws IOException {
    site.application("settle: 0ms\nafterLoad: keep").deliver("t.csv", START);
    try (OutputStream writer = Files.newOutputStream(file("incoming"), APPEND)) {
      assertThat(site.load().rowsLoaded()).isZero();
      writer.write(REST.getBytes(UTF_8));
      assertThat(site.load().rowsLoaded()).isEqualTo(3);
      writer.write("14,900\n".getBytes(UTF_8));
      assertThat(site.load().rowsLoaded()).isOne();
    }
  }
}
