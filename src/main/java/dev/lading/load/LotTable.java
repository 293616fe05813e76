package dev.lading.load;

import dev.lading.engine.Rows;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Winners;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** A table of the engine's in which a lot's rows meet, with their files and their order. */
final class LotTable {
  private static final String TABLE = "temp.main.lading_lot";
  private static final DuckDbDialect DIALECT = DuckDbDialect.TEMPORARY;

  private final Session session;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> files;

  /**
   * Makes it, empty.
   *
   * @param files their names in order, if each row ends with its file's; otherwise none
   */
  LotTable(Session session, List<Column> stored, boolean hasExtraColumn, List<String> files) {
    this.session = session;
    this.files = files;
    stored.forEach(column -> columns.add(new Column(column.name(), column.type())));
    if (hasExtraColumn) {
      columns.add(new Column("lading_file", Column.SOURCE_FILE.type()));
    }
    // A user's column called rowid would hide the order of the rows.
    List<Column> numbered =
        IntStream.range(0, columns.size())
            .mapToObj(index -> new Column("c" + index, columns.get(index).type()))
            .toList();
    session.execute(
        "CREATE OR REPLACE TEMPORARY TABLE lading_lot (%s)"
            .formatted(DIALECT.definitions(numbered)));
  }

  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    return rows.writeWith(query -> session.update("INSERT INTO " + TABLE + " " + query, progress));
  }

  /** The rows with a recipe's inputs, and then its {@link Recipe#ORDER}. */
  Rows inputs(Recipe recipe) {
    return Rows.of(
        "SELECT %s, %s FROM %s"
            .formatted(DIALECT.list(recipe.inputs()), DIALECT.list(Recipe.ORDER), ordered()));
  }

  /** The rows that a recipe with no steps leaves standing. */
  Rows winners(Recipe recipe) {
    String winners =
        new Winners(DIALECT, recipe.reduced())
            .query(
                ordered(),
                recipe.inTurns() ? "lading_turn" : null,
                "lading_turn DESC, lading_row DESC");
    return Rows.of(
        "SELECT %s FROM (%s) ORDER BY lading_turn, lading_row"
            .formatted(DIALECT.list(recipe.inputs()), winners));
  }

  void drop() {
    session.execute("DROP TABLE " + TABLE);
  }

  private String ordered() {
    String rows = "(" + Local.renamed("SELECT *, rowid AS lading_row FROM " + TABLE, columns) + ")";
    if (files.isEmpty()) {
      return "(SELECT *, 0::BIGINT AS lading_turn FROM " + rows + ")";
    }
    List<List<String>> turns =
        IntStream.range(0, files.size())
            .mapToObj(turn -> List.of(files.get(turn), Integer.toString(turn)))
            .toList();
    return "(SELECT r.*, f.turn::BIGINT AS lading_turn FROM %s AS r JOIN (%s) AS f(name, turn) ON r.%s = f.name)"
        .formatted(rows, Sql.rows(turns, 2), Sql.name(columns.get(columns.size() - 1).name()));
  }
}
