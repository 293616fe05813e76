package dev.lading.workbook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.project.Attribute;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Project;
import dev.lading.project.Sink;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToYamlTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"jobs.xlsx", "jobs.xls"})
  void oneHeaderRowGivesEveryTask(String name) throws IOException {
    Books.write(
        root.resolve("in/deep/" + name),
        """
        [schemas]
        _job          | _domain   | _name                   | _write    | _dagRef
        daily_revenue | analytics | revenue_by_product      | OVERWRITE | daily_dag
        customer_ltv  | analytics | customer_lifetime_value | SCD2      | weekly_dag
        [revenue_by_product]
        _name | _description
        name  | Description of the name
        total
        """);
    Files.writeString(root.resolve("in/~$" + name), "a lock");

    ToYaml.Result result = convert(true);

    assertThat(result.problems()).isEmpty();
    assertThat(result.warnings())
        .hasSize(2)
        .allMatch(warning -> warning.contains(name + ", sheet schemas, cell D3: SCD2 needs _"));
    DeclaredTask revenue = project().tasks().read("analytics.daily_revenue");
    assertThat(revenue.table()).isEqualTo("revenue_by_product");
    assertThat(revenue.strategy().type()).isEqualTo(WriteStrategy.Type.OVERWRITE);
    assertThat(revenue.task().dagRef()).isEqualTo("daily_dag");
    assertThat(revenue.task().attributes()).extracting("name").containsExactly("name", "total");
    assertThat(project().validate().errors())
        .hasSize(2)
        .allMatch(error -> error.contains("customer_ltv.sl.yml: SCD2 needs writeStrategy."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_job|_domain|_name;Job|Domain|Name;job1|domain1|table1",
        "_job|_domain|_name|_write;Job name|Target domain|Table|How it is written;job1|domain1|table1",
        "_job|_domain|_name;job1|domain1|table1",
        "Tasks of the quarter;; _NAME |_Domain|notes|_JOB;;table1|domain1|soon|=\"job\"&1",
        "job|domain|name|write;job1|domain1|table1|upsert by key",
        "Our tasks;Job|Domaine|Nom|Sources|Write;job1|domain1|table1",
        "job1|domain1|table1||APPEND"
      })
  void noLayoutLosesATaskOrInventsOne(String rows) throws IOException {
    Books.write(root.resolve("in/jobs.xlsx"), "[ Schemas]\n" + rows.replace(';', '\n'));

    assertThat(convert(true).written().files())
        .containsExactly(root.resolve("metadata/transform/domain1/job1.sl.yml"));
    assertThat(project().tasks().read("domain1.job1").table()).isEqualTo("table1");
  }

  @Test
  void everyColumnReachesItsKey() throws IOException {
    Books.write(
        root.resolve("in/jobs.xlsx"),
        """
        [schemas]
        _job|_domain|_name|_write|_partition|_sink|_presql|_options|_freshness|_policy|_coalesce|_tags
        a|d|t|overwrite|day, shop|bigquery|SET a = 1 ### SET b = '{% x %}'|sep=,,header=true|warn=2h|Readers|=TRUE|x, y
        b|d|u|APPEND||Kafka
        [policies]
        Name|Predicate|Groups
        readers|shop = 1|user:a, group:b
        """);
    assertThat(convert(true).problems()).isEmpty();

    DeclaredTask task = project().tasks().read("d.a");
    assertThat(task.strategy().type()).isEqualTo(WriteStrategy.Type.OVERWRITE_BY_PARTITION);
    assertThat(task.sink().partition()).containsExactly("day", "shop");
    assertThat(task.sink().requirePartitionFilter()).isTrue();
    assertThat(task.sink().coalesce()).isTrue();
    assertThat(task.sink().options()).isEqualTo(Map.of("sep", ",", "header", "true"));
    assertThat(task.task().presql()).containsExactly("SET a = 1", "SET b = '{% x %}'");
    assertThat(task.task().freshness().warn()).isEqualTo("2h");
    assertThat(task.task().tags()).containsExactly("x", "y");
    assertThat(task.task().acl().get(0).grants()).containsExactly("user:a", "group:b");
    assertThat(task.task().rls().get(0).predicate()).isEqualTo("shop = 1");
    assertThat(project().tasks().read("d.b").sink().type()).isEqualTo(Sink.Type.KAFKA);
  }

  @Test
  void everyProblemIsListedAndNothingIsWritten() throws IOException {
    Books.write(
        root.resolve("in/a.xlsx"),
        """
        [schemas]
        _job|_domain|_name|_write|_policy|_tag
        fine|d|t
        b|d|t|MERGE
        c|d|t||nobody
        FINE|d|t
        ../e|d|t
        f|..|t
        g|d|=1/0
        h||t
        """);
    Books.write(root.resolve("in/b.xlsx"), "[schemas]\n_job|_name\na|t");
    Files.writeString(root.resolve("in/c.xlsx"), "text");

    assertThat(convert(true).problems())
        .map(problem -> problem.replace(root + "/in/", "").replace(", sheet schemas, cell", ""))
        .zipSatisfy(
            List.of(
                "a.xlsx F1: '_tag' is no column here. Did you mean '_tags'?",
                "a.xlsx D3: _write must be one of 'APPEND'",
                "a.xlsx E4: 'nobody' is no policy",
                "a.xlsx A5: 'FINE' is also in a.xlsx A2",
                "a.xlsx A6: '../e' cannot name a file",
                "a.xlsx B7: '..' cannot name a file",
                "a.xlsx C8: it shows the error #DIV/0!",
                "a.xlsx B9: _domain is blank",
                "b.xlsx C1: the column _domain is missing",
                "c.xlsx: it is not an Excel workbook"),
            (problem, start) -> assertThat(problem).startsWith(start));
    assertThat(root.resolve("metadata")).doesNotExist();
  }

  @Test
  void aDomainCountsPositionsFromOneAndImpliesItsStrategy() throws IOException {
    Books.write(
        root.resolve("in/bank.xlsx"),
        """
        [_domain]
        _name|_path
        bank|{{SL_ROOT}}/drop
        [_schemas]
        _name|_pattern|_format|_write|_merge_keys|_sink
        moves|moves.*|position|APPEND|id|FS
        [moves]
        _name|_type|_required|_position_start|_position_end
        id|Long||1|3
        text|string|false|4|9
        """);
    assertThat(convert(false).problems()).isEmpty();

    Project project = project();
    assertThat(project.validate().errors()).isEmpty();
    assertThat(project.directory(project.domain("bank"))).isEqualTo(root + "/drop");
    Table moves = project.tables(project.domain("bank")).get(0);
    assertThat(moves.metadata().writeStrategy().type()).isEqualTo(WriteStrategy.Type.UPSERT_BY_KEY);
    assertThat(moves.attributes()).extracting("required").containsExactly(true, false);
    assertThat(moves.attributes().get(1).position()).isEqualTo(new Attribute.Position(3, 8));
  }

  private ToYaml.Result convert(boolean tasks) {
    Path output = root.resolve(tasks ? "metadata/transform" : "metadata/load");
    return ToYaml.convert(
        new ToYaml.Request(List.of(root.resolve("in")), tasks, output, null, null, root));
  }

  private Project project() {
    return Project.open(new LocalStorage(), RoundTripTest.request(root));
  }

  @Test
  void pastedTextAndPastedSheetsDoNoHarm() throws IOException {
    Books.write(
        root.resolve("in/jobs.xlsx"),
        """
        [schemas]
        _job|_domain|_name|_key|write
        a\u200B|d|t|id; day
        _job|_domain|_name|_key|write
        b|d|u||OVERWRITE
        """);

    ToYaml.Result result = convert(true);

    assertThat(result.written().files())
        .map(file -> file.getFileName().toString())
        .containsExactly("a.sl.yml", "b.sl.yml");
    assertThat(project().tasks().read("d.a").strategy().key()).containsExactly("id", "day");
    assertThat(result.warnings())
        .singleElement()
        .asString()
        .contains("cell E1: 'write' was taken for a column of notes");
  }

  @Test
  void policyTagsGoToYamlAndBack() throws IOException {
    Books.write(root.resolve("jobs.xlsx"), "[schemas]\n_job|_domain|_name\na|d|t");
    Books.write(
        root.resolve("tags.xlsx"),
        "[IAM Policy Tags]\nPolicy tag|Members|Role\npii|user:a@x.org, group:b@x.org|roles/reader");
    Books.write(root.resolve("bad.xlsx"), "[_iam_policy_tags]\n_policyTag|_members\npii");
    Files.createDirectories(root.resolve("metadata/load/d"));
    Cli cli = Cli.in(root);

    assertThat(
            cli.run("xls2ymljob", "--files", "jobs.xlsx", "--iamPolicyTagsFile", "bad.xlsx").err())
        .contains("cell B2: _members is blank", "Nothing was written");
    cli.run("xls2ymljob", "--files", "jobs.xlsx", "--iamPolicyTagsFile", "tags.xlsx");
    cli.run("yml2xls", "--xls", "back");
    cli.run(
        "xls2yml",
        "--job=true",
        "--files",
        "jobs.xlsx",
        "--outputDir",
        "again",
        "--iamPolicyTagsFile",
        "back/iam-policy-tags.xlsx");

    assertThat(List.of("metadata", "again"))
        .allSatisfy(
            folder ->
                assertThat(root.resolve(folder + "/iam-policy-tags.sl.yml"))
                    .hasContent(
                        """
                        iamPolicyTags:
                          - policyTag: "pii"
                            members:
                              - "user:a@x.org"
                              - "group:b@x.org"
                            role: "roles/reader"
                        """));
  }

  @Test
  void whatAPersonEditedIsBackedUpBothWays() throws IOException {
    Books.write(root.resolve("jobs.xlsx"), "[schemas]\n_job|_domain|_name\na|d|t");
    Path yaml = root.resolve("metadata/transform/d/a.sl.yml");
    Path book = root.resolve("back/d.tasks.xlsx");
    Cli cli = Cli.in(root);
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(cli.run("xls2ymljob", "--files", "jobs.xlsx").out()).endsWith("Wrote 1 file.\n");
      assertThat(cli.run("yml2xls", "--job", "--xls", "back").out()).endsWith("Wrote 1 file.\n");
    }

    try (ZipFile zip = new ZipFile(book.toFile())) {
      assertThat(zip.stream()).allMatch(entry -> entry.getTimeLocal().getYear() == 2000);
    }

    for (int number = 1; number <= 2; number++) {
      Files.writeString(yaml, "# edit " + number);
      Files.writeString(book, "edit " + number);
      assertThat(cli.run("xls2ymljob", "--files", "jobs.xlsx").out())
          .contains("replaced as " + yaml + "." + number + ".bak");
      assertThat(cli.run("yml2xls", "--job", "--xls", "back").out())
          .contains("replaced as " + book + "." + number + ".bak");
    }

    assertThat(Path.of(yaml + ".1.bak")).hasContent("# edit 1");
    assertThat(Path.of(book + ".2.bak")).hasContent("edit 2");
    assertThat(project().tasks().ids("d")).containsExactly("d.a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[customer]\n_name|_privacy\nmail|MD5",
        "[customer]\nName|Rename|Type|Required|Privacy\nmail||string|false|MD5",
        "[customers]\n_name|privacy\nmail|MD5"
      })
  void aSlipLosesNoPrivacyRule(String sheet) throws IOException {
    Books.write(
        root.resolve("in/d.xlsx"),
        "[_domain]\n_name\nd\n[_schemas]\n_name|_pattern\ncustomers|c.*\n" + sheet);
    assertThat(convert(false).problems()).singleElement().asString().contains("privacy");
  }

  @Test
  void aSheetOfNotesLeavesATableToInference() throws IOException {
    Books.write(
        root.resolve("in/d.xlsx"),
        "[_domain]\n_name\nd\n[_schemas]\n_name|_pattern\ncustomers|c.*\n[notes]\na|b|c|d|e\nf|g|h|i|j");
    ToYaml.Result result = convert(false);
    assertThat(result.problems()).isEmpty();
    assertThat(result.warnings()).singleElement().asString().contains("will be inferred");
  }

  @ParameterizedTest
  @ValueSource(strings = {"attributes: {{fields}}", "acl: {{grants}}", "primaryKey: [{{keys}}]"})
  void aVariableThatStandsForAListIsNotDropped(String key) throws IOException {
    Path folder = Files.createDirectories(root.resolve("metadata/load/d"));
    Files.writeString(folder.resolve("t.sl.yml"), "table:\n  name: t\n  pattern: t\n  " + key);

    Cli.Result result = Cli.in(root).run("yml2xls", "--xls", "back");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains("t.sl.yml, line", "workbook");
  }
}
