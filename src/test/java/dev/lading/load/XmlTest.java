package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.FileReport;
import dev.lading.report.TableReport;
import dev.lading.report.TableReport.Reject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest extends SiteTest {
  private static final String DEBITS = "<debit><n>1</n></debit><debit><n>2</n></debit>";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<item><id>3</id><name>c</name></item>",
        "<item id='3' name='c'/>",
        "<item><date>2024-03-01</date><total>5</total></item>",
        "<r><ref>4</ref><ref>5</ref></r>",
        "<r><link>a</link><link>b</link></r>",
        "<r><i/><ref>4</ref><to>5</to></r>",
        "<error><code>401</code><message>Bad token</message></error>",
        "<error><status>7</status></error>",
        "<r><error>Bad token</error></r>",
        "<is status='failed'/>",
        "<response>Try later</response>"
      })
  void fileWithDataButNoRecordIsRefused(String content) {
    site.deliver("t_1.xml", "<r>" + "<i><date/><total>1</total></i>".repeat(2) + "</r>").load();

    assertThat(site.deliver("t_2.xml", content).refusal()).contains("no <i> element", "rowTag");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<r/>",
        "<r xmlns='u' xmlns:x='v'>\n<all/>\n</r>",
        "<r><count>0</count><date>2024-03-01</date></r>",
        "<r status='ok' generated='2024-03-01'><meta><page>1</page><errors>0</errors></meta></r>",
        "<rates base='EUR'/>",
        "<export><company>Acme</company></export>",
        "<feed lang='en'></feed>"
      })
  void envelopeWithNoRecordsIsEmpty(String content) {
    site.deliver("t_1.xml", "<r><rate><date>x</date></rate><rate><date>y</date></rate></r>").load();

    assertThat(site.deliver("t_2.xml", content).load().files())
        .extracting(FileReport::outcome)
        .containsExactly(FileReport.Outcome.EMPTY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          <credit><n>3</n></credit>                   ~ <credit><n>3</n></credit>
          <export><n>3</n></export>                   ~ <export><n>3</n></export>
          """)
  void recordOfAnotherKindIsRejected(String other, String text) throws IOException {
    TableReport report = site.deliver("t.xml", "<r>" + DEBITS + "\n" + other + "</r>").load();

    assertThat(site.table("t")).containsExactly("1", "2");
    assertThat(report.rowsRead()).isEqualTo(3);
    assertThat(report.rejects()).extracting(Reject::line).containsExactly(2L);
    assertThat(report.rejects().get(0).reason()).contains("another kind of record than <debit>");
    assertThat(Files.readString(Path.of(report.replayFiles().get(0)))).contains(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          <fee amount="3"/><fee amount="4"/>                      ~ 2
          <fees><fee><sum>3</sum></fee><fee><sum>4</sum></fee></fees> ~ 2
          <author><name>Jo</name></author>                        ~ 0
          <category>a</category><category>b</category>            ~ 0
          """)
  void elementsWithOtherFieldsAreRecordsIfTheyRepeat(String others, int rejects) {
    String content = "<r>" + DEBITS.repeat(2) + others + "</r>";

    assertThat(site.deliver("t.xml", content).load().rowsRejected()).isEqualTo(rejects);
  }

  @Test
  void recordOfAnotherKindIsFoundAtTheEndOfALargeFile() {
    String content = "<r>" + DEBITS.repeat(15_000) + "<credit><n>3</n></credit></r>";

    TableReport report = site.deliver("t.xml", content).load();

    assertThat(report.rowsLoaded()).isEqualTo(30_000);
    assertThat(report.rowsRejected()).isOne();
  }

  @Test
  void envelopeIsNamedAndNotRejected() {
    String envelope = "<r date='x' base='EUR'><title>T</title><header><by>Jo</by></header>";

    TableReport report = site.deliver("t.xml", envelope + DEBITS + "</r>").load();

    assertThat(report.rowsRejected()).isZero();
    assertThat(report.files().get(0).reason())
        .endsWith("not loaded: r/@date, r/@base, title, header");
  }

  @Test
  void describedTableTakesOnlyItsRowTag() {
    declare("", "{name: n, type: long}");

    TableReport report =
        site.deliver("t.xml", "<r><a no='A'>" + DEBITS + "<credit><n>3</n></credit></a></r>")
            .load();

    assertThat(site.table("t")).containsExactly("1", "2");
    assertThat(report.rowsRejected()).isZero();
    assertThat(report.files().get(0).reason()).endsWith("not loaded: a/@no, credit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          <invoice><no>%s</no>%s</invoice>              ~ [{'n': 1}, {'n': 2}]
          <acct no="%s">%s</acct>                       ~ [{'n': 1}, {'n': 2}]
          <acct no="%s"><debits>%s</debits></acct>      ~ {'debit': [{'n': 1}, {'n': 2}]}
          """)
  void elementWithANumberOfItsOwnIsTheRecord(String form, String lines) {
    site.deliver("t_1.xml", "<r>" + form.formatted("A", DEBITS) + "</r>").load();
    site.deliver(
            "t_2.xml", "<r>" + form.formatted("B", DEBITS) + form.formatted("C", DEBITS) + "</r>")
        .load();

    assertThat(site.table("t")).containsExactly("A|" + lines, "B|" + lines, "C|" + lines);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          <r><all count="2" xmlns="u">%s</all></r>          ~ 1
          <rss><channel><title>T</title>%s</channel></rss>  ~ 1
          <r><all currency="EUR" date="x">%s</all></r>      ~ 1
          <r><out><Code>0</Code><debits>%s</debits></out></r> ~ 1
          <r><acct no="A">%s</acct></r>                     ~ 1001
          """)
  void wrapperOrVeryLongListIsNoRecord(String form, int pairs) {
    assertThat(site.deliver("t.xml", form.formatted(DEBITS.repeat(pairs))).load().rowsLoaded())
        .isEqualTo(2L * pairs);
  }

  @Test
  void textInAVariantIsAString() {
    deliver("t.xml", "<d>plain</d>", "<d><a>1</a></d>", "<d>null</d>", "<d>1.0</d>", "<d/>");

    assertThat(site.table("t"))
        .containsExactly("1|\"plain\"", "2|{\"a\":\"1\"}", "3|\"null\"", "4|\"1.0\"", "5|-");
  }

  @Test
  void textKeepsItsMarkup() {
    String text = "Take <b>2</b> \"pills\"<br/> every <b c=\"x\">8</b> hours &amp; rest";

    deliver("t_1.xml", "<d>" + text + "</d><e l='en'>" + text + "</e>", "<d>plain</d>");
    deliver("t_2.xml", "<d>" + text + "</d><e l='en'>" + text + "</e>");

    assertThat(site.rows("SELECT DISTINCT d, e._l, e._VALUE FROM d.t ORDER BY 1"))
        .containsExactly(text + "|en|" + text, "plain|-|-");
  }

  @Test
  void textAroundColumnsKeepsTheirPlacesAndNotTheirValues() {
    declare(
        "evolution: widen,",
        "{name: d, type: struct, attributes: [{name: b, privacy: MD5}, {name: _VALUE}]}");

    site.deliver("t.xml", "<debit><d>Call <b>abc</b> today</d></debit>").load();

    assertThat(site.rows("SELECT d._VALUE, length(d.b) FROM d.t"))
        .containsExactly("Call <b/> today|32");
  }

  @Test
  void namesakesKeepTheirPrefixesInLaterFilesToo() {
    deliver("t_1.xml", "<g:price>12</g:price><price>10</price>", "<price>11</price>");
    deliver("t_2.xml", "<g:price>13</g:price>");

    assertThat(site.rows("SELECT price, g_price FROM d.t ORDER BY 1"))
        .containsExactly("10|12", "11|-", "-|13");
  }

  @Test
  void nestedNamesakesAndAttributesKeepTheirPrefixes() {
    deliver("t_1.xml", "<d k='1' g:k='2'><p>3</p><g:p>4</g:p><g:p>5</g:p></d>", "");
    deliver("t_2.xml", "<d g:k='6'><g:p>7</g:p></d>");

    assertThat(site.rows("SELECT d.* FROM d.t WHERE d IS NOT NULL ORDER BY 2"))
        .containsExactly("1|2|3|[4, 5]", "-|6|-|[7]");
  }

  @Test
  void prefixesOfOneNamespaceMakeOneName() {
    deliver("t.xml", "<g:p>1</g:p><h:p xmlns:h='u'>2</h:p><g:q>3</g:q>", "<q>4</q>");

    assertThat(site.rows("SELECT p, q FROM d.t ORDER BY id")).containsExactly("[1, 2]|3", "-|4");
  }

  @Test
  void namesakeOfAPrivateFieldIsMaskedWithIt() {
    declare("evolution: widen,", "{name: mail, privacy: MD5}");

    site.deliver("t.xml", "<debit><mail>a@b</mail><g:mail>c@d</g:mail></debit>").load();

    assertThat(site.table("t")).singleElement().asString().matches("[0-9a-f]{32}");
  }

  private void deliver(String name, String... records) {
    StringBuilder content = new StringBuilder("<r xmlns:g='u'>");
    for (int index = 0; index < records.length; index++) {
      content.append("<i><id>%s</id>%s</i>".formatted(index + 1, records[index]));
    }
    assertThat(site.deliver(name, content + "</r>").load().rejects()).isEmpty();
  }

  private void declare(String metadata, String attributes) {
    site.write(
        "metadata/load/d/t.sl.yml",
        "version: 1\ntable: {name: t, pattern: t.xml, metadata: {format: XML, %s options: {rowTag: debit} }, attributes: [%s]}"
            .formatted(metadata, attributes));
  }
}
