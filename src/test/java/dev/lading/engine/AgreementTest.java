package dev.lading.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.format.Value;
import dev.lading.format.Value.Origin;
import dev.lading.infer.Evidence;
import dev.lading.project.Project;
import dev.lading.project.ProjectRequest;
import dev.lading.project.Table;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.storage.LocalStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the SQL of a pass lets through, the check in Java takes too, with the same result. */
class AgreementTest {
  private static final String NOISE = "019 -+.,eE:/TZ@aAkK_\t\u000b\r\u0085\u00a0\u212aé😀";
  private static final List<String> SEEDS =
      List.of(
          "007",
          "-12",
          "12345",
          "1.5e3",
          "-0.0",
          "12.345",
          "1234,5",
          "true",
          "No",
          "OK",
          "C",
          "2024-02-29",
          "01/03/2024",
          "20240301",
          "2024-10-27 02:30:00",
          "2024-03-31T02:30:00.25",
          "2024-03-01T23:59:59+01:00",
          "2024-03-01T10:20:30Z",
          "2024-03-01T24:00:00Z",
          "2024-03-01 24:00:00",
          "2024-03-01 23:59:60",
          "20240301053000",
          "1631562189",
          "jo.k@ex.com",
          "a k",
          "+3360102030405",
          "[private]");

  /** The third value is a pattern's zone, or else how the attribute is trimmed. */
  @ParameterizedTest(name = "{0} {1} {2} {3}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          long;;;
          int;;;
          byte;;;
          double;;;
          decimal;;;
          boolean;;;
          date;;;
          timestamp;;;
          iso_date_time;;;
          iso_instant;;;
          basic_iso_date;;;
          string; [A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\\.[A-Za-z]{2,6};;
          string; ^(?i)[a-k]\\sk$;;
          string; \\S+[^\\s]?.?;;
          string; (?:\\w{1,3}|\\D)*?\\d;;
          long; \\d{5};;
          boolean; (?i)ok|t.*<-TF->.+;;
          double; .+; de_DE;
          decimal; .+; 6,3;
          date; dd/MM/yyyy;;
          timestamp; yyyyMMddHHmmss; +05:30;
          timestamp; epoch_second;;
          timestamp; epoch_milli;;
          string;; BOTH;
          string;; LEFT;
          long;; RIGHT;
          long;;; MD5
          string;;; SHA1
          date;;; SHA256
          string;;; HIDE10X
          string;;; Email(MD5)
          string;;; Mask('*',8,4,2)
          """)
  void sqlNeverPassesWhatJavaWouldRejectOrChange(
      String type, String pattern, String zone, String privacy, @TempDir Path root) {
    TableFixture project = new TableFixture(root).application("timezone: Europe/Paris");
    if (pattern != null) {
      project.types(
          "name: own, primitiveType: %s, pattern: '%s'%s"
              .formatted(type, pattern, zone == null ? "" : ", zone: '" + zone + "'"));
    }
    project.table(
        "",
        "name: v, trim: %s, type: %s, privacy: \"%s\""
            .formatted(
                pattern == null && zone != null ? zone : "NONE",
                pattern == null ? type : "own",
                privacy == null ? "NONE" : privacy));
    Rules rules = rules(root);
    Scan scan =
        new Scan(
            "FROM samples",
            List.of(new Column("v", Scalar.STRING)),
            true,
            () -> Rows.Audit.FAITHFUL);
    // NULL stands for a value that is not proved, so that one statement can try them all.
    Proof.Query query = Proof.of(scan, rules).orElseThrow();
    String proof = query.select().replace(Proof.FAIL, "NULL").replaceAll(" AS \"v\"$", "");
    ScalarCheck check =
        new ScalarCheck(
            rules.attributes().get(0),
            "v",
            false,
            new Evidence(),
            new Reading(rules, new Spellings(new Evidence(), rules), false, new LongAdder()));
    List<List<String>> rows =
        values().stream().map(value -> Arrays.asList(value, checked(check, value))).toList();

    try (Session session = Session.open("", false, root, rules.zone())) {
      session.execute("CREATE TABLE samples (c0, c1) AS " + Sql.rows(rows, 2));
      session.execute(
          "CREATE TABLE both_ways AS SELECT c0, TRY(%s) AS by_sql, %s AS by_java FROM (%s)"
              .formatted(proof, Sql.cast("c1", rules.stored().get(0).type()), query.from()));

      assertThat(session.count("SELECT count(by_sql) FROM both_ways")).isPositive();
      assertThat(
              session.<String>query(
                  "SELECT t::VARCHAR FROM both_ways t WHERE by_sql IS NOT NULL AND by_sql::VARCHAR IS DISTINCT FROM by_java::VARCHAR",
                  row -> row.getString(1)))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(\\w)\\1",
        "(?=a).",
        "a++",
        "[a-z&&[^b]]",
        "[[:alpha:]]",
        "\\p{L}",
        "a$|b",
        "\\bx",
        "(?i)é",
        "[\\s-x]"
      })
  void expressionThatTheEnginesMightReadDifferentlyStaysInJava(String pattern) {
    assertThat(Re2.matches("c0", pattern)).isEmpty();
  }

  private static Rules rules(Path root) {
    Project project =
        Project.open(
            new LocalStorage(),
            new ProjectRequest(
                root.toString(), Map.of(), Map.of(), List.of(), ProjectRequest.Overrides.NONE));
    Table table = project.tables(project.domain("shop")).get(0);
    return new Rules(
        table.attributes(), table.metadata(), project.settings().timezone(), false, null, Map.of());
  }

  private static String checked(ScalarCheck check, String value) {
    try {
      return check.check(new Value.Scalar(value, Origin.CELL));
    } catch (Misfit rejected) {
      return null;
    }
  }

  /** Each seed, and many that are a character or two away from one. */
  private static List<String> values() {
    Random random = new Random(4);
    int[] noise = NOISE.codePoints().toArray();
    List<String> values = new ArrayList<>(SEEDS);
    while (values.size() < 3000) {
      List<String> characters =
          new ArrayList<>(List.of(SEEDS.get(random.nextInt(SEEDS.size())).split("")));
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        int at = random.nextInt(characters.size());
        String other = Character.toString(noise[random.nextInt(noise.length)]);
        characters.set(
            at,
            random.nextBoolean()
                ? other
                : random.nextBoolean() ? characters.get(at) + other : other + characters.get(at));
      }
      values.add(String.join("", characters));
    }
    return values;
  }
}
