package dev.lading.skim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.format.DelimitedShape;
import dev.lading.format.Dialect;
import dev.lading.format.JsonShape;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkimmerTest {
  private static final List<Column> FIELDS =
      List.of(new Column("order_id", Scalar.LONG), new Column("Note", Scalar.STRING));

  @TempDir Path folder;

  /** The text in quotes looks like rows, so that guesses at where a row starts go wrong. */
  @ParameterizedTest
  @CsvSource({"1, 0, 2", "2, 1, 2", "3, 40, 2", "4, 3000, 2", "5, 2, 12"})
  void findsEachOddRowWhereverItLies(int seed, int mostLines, int megabytes) throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("id,note\n");
    List<String> odd = new ArrayList<>();
    while (text.length() < megabytes * 1_000_000) {
      String note = "7,x\n".repeat(random.nextInt(mostLines + 1));
      boolean bad = random.nextInt(2_000_000) < 20 * (note.length() + 12);
      String row = (bad ? "0" : "") + text.length() + ",\"" + note + "\"\n";
      text.append(row);
      odd.addAll(bad ? List.of(row) : List.of());
    }
    DelimitedShape shape =
        new DelimitedShape(
            new Dialect(",", '"', '"', false),
            0,
            true,
            List.of("id", "note"),
            List.of(),
            Map.of(),
            false);
    Skimmer skimmer =
        DelimitedGrammar.skimmer(
            shape, List.of(new Plain(Scalar.LONG, Plain.Clock.LOCAL), Plain.TEXT));

    StringBuilder all = new StringBuilder();
    List<String> found = new ArrayList<>();
    boolean whole =
        skimmer.sift(
            Files.writeString(folder.resolve("file"), text),
            (kind, bytes, from, to) -> {
              String stretch = new String(bytes, from, to - from, UTF_8);
              all.append(stretch);
              return kind != Skimmer.Kind.ODD || found.add(stretch);
            });

    assertThat(whole).isTrue();
    assertThat(all.compareTo(text)).isZero();
    assertThat(found).isNotEmpty().isEqualTo(odd);
  }

  /** Past its first megabytes a file is read two bytes at a time, and a row may end at either. */
  @Test
  void countsEachRowOfALargeFile() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < 4_000_000; row++) {
      text.append(random.nextInt(random.nextBoolean() ? 10 : 100_000));
      text.append(random.nextBoolean() ? "\n" : "\r\n");
    }
    DelimitedShape shape =
        new DelimitedShape(
            new Dialect(",", '"', '"', false), 0, false, List.of("id"), List.of(), Map.of(), false);
    Skimmer skimmer =
        DelimitedGrammar.skimmer(shape, List.of(new Plain(Scalar.LONG, Plain.Clock.LOCAL)));

    assertThat(skimmer.count(List.of(Files.writeString(folder.resolve("file"), text))))
        .hasValue(4_000_000);
  }

  @Test
  void countsLongRowsAmongShortOnes() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < 3_000; row++) {
      int length = random.nextInt(row % 1_000 < 500 ? 20 : 40_000);
      text.append("{\"Note\": \"").append("x".repeat(length)).append("\"}\n");
    }
    Path file = Files.writeString(folder.resolve("file"), text);

    assertThat(JsonGrammar.skimmer(JsonShape.LINES, FIELDS, true).count(List.of(file, file)))
        .hasValue(6_000);
  }

  @ParameterizedTest
  @CsvSource({
    "order_id, true",
    "order, true",
    "order_ids, true",
    "other, true",
    "Order_id, false",
    "order-id, false",
    "order id, false",
    "order_iD, false",
    "'order_id ', false",
    "' order_id', false",
    "\\u006frder_id, false",
    "note, false",
    "NOTE, false"
  })
  void unknownKeyIsPassedOverUnlessItSpellsAKnownOne(String key, boolean plain) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "{\"" + key + "\": 1}");

    assertThat(JsonGrammar.skimmer(JsonShape.LINES, FIELDS, true).count(List.of(file)).isPresent())
        .isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{\"order_id\":9223372036854775807}] | true",
        "[{\"order_id\":-9223372036854775809}] | false",
        "[{\"order_id\":1} | false",
        "[{\"order_id\":1}] [{\"order_id\":2}] | false"
      })
  void arrayIsPlainOnlyIfItIsWholeAndAlone(String text, boolean plain) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), text);

    assertThat(JsonGrammar.skimmer(JsonShape.ARRAY, FIELDS, false).count(List.of(file)).isPresent())
        .isEqualTo(plain);
  }
}
