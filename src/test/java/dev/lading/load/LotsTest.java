package dev.lading.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one commit shares with the next. */
class LotsTest extends SiteTest {
  @Test
  void manyWideFilesTakeSeveralCommitsInTheirOrder() {
    for (int file = 0; file < 400; file++) {
      deliver(file, 500, "1");
    }

    site.load();

    assertThat(site.rows("SELECT count(*), bool_and(c0 = rowid) FROM d.t"))
        .containsExactly("400|true");
    assertThat(site.rows("SELECT count(*), count(DISTINCT batch_id) > 1 FROM audit.files"))
        .containsExactly("400|true");
  }

  @Test
  void oneCommitOfMoreFilesThanFitStillFindsWhatOnlyTheLastHas() {
    site.application("grouped: true");
    site.write(
        "metadata/load/d/_config.sl.yml",
        "{version: 1, load: {metadata: {writeStrategy: {type: OVERWRITE}}}}");
    for (int file = 0; file < 400; file++) {
      deliver(file, 500, file < 399 ? "1" : "1.5");
    }

    site.load();

    assertThat(site.rows("SELECT count(*), max(c0), max(c499) FROM d.t"))
        .containsExactly("400|399|1.5");
    assertThat(site.rows("SELECT count(DISTINCT batch_id) FROM audit.files")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"400, 500", "5001, 2"})
  void hooksOfAGroupRunOnceHoweverManyAndWideItsFiles(int files, int width) {
    site.application("grouped: true");
    site.write(
        "metadata/load/d/t.sl.yml",
        "{version: 1, table: {name: t, pattern: t.*, metadata: {evolution: widen, separator: ','}, presql: [DELETE FROM d.t]}}");
    for (int file = 0; file < files; file++) {
      deliver(file, width, "1");
    }

    site.load();

    assertThat(site.rows("SELECT count(*) FROM d.t")).containsExactly(Integer.toString(files));
  }

  @Test
  void settingOfOneTablesHookEndsWithItsCommit() {
    String table =
        "{version: 1, table: {name: %1$s, pattern: %1$s.csv, attributes: [{name: id}], postsql: [\"%2$s\"]}}";
    site.write("metadata/load/d/a.sl.yml", table.formatted("a", "SET TimeZone = 'Asia/Tokyo'"));
    site.write(
        "metadata/load/d/b.sl.yml",
        table.formatted("b", "UPDATE d.b SET id = current_setting('TimeZone')"));

    site.deliver("a.csv", "id\n1\n").deliver("b.csv", "id\n1\n").run();

    assertThat(site.rows("SELECT a.id, b.id FROM d.a, d.b")).containsExactly("1|UTC");
  }

  private void deliver(int file, int width, String last) {
    String header = IntStream.range(0, width).mapToObj(index -> "c" + index).collect(joining(","));
    site.deliver(
        "t_%04d.csv".formatted(file),
        header + "\n" + file + ",1".repeat(width - 2) + "," + last + "\n");
  }
}
