package dev.lading.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.format.Value;
import dev.lading.infer.Evidence;
import dev.lading.infer.Evolver;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.Evolution;
import dev.lading.project.Metadata;
import dev.lading.schema.DataType.Decimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batches with more files than there is room for the evidence of. */
class SurveyPoolTest {
  private static final List<String> NAMES = List.of("a", "b");
  private static final List<String> TYPES =
      List.of("undecided", "int", "long", "decimal(18,2)", "date");
  private static final Metadata WIDENING = Metadata.NONE.withEvolution(Evolution.WIDEN);
  private static final List<List<String>> KINDS =
      List.of(
          List.of("1", "20", "", "007", "412B", "12E3", "99999999999999999999"),
          List.of("1.5", "12.500", "999", "1,5", "1,500", "1.234,5", "1,234.5", "1e-5"),
          List.of("01/02/2024", "13/02/2024", "2024-01-02", "02/13/2024", "2024-01-02T03:04:05"),
          List.of("1.5", "1.5000000000", "1.2345", "007", "123456", "1".repeat(20), "1".repeat(37)),
          List.of("true", "", "NA", "text"));

  /** At most 92 such files fit. */
  private static final int COLUMNS = 2000;

  private static final int FILES = 100;

  @TempDir Path root;

  @Test
  void pooledFilesGiveTheTypesAndSpellingsThatEachWouldAlone() {
    Random random = new Random(20270104);
    long joined = 0;
    for (int round = 0; round < 5000; round++) {
      List<List<String>> kinds = List.of(some(random), some(random));
      List<Evidence> files = Stream.generate(() -> file(kinds, random)).limit(4).toList();
      SurveyPool pool = new SurveyPool();
      files.forEach(file -> pool.add(new Survey(null, file, 1, 0, true, null)));
      List<Evidence> sums = pool.surveys().stream().map(Survey::evidence).distinct().toList();

      assertThat(pool.surveys()).hasSameSizeAs(files);
      for (String type : TYPES) {
        assertThat(evolved(type, sums)).as("%s", kinds).isEqualTo(evolved(type, files));
      }
      joined += files.size() - sums.size();
    }
    assertThat(joined).isGreaterThan(5000);
  }

  @Test
  void lastOfManyFilesHasItsSayInInference() {
    TableFixture project = withFiles("7,13/02/2024");
    deliver(project, FILES, "007,01/02/2024");

    Cli.Result result =
        Cli.in(root).run("infer-schema", "--input", root + "/datasets/incoming/shop");

    assertThat(result.exitStatus()).as(result.err()).isZero();
    assertThat(TableFixture.read(root.resolve("metadata/load/shop/items.sl.yml")))
        .containsPattern("name: \"?c0\"?\\s+type: \"?string")
        .containsPattern("name: \"?c1\"?\\s+type: \"?date");
  }

  @Test
  void eachFileOfAGroupIsReadInItsOwnSpellingAndARefusedOneHasNoSay() {
    TableFixture project = withFiles("7,13/02/2024").application("grouped: true");
    project
        .table(
            "separator: ',', evolution: widen",
            "name: c0, type: long",
            "name: c1, type: date, required: true")
        .with("presql: ['SELECT 1']");
    deliver(project, FILES, "007,");
    deliver(project, FILES + 1, "8,02/14/2024\n9,03/04/2024\n10,never");

    assertThat(project.run().output()).contains("every row is rejected");

    assertThat(project.query("SELECT typeof(c0), c0, c1, count(*) FROM shop.items GROUP BY ALL"))
        .containsExactlyInAnyOrder(
            "BIGINT|7|2024-02-13|" + 2 * FILES, "BIGINT|8|2024-02-14|2", "BIGINT|9|2024-03-04|2");
  }

  private TableFixture withFiles(String starts) {
    TableFixture project = new TableFixture(root);
    IntStream.range(0, FILES).forEach(number -> deliver(project, number, starts));
    return project;
  }

  /** Each row comes twice, and has these first two cells. */
  private static void deliver(TableFixture project, int number, String starts) {
    String header = IntStream.range(0, COLUMNS).mapToObj(at -> "c" + at).collect(joining(","));
    String rows =
        starts.lines().map(row -> row + ",".repeat(COLUMNS - 2) + "\n").collect(joining());
    project.deliver("items_" + (1000 + number) + ".csv", header + "\n" + rows + rows);
  }

  private static List<String> some(Random random) {
    List<String> kind = KINDS.get(random.nextInt(KINDS.size()));
    return random.ints(1 + random.nextInt(3), 0, kind.size()).mapToObj(kind::get).toList();
  }

  private static Evidence file(List<List<String>> kinds, Random random) {
    Evidence evidence = new Evidence();
    for (int line = 1 + random.nextInt(3); line > 0; line--) {
      List<Value> cells = new ArrayList<>();
      for (List<String> kind : kinds) {
        cells.add(new Value.Scalar(kind.get(random.nextInt(kind.size())), Value.Origin.CELL));
      }
      for (int times = random.nextInt(8) == 0 ? 200 : 1; times > 0; times--) {
        evidence.add(new Value.Fields(NAMES, cells), line);
      }
    }
    return evidence;
  }

  private static List<Attribute> evolved(String type, List<Evidence> files) {
    List<Attribute> known = NAMES.stream().map(name -> Attribute.of(name, type)).toList();
    return Evolver.evolve(known, WIDENING, files, false).attributes().stream()
        .map(SurveyPoolTest::withoutSpareDigits)
        .toList();
  }

  private static Attribute withoutSpareDigits(Attribute attribute) {
    return Types.of(attribute) instanceof Decimal type && type.integerDigits() < 20
        ? attribute.withType("decimal(19," + type.scale() + ")")
        : attribute;
  }
}
