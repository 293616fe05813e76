package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where Starlake loses or changes data, and no test of a feature shows that Lading does not. */
class StarlakeFaultsTest extends SiteTest {
  private static final String COLUMNS = "{name: id, type: long}, {name: v}";

  @Test
  void changedRenameKeepsTheOldColumnAndItsValues() {
    table("", "{name: id, type: long}, {name: v, rename: old}")
        .deliver("t_1.csv", "id;v\n1;a\n")
        .load();
    site.edit("t", "rename: old", "rename: new").deliver("t_2.csv", "id;v\n2;b\n").load();

    assertThat(site.rows("SELECT id, old, new FROM d.t ORDER BY id"))
        .containsExactly("1|a|-", "2|-|b");
  }

  @Test
  void failedInsertUndoesTheTruncateAndRunsNoPostsql() {
    table("writeStrategy: {type: OVERWRITE}", COLUMNS).deliver("t_1.csv", "id;v\n1;a\n").load();
    site.edit(
        "t",
        "attributes:",
        "presql: ['CREATE UNIQUE INDEX one ON d.t (id)'], postsql: ['CREATE TABLE d.done (a INT)'], attributes:");

    assertThat(site.deliver("t_2.csv", "id;v\n2;b\n2;c\n").run().exitStatus()).isNotZero();
    assertThat(site.table("t")).containsExactly("1|a");
    assertThat(site.columns("done")).isEmpty();
  }

  @Test
  void attributeAddedInTheMiddleShiftsNoValue() {
    table("", COLUMNS).deliver("t_1.csv", "id;v\n1;a\n").load();
    site.edit("t", "{name: v}", "{name: middle}, {name: v}")
        .deliver("t_2.csv", "id;middle;v\n2;m;b\n")
        .load();

    assertThat(site.rows("SELECT id, middle, v FROM d.t ORDER BY id"))
        .containsExactly("1|-|a", "2|m|b");
  }

  @Test
  void nativeLoaderHeedsEncodingDecimalsAndScripts() {
    table(
            "loader: native, encoding: ISO-8859-1",
            "{name: id, type: decimal}, {name: v}, {name: big, script: upper(v)}")
        .deliver("t_1.csv", "id;v\n1.23456;é\n".getBytes(StandardCharsets.ISO_8859_1))
        .load();

    assertThat(site.table("t")).containsExactly("1.234560000|é|É");
  }

  @Test
  void nativeLoaderCountsTheRowsOfAShrinkingTableUnderRejectAllOnError() {
    site.application("rejectAllOnError: true");
    table("loader: native, writeStrategy: {type: OVERWRITE}", COLUMNS)
        .deliver("t_1.csv", "id;v\n1;a\n2;b\n")
        .load();
    site.deliver("t_2.csv", "id;v\n3;c\n").load();

    assertThat(
            site.rows(
                "SELECT count, countAccepted, countRejected FROM audit.audit ORDER BY timestamp"))
        .containsExactly("2|2|0", "1|1|0");
  }

