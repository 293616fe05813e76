package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A header that comes again in another order or spelling. A slash is a line break. */
class ChangedHeadersTest extends SiteTest {
  private Site deliver(String name, String rows) {
    return site.deliver(name, rows.replace('/', '\n') + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          id,qty,price   ~ 2,2,30/    ~ 3      ~ /id,price,qty/5,40,3          ~ 6
          id,qty,price   ~ 2,2,30/    ~ 3      ~ id,price,qty/5,40,3           ~ 5
          id,qty,price   ~ 2,2,30/    ~ 3      ~ id,price,tax/5,40,3           ~ 5
          id,qty,price   ~ 2,2,30/    ~ 3      ~ id,tax,qty,price/5,40,3,      ~ 5
          id,qty,price   ~ 2,2,30/    ~ 200000 ~ ID,"Price",Qty/5,40,3         ~ 200002
          id,qty,price   ~ 2,2,30/    ~ 200000 ~ id,price,tax/5,40,3           ~ 200002
          land,2023,2024 ~ FR,2,30/   ~ 5000   ~ land,2024,2023/FR,40,3        ~ 5002
          who,town,tag   ~ Al,Rome,x/ ~ 5000   ~ who,tag,town/Bo,y,Oslo        ~ 5002
          who,town,tag   ~ Al,Rome,x/ ~ 200000 ~ \uFEFF"Tag","WHO","town"/y,Bo,Oslo ~ 200002
          """)
  void headerInAnotherOrderRefusesTheFile(
      String header, String row, int count, String rest, int line) {
    deliver("t_1.csv", header + "/" + row).load();

    assertThat(deliver("t_2.csv", header + "/" + row.repeat(count) + rest).refusal())
        .contains("line " + line + " is a header with the columns in another order");
    assertThat(site.table("t")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/id,n,email",
        "id,n,email",
        "2,b@x.com,2//ID,N,Email",
        "id,n,mail",
        "n,id,email,x"
      })
  void privateValueUnderAMovedNameIsStoredNowhere(String header) {
    deliver("t_1.csv", "id,email,n/0,z@x.com,x").load();
    site.edit("t", "\"email\"\n", "\"email\"\n      privacy: SHA256\n");

    String report =
        deliver("t_2.csv", "id,email,n/1,a@x.com,1/" + header + "/2,3,SECRET@x.com")
            .run()
            .toString();

    assertThat(report).contains("t_2.csv").doesNotContain("SECRET");
    assertThat(site.table("t").toString()).doesNotContain("SECRET");
    assertThat(site.rows("FROM audit.rejected").toString()).doesNotContain("SECRET");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,label,type/id,Key,long/type,Name,text/name,Name,text",
        "id,name,type/1,a,b/2,type,name/3,c,d",
        "A,B,C/B,A,C/C,A,B/B,C,A",
        "key,value/sort,key/value,key/size,big",
        "A,C,G/G,A,C/A,A,C/C,C,G",
        ",0,1/0,5,6/1,0,1/2,1,0"
      })
  void valuesThatEqualSomeNamesLoad(String rows) {
    assertThat(deliver("t.csv", rows).load().rowsLoaded()).isEqualTo(3);
  }

  @Test
  void nativeLoaderTakesValuesThatEqualSomeNames() {
    site.application("loader: native");

    assertThat(deliver("t.csv", "name,label,type/id,Key,long/name,Name,text").load().rowsLoaded())
        .isEqualTo(2);
  }

  @Test
  void nativeLoaderRefusesAHeaderInAnotherOrder() {
    site.application("loader: native");

    assertThat(
            deliver("t.csv", "who,town/" + "Al,Rome/".repeat(5000) + "town,who/Oslo,Bo").refusal())
        .contains("line 5002");
  }

  @Test
  void secondTableThatSharesNamesIsStillRejected() {
    assertThat(
            deliver("t.csv", "id,town,price/1,Rome,2/2,Oslo,3//town,price,share/Rome,2,40")
                .load()
                .rowsRejected())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          csv  ~ id,Socie\u0301te\u0301/2,b
          json ~ {"id":2,"SOCIE\u0301TE\u0301":"b"}
          """)
  void nameInAnotherUnicodeFormJoinsItsColumn(String extension, String content) {
    deliver("t_1.csv", "id,Société/1,a").load();

    assertThat(deliver("t_2." + extension, content).load().schemaChanges()).isEmpty();
    assertThat(site.table("t")).containsExactly("1|a", "2|b");
  }
}
