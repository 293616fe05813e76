package dev.lading.load;

import dev.lading.engine.Buffers;
import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Winners;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * Where a lot's rows meet, with their files and their order. They wait in Parquet, so that only
 * their keys take memory.
 */
final class LotRows {
  private static final DuckDbDialect DIALECT = DuckDbDialect.TEMPORARY;

  private final Session session;
  private final Scratch scratch;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> files;
  private final List<Path> parts = new ArrayList<>();
  private long count;

  /**
   * Starts with none.
   *
   * @param files their names in order, if each row ends with its file's; otherwise none
   */
  LotRows(
      Session session,
      Scratch scratch,
      List<Column> stored,
      boolean hasExtraColumn,
      List<String> files) {
    this.session = session;
    this.scratch = scratch;
    this.files = files;
    columns.addAll(stored);
    if (hasExtraColumn) {
      columns.add(new Column("lading_file", Column.SOURCE_FILE.type()));
    }
  }

  /** The session must keep the order of rows. */
  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    // A user's column called file_row_number would hide the order of the rows.
    List<Column> numbered =
        IntStream.range(0, columns.size())
            .mapToObj(index -> new Column("c" + index, columns.get(index).type()))
            .toList();
    Path part = scratch.newFile();
    long added = rows.writeWith(query -> write(Local.renamed(query, numbered), part, progress));
    parts.add(part);
    count += added;
    return added;
  }

  /** The rows with a recipe's inputs, and then its {@link Recipe#ORDER}. */
  Rows inputs(Recipe recipe) {
    return Rows.of(
        "SELECT %s, %s FROM %s"
            .formatted(DIALECT.list(recipe.inputs()), DIALECT.list(Recipe.ORDER), ordered()));
  }

  /** The rows that a recipe with no steps leaves standing. */
  Rows winners(Recipe recipe) {
    if (recipe.inTurns() && recipe.reduced().strategy().type() == WriteStrategy.Type.OVERWRITE) {
      return lastFile(recipe);
    }
    String query =
        new Winners(DIALECT, recipe.reduced())
            .losers(
                "lading_row",
                ordered(),
                recipe.inTurns() ? "lading_turn" : null,
                "lading_turn DESC, lading_row DESC");
    Path losers = scratch.newFile();
    long lost = write(query, losers, share -> {});
    String without =
        lost == 0 ? "" : " ANTI JOIN " + Sql.parquet(List.of(losers)) + " USING (lading_row)";
    return Rows.stored(
        "SELECT %s FROM %s AS r%s".formatted(DIALECT.list(recipe.inputs()), numbered(), without),
        count - lost);
  }

  /** A join would not keep the order of its rows. */
  private Rows lastFile(Recipe recipe) {
    String last =
        "SELECT %s FROM %s ORDER BY lading_turn DESC LIMIT 1".formatted(file(), ordered());
    String name = session.query(last, row -> row.getString(1)).stream().findAny().orElse("");
    String rows = " FROM %s WHERE %s = %s".formatted(numbered(), file(), Sql.text(name));
    return Rows.stored(
        "SELECT " + DIALECT.list(recipe.inputs()) + rows, session.count("SELECT count(*)" + rows));
  }

  private String file() {
    return Sql.name(columns.get(columns.size() - 1).name());
  }

  private long write(String query, Path file, DoubleConsumer progress) {
    // It is read once or twice, so packing it would take longer than it saves.
    return session.update(
        "COPY (%s) TO %s (%s, ROW_GROUP_SIZE %s, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0)"
            .formatted(query, Sql.text(file.toString()), Session.asParquet(), Buffers.ROWS),
        progress);
  }

  private String numbered() {
    String query =
        "SELECT *, (file_index::BIGINT << 40) + file_row_number AS lading_row FROM "
            + Sql.parquet(parts);
    return "(" + Local.renamed(query, columns) + ")";
  }

  private String ordered() {
    if (files.isEmpty()) {
      return "(SELECT *, 0::BIGINT AS lading_turn FROM " + numbered() + ")";
    }
    List<List<String>> turns =
        IntStream.range(0, files.size())
            .mapToObj(turn -> List.of(files.get(turn), Integer.toString(turn)))
            .toList();
    return "(SELECT r.*, f.turn::BIGINT AS lading_turn FROM %s AS r JOIN (%s) AS f(name, turn) ON r.%s = f.name)"
        .formatted(numbered(), Sql.rows(turns, 2), file());
  }
}