  @Test
  void conditionsSeeTheNameThatThePatternTook() throws IOException {
    site.write(
        "metadata/load/d/t.sl.yml",
        """
        version: 1
        table:
          name: t
          pattern: 't_(.)[.]csv'
          metadata:
            writeStrategy: {types: {APPEND: 'group(1).matches("[2-4]")', OVERWRITE: '!group(1).matches("[2-4]")'}}
          attributes: [{name: id, type: long}, {name: v}]
        """);
    site.deliver("t_1.csv", "id;v\n1;a\n").load();
    site.deliver("t_2.csv.zip", zip("t_2.csv")).load();
    site.deliver("two.zip", zip("t_3.csv", "t_4.csv")).load();

    assertThat(site.rows("SELECT id FROM d.t ORDER BY id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void stageAndLoadTakePackedFilesByTheNamesWithin() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("id;v\n1;a\n".getBytes(UTF_8));
    }
    table("", COLUMNS)
        .deliver("t_1.csv.gz", packed.toByteArray())
        .deliver("one.zip", zip("t_2.csv"))
        .deliver("two.zip", zip("t_3.csv", "t_4.csv"))
        .deliver("mixed.zip", zip("t_5.csv", "u_6.csv"));

    assertThat(cli("stage").out()).contains("Staged 3 files");
    assertThat(cli("load").exitStatus()).isZero();

    assertThat(site.rows("SELECT id FROM d.t ORDER BY id")).containsExactly("1", "2", "3", "4");
    assertThat(site.files("datasets/archive/d"))
        .containsExactly("one.zip", "t_1.csv.gz", "two.zip");
    assertThat(site.files("datasets/incoming/d")).containsExactly("mixed.zip");
  }

  @ParameterizedTest
  @ValueSource(strings = {"loader: embedded", "loader: native", "escape: \\"})
  void doubledAndEscapedQuotesAreBothQuotes(String metadata) {
    table(metadata, COLUMNS)
        .deliver("t_1.csv", "id;v\n1;\"a \"\"b\"\"\"\n")
        .deliver("t_2.csv", "id;v\n2;\"a \\\"c\\\"\"\n")
        .load();

    assertThat(site.table("t")).containsExactly("1|a \"b\"", "2|a \"c\"");
  }

  @Test
  void selectionLimitsInferenceAndAcksAreNoData() {
    site.application("ack: ack\nsettle: 0")
        .write("datasets/incoming/other/t.csv", "id\n1\n")
        .write("datasets/incoming/other/t.ack", "");
    for (String name : List.of("t.csv", "t.ack", "u.csv", "u.ack", ".t_2.csv")) {
      site.deliver(name, "id,v\n1,confidential\n");
    }

    assertThat(cli("autoload", "--domains", "d", "--tables", "t").exitStatus()).isZero();

    assertThat(site.files("metadata/load")).containsExactly("d/_config.sl.yml", "d/t.sl.yml");
    assertThat(site.table("t")).containsExactly("1|confidential");
    assertThat(site.yaml("t")).doesNotContain("confidential");
  }

  @Test
  void wholeNumberBeyond32BitsFailsNoFile() {
    table("", "{name: id, type: int}")
        .deliver("t_1.csv", "id\n1\n5000000000\n")
        .deliver("u_1.csv", "id,v\n1,a\n");
    assertThat(site.load().rowsRejected()).isOne();
    site.deliver("u_2.csv", "id,v\n5000000000,b\n").load();

    assertThat(site.table("t")).containsExactly("1");
    assertThat(site.table("u")).containsExactly("1|a", "5000000000|b");
  }

  @Test
  void invalidDomainFailsTheRunAndTheOthersLoad() {
    site.write("metadata/load/broken/_config.sl.yml", "version: 1\nload: {nmae: broken}")
        .deliver("t.csv", "id,v\n1,a\n");

    assertThat(site.run().exitStatus()).isEqualTo(2);
    assertThat(site.table("t")).containsExactly("1|a");
  }

  @Test
  void domainsHeaderCostsAFixedWidthFileNoRow() {
    site.write(
        "metadata/load/d/_config.sl.yml", "version: 1\nload: {metadata: {withHeader: true} }");
    table("format: POSITION", "{name: v, position: {first: 0, last: 1} }")
        .deliver("t_1.csv", "aa\nbb\n")
        .load();

    assertThat(site.table("t")).containsExactly("aa", "bb");
  }

  private Site table(String metadata, String attributes) {
    return site.write(
        "metadata/load/d/t.sl.yml",
        "version: 1\ntable: {name: t, pattern: 't_.*[.]csv', metadata: {%s }, attributes: [%s]}"
            .formatted(metadata, attributes));
  }

  private Cli.Result cli(String... arguments) {
    return Cli.in(site.root).run(arguments);
  }

  /** Each file has one row, whose id is the digit in its name. */
  private static byte[] zip(String... names) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(packed)) {
      for (String name : names) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(("id;v\n" + name.charAt(2) + ";z\n").getBytes(UTF_8));
      }
    }
    return packed.toByteArray();
  }
}
