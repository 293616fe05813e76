package dev.lading.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one commit shares with the next. */
class LotsTest extends SiteTest {
  @Test
  void manyWideFilesTakeSeveralCommitsInTheirOrder() {
    String header = IntStream.range(0, 500).mapToObj(index -> "c" + index).collect(joining(","));
    for (int file = 0; file < 400; file++) {
      site.deliver("t_%04d.csv".formatted(file), header + "\n" + file + ",1".repeat(499) + "\n");
    }

    site.load();

    assertThat(site.rows("SELECT count(*), bool_and(c0 = rowid) FROM d.t"))
        .containsExactly("400|true");
    assertThat(site.rows("SELECT count(*), count(DISTINCT batch_id) > 1 FROM audit.files"))
        .containsExactly("400|true");
  }

  @Test
  void settingOfOneTablesHookDoesNotShiftTheTimesOfAnother() {
    site.write(
        "metadata/load/d/a.sl.yml",
        """
        version: 1
        table: {name: a, pattern: a.csv, metadata: {separator: ','}, attributes: [{name: id}, {name: n}],
          postsql: ["SET TimeZone = 'Asia/Tokyo'"]}""");
    site.deliver("a.csv", "id,n\n1,2\n").deliver("b.csv", "id,seen\n1,2024-01-01 10:00:00\n");

    site.run();

    assertThat(site.rows("SELECT seen FROM d.a, d.b")).containsExactly("2024-01-01 10:00:00+00");
  }
}
