package dev.lading.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.lading.error.LadingException;
import dev.lading.load.Rig;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.standin.Traffic;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the warehouses that load by PUT and COPY INTO do besides. As it is, it suits an account. */
public abstract class CopyingContract extends RemoteContract {
  protected Traffic traffic() {
    return abort("Only a stand-in counts what it is sent.");
  }

  @Override
  protected long uploadedBytes() {
    return traffic().uploadedBytes().get();
  }

  @Override
  protected boolean streamsUploads() {
    return false;
  }

  @Override
  protected void loseNextCommitAnswer(boolean landed) {
    abort("Only a stand-in can lose an answer.");
  }

  @Override
  protected void administer(String sql) {
    rig.values(sql);
  }

  @Override
  protected List<String> tables(String schema) {
    return rig.rows(
        "SELECT table_name FROM information_schema.tables WHERE LOWER(table_schema) = '%s'"
            .formatted(schema));
  }

  @ParameterizedTest
  @ValueSource(strings = {"embedded", "native"})
  void thousandsOfFilesTakeAFewStatements(String loader) {
    int one = statementsFor(1, loader);

    assertThat(statementsFor(5000, loader)).isLessThan(2 * one);
  }

  @Test
  void tableThatAnotherRunMakesMeanwhileIsFittedAgain() {
    TableName table = new TableName(rig.domain, "t");
    rig.table("t", "", "{name: id, type: long}", "postsql: ['DELETE FROM @t WHERE missing = 1']");
    rig.land("t_1.csv", "id", "1");

    assertThatThrownBy(
            () ->
                rig.inWarehouse(
                    warehouse ->
                        write(warehouse, table, 0, new Column("id", Scalar.STRING), rig::attempt)))
        .isInstanceOfSatisfying(
            LadingException.class, lost -> assertThat(lost.isPassing()).isTrue());
  }

  @Test
  void queryCommandRefusesAWrite() {
    rig.table("t", "", ID_AND_NAME).land("t_1.csv", "id,name", "1,a").load();

    assertThat(rig.cli("query", "DELETE FROM " + rig.domain + ".t").exitStatus()).isEqualTo(2);
    assertThat(rig.rows("SELECT id FROM @t")).containsExactly("1");
  }

  /** Prints the figures of the warehouse's page. The tables exist by the time it counts. */
  private int statementsFor(int files, String loader) {
    Traffic traffic = traffic();
    Rig project = newRig().table("t", "loader: " + loader, ID_AND_NAME);
    project.land("t_first.csv", "id,name", "0,a").load();
    for (int id = 1; id <= files; id++) {
      project.land("t_" + id + ".csv", "id,name", id + ",a");
    }
    traffic.clear();
    assertThat(project.load().rowsLoaded()).isEqualTo(files);
    int statements = traffic.statements().size();
    System.out.printf(
        "%s, %s loader, %d files: %d statements, %s bytes uploaded%n",
        getClass().getSimpleName(), loader, files, statements, traffic.uploadedBytes());
    assertThat(project.rows("SELECT COUNT(*) FROM @t")).containsExactly("" + (files + 1));
    return statements;
  }
}
