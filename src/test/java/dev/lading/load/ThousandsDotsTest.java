package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.TableReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns in which each dot has three digits after it. */
class ThousandsDotsTest extends SiteTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ';'  | 1.234  | 5.678
          ';'  | 1.234  | 999
          ','  | 12.500 | 999
          '\t' | 12.500 | 999
          """)
  void stayTextWhereTheyMayWellBeThousands(String separator, String first, String second) {
    TableReport report = site.deliver("t.csv", file(separator, first, second)).load();

    assertThat(site.rows("SELECT DISTINCT typeof(amount) FROM d.t")).containsExactly("VARCHAR");
    assertThat(report.warnings()).singleElement().asString().contains("amount", "decimalMark");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ';' | 1.234  | 0.678    | 1.234
          ';' | 1.234  | 1234.567 | 1.234
          ';' | 1.234  | 1.000.000| 1234
          ',' | 12.500 | 1000     | 12.500
          ',' | 1.234  | 5        | 1.234
          ',' | 1.250  | 0        | 1.250
          """)
  void areReadAsTheirColumnShows(String separator, String first, String second, String meant) {
    site.deliver("t.csv", file(separator, first, second)).load();

    assertThat(site.rows("SELECT amount + 0 FROM d.t WHERE id = 1")).containsExactly(meant);
  }

  @Test
  void areFractionsWhereAnotherColumnHasSome() {
    TableReport report = site.deliver("t.csv", "amount;rate\n1.234;0.5\n").load();

    assertThat(site.rows("SELECT amount + rate FROM d.t")).containsExactly("1.734");
    assertThat(report.toString()).doesNotContain("decimalMark");
  }

  @Test
  void areFractionsAmongCommasAndTheReportSaysSo() {
    TableReport report = site.deliver("t.csv", file(",", "1.234", "5.678")).load();

    assertThat(site.rows("SELECT sum(amount) FROM d.t")).containsExactly("6.912");
    assertThat(report.columns().get(1).reason()).contains("1.234", "thousands", "decimalMark");
  }

  @Test
  void areReadAsTheSettingSays() {
    site.application("decimalMark: ','").deliver("t.csv", file(";", "12.500", "999")).load();

    assertThat(site.rows("SELECT sum(amount) FROM d.t")).containsExactly("13499");
  }

  @ParameterizedTest
  @CsvSource({"1.234", "12.000"})
  void doNotMakeFractionsOfWholeNumbers(String later) {
    site.deliver("t_1.csv", file(";", "7", "999")).load();

    TableReport report = site.deliver("t_2.csv", file(";", later, "8")).load();

    assertThat(report.rejects()).singleElement().asString().contains(later, "set decimalMark");
    assertThat(site.rows("SELECT amount FROM d.t")).containsExactly("7", "999", "8");
  }

  @Test
  void followTheFractionsThatTheirColumnHasHad() {
    site.deliver("t_1.csv", file(";", "0.5", "1.25")).load();

    site.deliver("t_2.csv", file(";", "1.234", "8")).load();

    assertThat(site.rows("SELECT sum(amount) FROM d.t")).containsExactly("10.984");
  }

  private static String file(String separator, String first, String second) {
    return "id;amount\n1;%s\n2;%s\n".formatted(first, second).replace(";", separator);
  }
}
