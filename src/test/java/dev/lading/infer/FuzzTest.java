package dev.lading.infer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.format.BrokenFileException;
import dev.lading.format.DelimitedReader;
import dev.lading.format.DelimitedShape;
import dev.lading.format.JsonReader;
import dev.lading.format.JsonShape;
import dev.lading.format.RecordReader;
import dev.lading.project.Attribute;
import dev.lading.project.DecimalMark;
import dev.lading.project.Metadata;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded noise for the parsers that are our own. {@code -Dfuzz=N} sets the number of rounds. */
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz", 5000);

  private final Random random = new Random(20240301);

  private String noise(int most, String... pieces) {
    return Stream.generate(() -> pieces[random.nextInt(pieces.length)])
        .limit(random.nextInt(most))
        .collect(joining());
  }

  /** Each record is a part of the text, after the one before, and they make a schema. */
  private static void assertSound(RecordReader reader, String text) throws IOException {
    Evidence evidence = new Evidence();
    int from = 0;
    while (reader.next()) {
      int start = text.indexOf(reader.text(), from);
      assertThat(start).as(text).isNotNegative();
      assertThat(reader.text()).as(text).isNotEmpty();
      from = start + reader.text().length();
      if (reader.problem() == null) {
        evidence.add(reader.fields(), reader.line());
      }
    }
    List<Attribute> attributes =
        Evolver.evolve(List.of(), Metadata.NONE, List.of(evidence), false).attributes();
    assertThat(Types.columns(attributes))
        .as(text)
        .map(column -> FieldMatcher.fold(column.name()))
        .doesNotHaveDuplicates();
  }

  @Test
  void delimitedTextIsReadOrRefused() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      String text =
          noise(
              30,
              ",",
              ",",
              ";",
              "\t",
              "\"",
              "\"",
              "\\",
              "\n",
              "\n",
              "\r",
              " ",
              "a",
              "B",
              "1",
              "2.5",
              ":",
              "sep=",
              "# ",
              "---",
              "'",
              "^",
              "Total",
              "(2 rows)",
              "\n\n");
      List<Attribute> known = round % 3 == 0 ? List.of(Attribute.of("a", "long")) : List.of();
      try {
        DelimitedShape shape =
            new DelimitedDetector(text, round % 5 > 0, Metadata.NONE, known).detect(null);
        assertSound(new DelimitedReader(new StringReader(text), shape), text);
      } catch (BrokenFileException refusal) {
        assertThat(refusal).hasMessageMatching("(?s).*(line|row) \\d+.*");
      }
    }
  }

  @Test
  void footerNamesOnlyRowsThatAreThere() {
    for (int round = 0; round < ROUNDS; round++) {
      List<String> texts =
          noise(
                  30,
                  ",",
                  ",",
                  "\n",
                  "\n",
                  "\n\n",
                  "a",
                  "b c",
                  "1",
                  "2.5",
                  "Total",
                  "---",
                  "(2 rows)")
              .lines()
              .toList();
      List<List<String>> rows = texts.stream().map(text -> List.of(text.split(",", -1))).toList();
      Footer footer = Footer.of(rows, texts, List.of("a", "b"), 0);
      assertThat(texts).containsAll(footer.asides().keySet());
      assertThat(footer.asides()).doesNotContainKeys("a,1", "1,1");
    }
  }

  @Test
  void jsonIsReadOrRefused() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      String text =
          noise(
              20,
              "{",
              "}",
              "[",
              "]",
              "\"a\":",
              "{\"A\":1}",
              "{\"a\":[{}]}",
              ",",
              "\"",
              "\\",
              "\n",
              "\r",
              "1",
              "null",
              " ");
      try {
        assertSound(
            new JsonReader(new StringReader(text), List.of(JsonShape.values()).get(round % 3), 0),
            text);
      } catch (BrokenFileException refusal) {
        assertThat(refusal).hasMessageContaining("never closed");
      }
    }
  }

  @Test
  void numberKeepsEveryDigitAndDatesNeverThrow() {
    for (int round = 0; round < 10 * ROUNDS; round++) {
      String text =
          noise(
              9, "0", "1", "12", "345", "2024", ".", ",", "-", "+", "e", " ", "/", ":", "T", "Z",
              "Mar", "PM");
      Moment.parse("2024-01-02T10:" + text);
      Moment.parse(text);
      Numeral numeral =
          Numeral.parse(text, random.nextBoolean() ? DecimalMark.POINT : DecimalMark.COMMA);
      if (numeral != null && !text.contains("e")) {
        BigDecimal digits =
            new BigDecimal((text.contains("-") ? "-" : "") + text.replaceAll("\\D", ""));
        assertThat(numeral.value().movePointRight(numeral.scale()))
            .as(text)
            .isEqualByComparingTo(digits);
      }
    }
  }

  @Test
  void anyFileNameGivesASafeTableNameAndAValidPattern() {
    for (int round = 0; round < ROUNDS; round++) {
      String name =
          noise(
              10, "a", "É", "😀", "2024", "1", "_", "-", ".", " ", "(", "[", "\\", "$", "\n",
              ".csv", ".gz", "T");
      FileName parts = FileName.of(name);
      assertThat(parts.table("d")).as(name).matches("\\p{L}[\\p{L}\\p{M}\\p{Nd}_]*");
      assertThat("other_1.csv").as(name).doesNotMatch(parts.pattern());
    }
  }
}
