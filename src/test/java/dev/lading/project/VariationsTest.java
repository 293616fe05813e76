package dev.lading.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** YAML as people and their editors save it, and YAML past the limits. */
class VariationsTest extends ProjectFixture {
  private static final String PLAIN =
      """
      version: 1
      table:
        name: orders
        pattern: orders.*
        attributes:
          - name: id
            type: long
      """;

  static Stream<UnaryOperator<String>> harmless() {
    return Stream.of(
        text -> "\uFEFF" + text,
        text -> text.replace("\n", "\r\n"),
        text -> text.replace("\n", "  \n\n"),
        text -> "# Orders\n---\n" + text + "---\n",
        text -> "%YAML 1.2\n---\n" + text + "...\n",
        text -> text.indent(2).stripTrailing(),
        text -> text.replace(": ", " : ").replace("1", "'1'"),
        text -> text.replace("\n    ", "\n  "));
  }

  @ParameterizedTest
  @MethodSource("harmless")
  void variationIsTheSameTableAndCanStillBePatched(UnaryOperator<String> variation) {
    write(ORDERS, PLAIN);
    Table table = orders();
    write(ORDERS, variation.apply(PLAIN));
    assertThat(orders()).isEqualTo(table);

    Table after =
        table.withAttributes(List.of(Attribute.of("id", "string"), Attribute.of("more", "date")));
    open().evolve(sales(), table, after);

    assertThat(orders()).isEqualTo(after);
    assertThat(read(ORDERS)).contains("more");
  }

  @ParameterizedTest
  @CsvSource({
    "load/sales/orders.yml, orders.sl.yml",
    "load/sales/orders.sl.yaml, orders.sl.yml",
    "load/sales/orders.SL.YML, orders.sl.yml",
    "load/sales/_config.sl.yml.txt, _config.sl.yml",
    "transform/kpi/daily.yaml, daily.sl.yml",
    "application.yml, application.sl.yml",
    "env.PROD.yml, env.PROD.sl.yml"
  })
  void misnamedFileIsNeverPassedOver(String path, String name) {
    write("metadata/" + path, PLAIN);

    assertThat(
            errorOf(
                () -> {
                  open().tables(sales());
                  open().tasks().ids("kpi");
                }))
        .isEqualTo(
            "metadata/%s would not be read. Rename it to %s, or move it away."
                .formatted(path, name));
  }

  @Test
  void namesThatDifferOnlyInCaseAreRefused() {
    write("metadata/load/Sales/orders.sl.yml", PLAIN);
    write("metadata/transform/kpi/Daily.sl.yml", "task", "table: t");
    write("metadata/transform/kpi/daily.sql", "SELECT 1");

    assertThat(errorOf(this::sales))
        .contains("sales and the domain Sales differ only in letter case");
    assertThat(errorOf(() -> open().tasks().read("kpi.daily"))).contains("Daily and daily");
  }

  @Test
  void tabIsNamed() {
    write(ORDERS, PLAIN.replace("  ", "\t"));

    assertThat(errorOf(this::orders))
        .isEqualTo(ORDERS + ", line 3: YAML cannot be indented with tabs. Use spaces.");
  }

  @Test
  void secondDocumentIsNotDropped() {
    write(ORDERS, PLAIN + "---\n" + PLAIN);

    assertThat(errorOf(this::orders)).startsWith(ORDERS + ", line 9: a second document");
  }

  @Test
  void everyAttributeMayShareAnAnchor() {
    StringBuilder attributes =
        new StringBuilder("attributes:\n- &like {name: first, type: long}\n");
    IntStream.range(0, 100)
        .forEach(number -> attributes.append("- {<<: *like, name: c" + number + "}\n"));
    writeOrders(attributes.toString());

    assertThat(orders().attributes()).hasSize(101).allMatch(each -> each.type().equals("long"));
  }

  @Test
  void yamlPastALimitIsRefused() {
    writeOrders("comment: " + "a".repeat(1 << 20));
    assertThat(errorOf(this::orders))
        .startsWith(ORDERS + ", line 5: this is longer than the limit");

    writeOrders("# a comment\n".repeat(1_300_000));
    assertThat(errorOf(this::orders)).contains("larger than the limit of 16 MiB");

    writeOrders("tags: " + "[".repeat(5000));
    assertThat(errorOf(this::orders)).contains("Depth exceeded max 200");

    StringBuilder doubling = new StringBuilder("tags:\n- &a0 [x, x]\n");
    IntStream.range(0, 40)
        .forEach(level -> doubling.append("- &a%s [*a%s, *a%2$s]\n".formatted(level + 1, level)));
    writeOrders(doubling.toString());
    assertThat(errorOf(this::orders)).contains("limit of 2 million values");
  }

  @Test
  void yamlThatCouldNotBeReadBackIsNotWritten() {
    Table table =
        Table.of("orders", "o", Metadata.NONE, List.of(Attribute.of("a".repeat(200_001), "long")));

    assertThat(errorOf(() -> open().create(sales(), table))).contains("longer than the limit");
    assertThat(root.resolve(ORDERS)).doesNotExist();
  }

  @Test
  void taskWithoutVersionIsMigrated() {
    write(
        "metadata/transform/kpi/daily.sl.yml",
        "engine: BQ\ndataset: totals\nwrite: OVERWRITE\nsink: {type: BQ, timestamp: day}");

    DeclaredTask task = open().tasks().read("kpi.daily");

    assertThat(task.table()).isEqualTo("totals");
    assertThat(task.strategy().type()).isEqualTo(WriteStrategy.Type.OVERWRITE);
    assertThat(task.sink().partition()).containsExactly("day");
  }
}
