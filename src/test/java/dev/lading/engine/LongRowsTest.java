package dev.lading.engine;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.project.Metadata;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How batches are judged. The benchmarks measure the memory that this saves. */
class LongRowsTest {
  @ParameterizedTest
  @CsvSource({
    "100,   2,    10000000, 122880, 0",
    "1000,  2,    200000,   122880, 0",
    "1000,  2,    300000,   122880, 2",
    "10000, 2,    40000,    122880, 0",
    "10000, 2,    60000,    26624,  2",
    "100,   2000, 500000,   16384,  1",
    "1000000, 2,  5000,     2048,   1"
  })
  void onlyManyLongOnesGiveUpTheirOrderAndOnlyWhileTheyLoad(
      int length, int columns, long rows, int groupRows, int writers, @TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("t.csv");
    Files.writeString(file, "id,body\n" + ("1," + "x".repeat(length) + "\n").repeat(51));
    try (Scratch scratch = Scratch.within(folder);
        Session session = Session.open("", false, folder, UTC);
        RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      Rules rules = new Rules(List.of(), Metadata.NONE, UTC, false, null, Map.of());
      Source source = new SourceOpener(session, scratch, rules).open("t.csv", file);
      sparse.setLength(length * rows);
      List<Column> table = Collections.nCopies(columns, new Column("c", Scalar.STRING));

      LongRows judged = LongRows.in(List.of(source), table, 256 << 20, 2);

      assertThat(judged).isEqualTo(new LongRows(groupRows, writers));
      try (Overrides unused = judged.giveUpOrder(session)) {
        assertThat(keepsOrder(session)).isEqualTo(writers == 0);
      }
      assertThat(keepsOrder(session)).isTrue();
    }
  }

  private static boolean keepsOrder(Session session) {
    return session.count("SELECT current_setting('preserve_insertion_order')::INTEGER") == 1;
  }
}
