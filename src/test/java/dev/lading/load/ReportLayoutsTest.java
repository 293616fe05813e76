package dev.lading.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.TableReport;
import dev.lading.report.TableReport.Reject;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Titles, summaries and totals, and the records that look like them. A slash is a line break. */
class ReportLayoutsTest extends SiteTest {
  private static final String SUMMARY = "category,count,total,avg/a,2,30,15/b,1,5,5";
  private static final String SALES = "name,city,n/N,a,10/S,b,20/E,c,30/";
  private static final String BANK = "2024-03-01,Rent,-3.50,996.50/2024-03-02,Pay,100.00,1096.50/";

  private TableReport load(String name, String rows) {
    return site.deliver(name, rows.replace('/', '\n') + "\n").load();
  }

  private static String rows(String format, int count) {
    return IntStream.range(10, 10 + count).mapToObj(format::formatted).collect(joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          date,amt         ~ 2024-03-01,%d/   ~ 24 ~ 2
          date,amt         ~ 2024-03-01,%d/   ~ 2  ~ 2
          Sales//date,amt  ~ 2024-03-01,%d/   ~ 5  ~ 2
          Sales report,2024-03-01/date,amt ~ 2024-03-01,%d/ ~ 24 ~ 2
          name,total       ~ a%d,7/           ~ 24 ~ 2
          name,amt,,       ~ a%d,7,,/         ~ 24 ~ 2
          name,amt,,       ~ a%d,7,,/         ~ 40 ~ 2
          name,city        ~ a%d,Rome/        ~ 24 ~ 2
          amt              ~ %d/              ~ 24 ~ 1
          """)
  void shortTableAboveAWiderSummaryLoads(String header, String row, int count, int columns) {
    for (String name : new String[] {"t_1.csv", "t_2.csv"}) {
      TableReport report = load(name, header + "/" + rows(row, count) + "/" + SUMMARY);

      assertThat(report.rowsLoaded()).isEqualTo(count);
      assertThat(report.rowsRejected()).isEqualTo(3);
      assertThat(site.columns("t")).hasSize(columns);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          region,total/N,30/S,20/E,5                         ~ 3
          region,total/N,30/S,20/E,5                         ~ 1
          region,price/N,30/S,20                             ~ 3
          day,sold/2024-03-01,3/2024-03-02,4                 ~ 50
          metric,value/orders,2/revenue,30/refunds,0         ~ 1
          Konto,Giro/Von,01.03.2024/Bis,31.03.2024/Saldo,100 ~ 1
          Instrument,X1/Gain,5/Rate,100/Channels,4           ~ 2
          Account,Main/Account number,123/Sort code,1/Branch,4 ~ 2
          Customer,Acme/Invoice,1001/PO,4455/Terms,30        ~ 3
          Name,Value/a,1/b,2/c,3/d,4/e,5                     ~ 4
          Account,Shop 7/Exported,2024-06-03                 ~ 1
          """)
  void summaryAboveTheTableIsPassedOver(String summary, int count) {
    for (String name : new String[] {"t_1.csv", "t_2.csv"}) {
      TableReport report = load(name, summary + "//id,region,price/" + rows("%d,N,5/", count));

      assertThat(report.rowsLoaded()).isEqualTo(count);
      assertThat(report.rowsRejected()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'date,amt', 24, 30",
    "'date,amt', 40, 900",
    "'day,price', 3, 20",
    "'date,amt', 8, 20"
  })
  void twoTablesOfWhichEitherCouldBeMeantAreRefused(String header, int upper, int lower) {
    String both =
        header
            + "/"
            + rows("2024-03-01,%d/", upper)
            + "/id,day,price,who,note/"
            + rows("%d,2024-03-02,5,Ada,x/", lower);

    assertThat(site.deliver("t.csv", both.replace('/', '\n')).refusal())
        .contains("one table at row 1 and another at row " + (upper + 3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          Total Sales,,60                                    ~ 1
          Total amount,,60                                   ~ 1
          Total for March,,60/Average,,20                    ~ 2
          Total,,60/Average,,20                              ~ 2
          Average,,20/Total,,60                              ~ 2
          Average,,20                                        ~ 1
          Total,,60/VAT,,12                                  ~ 2
          Subtotal,,60/Commission,,6/VAT 20%,,12/Total,,78   ~ 4
          Total,,60/Count,,3/Max,,30/Prepared by,Bob,        ~ 4
          ,,60/VAT,,12                                       ~ 2
          /Closing balance,,1096.50                          ~ 1
          """)
  void totalsAndWhatGoesWithThemAreRejects(String closing, int rejects) {
    assertThat(load("t.csv", SALES + closing).rowsRejected()).isEqualTo(rejects);
    assertThat(site.table("t")).containsExactly("E|c|30", "N|a|10", "S|b|20");
  }

  @Test
  void badValueHidesNoTableAboveASummary() {
    TableReport report = load("t.csv", "name,amt/a,1/b,2/c,ERR/d,4/e,5//" + SUMMARY);

    assertThat(report.rowsRead()).isEqualTo(8);
  }

  @Test
  void oneRecordProvesNoNamedTotal() {
    assertThat(
            load("t.csv", "firm,n,note/Acme,50,rent/Total Energies,50,/Total Wine,3,")
                .rowsRejected())
        .isZero();
  }

  @Test
  void totalOfEachGroupIsAReject() {
    TableReport report = load("t.csv", SALES + "Total East,,60/W,d,5/X,d,6/Total West,,11");

    assertThat(report.rejects()).extracting(Reject::line).containsExactly(5L, 8L);
  }

  @Test
  void totalsAboveTaxAreFoundInALargeFile() {
    String rows = "name,city,n\r\n" + "Ada,Rome,1\r\n".repeat(100_000);

    assertThat(site.deliver("t.csv", rows + "Total,,100000\r\nFee,,5\r\n").load().rejects())
        .extracting(Reject::line)
        .containsExactly(100_002L, 100_003L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total Recall,,113",
        "Total Energies,Paris,60",
        "Total,Paris,7/W,,5",
        "Total,,7/W,,5",
        "Total Wine,,7/VAT,,12",
        "VAT,,12",
        "/Max,,30",
        "Average Joe,,7",
        "Closing balance,,7",
        ",,60/W,,2/X,,3",
        "/W,,60"
      })
  void recordsThatLookLikeTotalsLoad(String last) {
    assertThat(load("t.csv", SALES + last).rowsRejected()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          ''                        ~ /Closing balance,,,1096.50                       ~ 1
          ''                        ~ Closing balance,,,1096.50                        ~ 1
          ''                        ~ ,Closing balance,,1096.50                        ~ 1
          ''                        ~ /Money out,,3.50,/Funds held,,,1096.50/Thanks,,, ~ 3
          Opening balance,,,1000/   ~ ,,,/Closing balance,,,1096.50//End of statement  ~ 3
          """)
  void balancesAreRejectsAndChangeNoType(String opening, String closing, int rejects) {
    TableReport report = load("t.csv", "date,text,amount,balance/" + opening + BANK + closing);

    assertThat(report.rowsLoaded()).isEqualTo(2);
    assertThat(report.rowsRejected()).isEqualTo(rejects);
    assertThat(site.columns("t")).startsWith("date DATE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          Sales report,2024-03-01                          ~ name,amt      ~ a%d,1/      ~ 2
          Sales report,2024-03-01                          ~ name,amt      ~ a%d,1/      ~ 50
          Sales report,2024                                ~ name,amt      ~ a%d,1/      ~ 2
          Acme,2024-03-01                                  ~ who,mass      ~ a%d,1/      ~ 2
          Sales report,Generated by Bob,Page 1             ~ name,city,amt ~ a%d,x,1/    ~ 2
          Sales report,Generated by Bob,Page 1             ~ name,city,tag ~ a%d,x,y/    ~ 5
          Sales report,Generated by Bob,Page 1             ~ who,mass      ~ a%d,1/      ~ 2
          Acme Ltd,North,Spring                            ~ name,city,amt ~ a%d,x,1/    ~ 2
          Acme Ltd,Rome,Page 1/Sales report,Q1,2024-03-01/ ~ who,mass,size ~ a%d,2,1/    ~ 9
          """)
  void titleAsWideAsTheTableIsPassedOver(String title, String header, String row, int count) {
    TableReport report = load("t.csv", title + "/" + header + "/" + rows(row, count));

    assertThat(report.rowsRead()).isEqualTo(count);
    assertThat(site.columns("t"))
        .map(column -> column.substring(0, column.indexOf(" ")))
        .containsExactly(header.split(","));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          Full name,Home town,Score/Bob,Rome,unknown   ~ a%d,x,1/ ~ 21
          Expense report,Created by,Sum/Trip,Bob,open  ~ a%d,x,1/ ~ 21
          Product line,2024-03-01/Widget,none          ~ a%d,1/   ~ 21
          Book,Page 1,Page 2/Emma,torn,lost            ~ a%d,1,2/ ~ 21
          Annual report,5/Flyer,none                   ~ a%d,1/   ~ 22
          Report Name,Owner/Monthly Sales,Product      ~ a%d,x/   ~ 21
          Price list,Applies to/Retail price,Customer  ~ a%d,x/   ~ 21
          Employee,As of 2024-01-31/Ann Lee,on leave   ~ a%d,1/   ~ 21
          Country,2024-01-31/France,withheld           ~ a%d,1/   ~ 21
          Ada Byron,5/Bo,unknown                       ~ a%d,1/   ~ 22
          """)
  void badValueNearTheTopMakesNoTitle(String top, String row, int read) {
    assertThat(load("t.csv", top + "/" + rows(row, 20)).rowsRead()).isEqualTo(read);
  }
}
