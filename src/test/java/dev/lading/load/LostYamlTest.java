package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.Traits;
import dev.lading.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LostYamlTest extends SiteTest {
  private static final String EMAIL = "name: \"email\"";

  private void loseYaml() throws IOException {
    Files.delete(site.root.resolve("metadata/load/d/t.sl.yml"));
  }

  @Test
  void inferenceStartsFromTheLiveTable() throws IOException {
    site.deliver("t_1.csv", "Zip Code,amount,gone\n02134,1.25,x\n").load();
    loseYaml();

    site.deliver("t_2.csv", "amount,Zip Code\n3,75011\n").load();

    assertThat(site.columns("t"))
        .containsExactly("Zip_Code VARCHAR", "amount DECIMAL(18,2)", "gone VARCHAR");
    assertThat(site.table("t")).containsExactly("02134|1.25|x", "75011|3.00|-");
  }

  @Test
  void spellingsComeBackFromTheLedger() throws IOException {
    site.deliver("t_1.csv", "id,{{day}},total,rate\n1,26/04/2024,\"1.234,50\",0.25\n").load();
    String before = site.yaml("t");
    loseYaml();

    site.deliver("t_2.csv", "id,{{day}},total,rate\n2,03/04/2024,2.500,1\n").load();

    assertThat(site.table("t"))
        .containsExactly("1|2024-04-26|1234.50|0.25", "2|2024-04-03|2500.00|1.00");
    assertThat(site.yaml("t")).isEqualTo(before);
  }

  @Test
  void soDoThoseOfNestedFields() throws IOException {
    site.deliver("t_1.json", "{\"o\": {\"n\": 1, \"days\": [\"26/04/2024\"]}}\n").load();
    loseYaml();

    site.deliver("t_2.json", "{\"o\": {\"days\": [\"03/04/2024\"], \"n\": 2}}\n").load();

    assertThat(site.rows("SELECT o.n, o.days[1] FROM d.t ORDER BY 1"))
        .containsExactly("1|2024-04-26", "2|2024-04-03");
  }

  @Test
  void renamedFieldKeepsItsColumn() throws IOException {
    site.write(
        "metadata/load/d/t.sl.yml",
        "table: {name: t, pattern: t.*, attributes: [{name: Customer No, type: long, rename: id}]}");
    site.deliver("t_1.csv", "Customer No\n1\n").load();
    loseYaml();

    site.deliver("t_2.csv", "Customer No\n2\n").load();

    assertThat(site.table("t")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          privacy: SHA256        | privacy
          ignore: true           | ignore
          default: nobody        | default
          trim: BOTH             | trim
          """)
  void ruleOfAnAttributeNeverLapses(String rule, String named) throws IOException {
    site.deliver("t_1.csv", "id,email\n1,a@example.com\n").load();
    site.edit("t", EMAIL, EMAIL + "\n      " + rule);
    site.deliver("t_2.csv", "id,email\n2,b@example.com\n").load();
    String yaml = site.yaml("t");
    loseYaml();

    // An empty file must not make the ledger forget.
    for (String rows : new String[] {"", "3,c@example.com\n"}) {
      Report report = site.deliver("t_3.csv", "id,email\n" + rows).run();
      assertThat(report.exitStatus()).isEqualTo(2);
      assertThat(report.problems().get(0).message()).contains("YAML is gone", " " + named + ".");
    }
    assertThat(Run.once(site.request(true, false), Progress.SILENT).exitStatus()).isEqualTo(2);

    assertThat(site.table("t")).hasSize(2);
    assertThat(site.write("metadata/load/d/t.sl.yml", yaml).load().rowsLoaded()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pattern: cust.*", "pattern: cust.*, rename: people"})
  void filesOfAPrivateTableGetNoNewOneUnderTheirOwnName(String keys) throws IOException {
    site.write(
        "metadata/load/d/t.sl.yml",
        "table: {name: t, %s, attributes: [{name: ssn, privacy: SHA256}]}".formatted(keys));
    site.deliver("cust_1.csv", "ssn\n1\n").load();
    loseYaml();

    Report report = site.deliver("cust_2.csv", "ssn\n2\n").deliver("u.csv", "n\n3\n").run();

    assertThat(report.problems()).singleElement().asString().contains("cust_1.csv", "privacy");
    assertThat(site.columns("cust")).isEmpty();
    assertThat(site.table("u")).containsExactly("3");
  }

  @Test
  void tableThatAppendedDoesNotInheritAnOverwrite() throws IOException {
    site.deliver("t_1.csv", "id\n1\n").load();
    site.write(
        "metadata/load/d/_config.sl.yml", "load: {metadata: {writeStrategy: {type: OVERWRITE}}}");
    loseYaml();

    assertThat(site.deliver("t_2.csv", "id\n2\n").run().exitStatus()).isEqualTo(2);

    assertThat(site.table("t")).containsExactly("1");
  }

  @Test
  void firstRecordOfATableWithNoHeaderIsNotTakenForOne() throws IOException {
    site.deliver("t_1.csv", "1,2\n3,4\n").load();
    loseYaml();
    site.deliver("t_2.csv", "5,6\n").load();
    loseYaml();

    assertThat(site.deliver("t_3.csv", "a,b\n7,8\n").run().problems().toString())
        .contains("withHeader: false");
  }

  @Test
  void fieldThatWasRenamedLaterStaysOutOfItsOldColumn() throws IOException {
    site.deliver("t_1.csv", "id,email\n1,a\n").load();
    site.edit("t", EMAIL, EMAIL + "\n      rename: mail")
        .deliver("t_2.csv", "id,email\n2,b\n")
        .load();
    loseYaml();

    site.deliver("t_3.csv", "id,email\n3,c\n").load();

    assertThat(site.table("t")).containsExactly("1|a|-", "2|-|b", "3|-|c");
  }

  @Test
  void spellingsOfAWideTableAreReadBack() {
    List<Attribute> columns =
        IntStream.range(0, 10_000)
            .mapToObj(each -> Attribute.of("Day " + each, "date").withDateOrder(DateOrder.DMY))
            .toList();
    Traits traits = new Traits(List.of("filter"), columns);

    assertThat(Traits.parse(traits.text())).isEqualTo(traits);
  }

  @Test
  void ledgerNamesTheRulesButHasNoneOfTheirSql() {
    site.application("loader: embedded").deliver("t_1.csv", "id,email\n1,a\n").load();
    site.edit("t", EMAIL, EMAIL + "\n      privacy: \"SQL:md5(email || 'pepper')\"");

    site.deliver("t_2.csv", "id,email\n2,b\n").load();

    assertThat(site.rows("FROM audit.files").toString())
        .contains("privacy")
        .doesNotContain("pepper");
  }

  @Test
  void newYamlThatAPersonAsksForGivesTheRulesUp() throws IOException {
    site.deliver("t_1.csv", "id\n1\n").load();
    site.edit("t", "APPEND", "OVERWRITE").deliver("t_2.csv", "id\n2\n").load();
    loseYaml();
    assertThat(site.deliver("t_3.csv", "id\n3\n").run().problems().get(0).message())
        .contains("writeStrategy OVERWRITE", "lading infer-schema");

    Cli.Result inferred =
        Cli.in(site.root).run("infer-schema", "--input", "datasets/incoming/d/t_3.csv");

    assertThat(inferred.exitStatus()).as("%s", inferred).isZero();
    site.load();
    assertThat(site.table("t")).containsExactly("2", "3");
  }

  @Test
  void ruleThatTheTableStillInheritsIsNotLost() throws IOException {
    site.write(
        "metadata/load/d/_config.sl.yml", "load: {metadata: {writeStrategy: {type: OVERWRITE}}}");
    site.deliver("t_1.csv", "id\n1\n").load();
    loseYaml();

    site.deliver("t_2.csv", "id\n2\n").load();

    assertThat(site.table("t")).containsExactly("2");
  }
}
