package dev.lading.load;

import dev.lading.engine.Buffers;
import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.schema.Column;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Marks;
import dev.lading.warehouse.sql.Winners;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/** Where a lot's rows meet, with their files and their order. They wait in Parquet. */
final class LotRows {
  private static final DuckDbDialect DIALECT = DuckDbDialect.TEMPORARY;
  private static final long LARGE_BYTES = 16 << 20;

  private final Session session;
  private final Scratch scratch;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> files;
  private final List<Path> parts = new ArrayList<>();
  private final List<Long> firstNumbers = new ArrayList<>();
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
    List<Column> numbered = Local.byPosition(columns);
    Path part = scratch.newFile();
    long added = rows.writeWith(query -> write(Local.renamed(query, numbered), part, progress));
    parts.add(part);
    firstNumbers.add(count);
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
    String query =
        new Winners(DIALECT, recipe.reduced())
            .losers(
                Rows.NUMBER,
                ordered(),
                recipe.inTurns() ? "lading_turn" : null,
                "lading_turn DESC, " + Rows.NUMBER + " DESC");
    boolean isLarge = parts.stream().mapToLong(part -> part.toFile().length()).sum() >= LARGE_BYTES;
    Marks losers = Marks.ofLosers(session, query, isLarge);
    return Rows.stored(
        "SELECT %s, %s FROM %s AS r WHERE NOT %s"
            .formatted(
                DIALECT.list(recipe.inputs()),
                Rows.NUMBER,
                numbered(),
                losers.include(Rows.NUMBER)),
        new Rows.Stored(count - losers.count(), isLarge));
  }

  private String file() {
    return Sql.name(columns.get(columns.size() - 1).name());
  }

  private long write(String query, Path file, DoubleConsumer progress) {
    // It is read once or twice, so packing it would take longer than it saves.
    return session.copyInOrder(
        "COPY (%s) TO %s (%s, ROW_GROUP_SIZE %s, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0)"
            .formatted(query, Sql.text(file.toString()), Session.asParquet(), Buffers.ROWS),
        progress);
  }

  private String numbered() {
    String query =
        "SELECT *, %s[file_index::BIGINT + 1] + file_row_number AS %s FROM %s"
            .formatted(firstNumbers, Rows.NUMBER, Sql.parquet(parts));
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
