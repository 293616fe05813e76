package dev.lading.warehouse.iceberg;

import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Retraction;
import dev.lading.warehouse.sql.Step;
import dev.lading.warehouse.sql.Strategies;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The files that a batch adds to a table, and those that it takes out. Rows that are only added go
 * straight into Parquet. For a merge, the files that it touches become a DuckDB table, the shared
 * strategies run on that, and what is left is written in their place.
 */
final class Revision implements AutoCloseable {
  private static final String BATCH = "temp.lading_merging";
  private static final String TOUCHED = "temp.lading_touched";

  private final Session session;
  private final Target target;
  private final @Nullable Table table;
  private final Blueprint blueprint;
  private final TableReader reader;
  private final ParquetWriter writer;
  private final UsersSql usersSql;
  private final boolean merges;
  private final List<StagedFile> added = new ArrayList<>();
  private final Map<String, FileScanTask> removed = new LinkedHashMap<>();
  private long given;

  Revision(
      Lake lake,
      Scratch scratch,
      Failures failures,
      Target target,
      @Nullable Table table,
      Blueprint blueprint) {
    this.session = lake.session();
    this.target = target;
    this.table = table;
    this.blueprint = blueprint;
    this.reader = lake.reader(scratch);
    this.writer =
        new ParquetWriter(
            session, scratch, blueprint.schema(), blueprint.spec(), blueprint.properties());
    this.usersSql = new UsersSql(lake, scratch, failures, target);
    this.merges = usersSql.changesRows() || !target.onlyInserts();
    if (merges) {
      materialize(BATCH, reader.rows(blueprint.schema(), List.of()));
    }
  }

  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    long count =
        rows.writeWith(
            query ->
                merges
                    ? session.update("INSERT INTO " + BATCH + " " + converted(query), progress)
                    : write(converted(query), progress));
    given += count;
    return count;
  }

  /** Works out what becomes of the rows that the table has, and checks the outcome. */
  void finish() {
    try {
      if (usersSql.changesRows()) {
        remove(all());
        usersSql.around(stored(removed()), this::applyStrategy, rows -> write(rows, share -> {}));
      } else if (target.strategy().type() == WriteStrategy.Type.OVERWRITE) {
        remove(all());
      } else {
        if (merges || !target.replaced().isEmpty()) {
          merge();
        }
        backfill();
      }
      usersSql.check(this::outcome);
    } catch (StatementException e) {
      for (Evolution.Backfill backfill : blueprint.evolution().backfills()) {
        if (e.getMessage().contains(Conversion.lossIn(backfill.into()))) {
          throw backfill.change().impossible(target.table());
        }
      }
      throw e;
    }
  }

  List<StagedFile> added() {
    return added;
  }

  List<FileScanTask> removed() {
    return List.copyOf(removed.values());
  }

  /** Whether it holds only for the snapshot that it was worked out from. */
  boolean dependsOnRows() {
    return target.strategy().type() != WriteStrategy.Type.APPEND
        || usersSql.changesRows()
        || !target.replaced().isEmpty()
        || !blueprint.evolution().backfills().isEmpty();
  }

  long removedRows() {
    return reader.count(blueprint.before(), removed())
        + given
        - added.stream().mapToLong(StagedFile::rows).sum();
  }

  /** A query for the table's rows as they will be. */
  private String outcome() {
    String kept = stored(notRemoved(all()));
    return added.isEmpty()
        ? kept
        : "%s UNION ALL FROM read_parquet(%s, hive_partitioning = false)"
            .formatted(kept, TableReader.literal(added.stream().map(StagedFile::path).toList()));
  }

  @Override
  public void close() {
    session.execute("DROP TABLE IF EXISTS " + BATCH + "; DROP TABLE IF EXISTS " + TOUCHED);
  }

  private void merge() {
    if (table != null) {
      TouchedFiles touched = new TouchedFiles(session, reader, table, blueprint);
      remove(touched.loadedFrom(target.replaced().files()));
      strategies(TOUCHED).retractions().forEach(retraction -> remove(touched.like(retraction)));
      remove(merges ? touched.matching(physical(), BATCH) : List.of());
    }
    materialize(TOUCHED, stored(removed()));
    applyStrategy(TOUCHED);
    write("FROM " + TOUCHED, share -> {});
  }

  private void applyStrategy(String rows) {
    Strategies strategies = strategies(rows);
    for (Retraction retraction : strategies.retractions()) {
      if (session.count(retraction.condition().check().sql()) != 0) {
        throw retraction.condition().unmet();
      }
      session.update(retraction.removal().sql());
    }
    Stream.concat(
            strategies.clearing().stream(),
            merges ? strategies.writing(BATCH, Instant.now()).stream() : Stream.<Step>empty())
        .forEach(step -> session.update(step.sql(), share -> {}));
  }

  private Strategies strategies(String rows) {
    return new Strategies(DuckDbDialect.TEMPORARY, rows, physical());
  }

  private void backfill() {
    if (table == null) {
      return;
    }
    TouchedFiles touched = new TouchedFiles(session, reader, table, blueprint);
    for (Evolution.Backfill backfill : blueprint.evolution().backfills()) {
      List<FileScanTask> files = notRemoved(touched.withValuesIn(backfill.from()));
      if (!files.isEmpty()) {
        write(stored(files), share -> {});
        remove(files);
      }
    }
  }

  /** The target in terms of the table's own columns, where a key is its complete sibling. */
  private Target physical() {
    StructType batch = IcebergTypes.schema(target.tableColumns()).asStruct();
    List<Column> columns =
        blueprint.schema().columns().stream()
            .filter(column -> Conversion.sourceOf(column, batch).isPresent())
            .map(column -> new Column(column.name(), IcebergTypes.toLading(column.type())))
            .toList();
    return target.renamed(
        columns,
        name ->
            List.of(
                Siblings.complete(blueprint.schema().asStruct(), name)
                    .map(NestedField::name)
                    .orElse(name)));
  }

  private List<FileScanTask> all() {
    return table == null ? List.of() : TableReader.files(table, Expressions.alwaysTrue());
  }

  private String converted(String query) {
    return Conversion.query(
        Local.renamed(query, target.columns()),
        IcebergTypes.schema(target.columns()).asStruct(),
        blueprint.schema().asStruct());
  }

  private String stored(List<FileScanTask> files) {
    return Conversion.query(
        reader.rows(blueprint.before(), files),
        blueprint.before().asStruct(),
        blueprint.schema().asStruct());
  }

  private long write(String query, DoubleConsumer progress) {
    List<String> order =
        target.design().sink().clustering().stream()
            .map(name -> Sql.name(Partitions.column(blueprint.schema(), name).name()))
            .toList();
    List<StagedFile> files =
        writer.write(
            order.isEmpty() ? query : "FROM (" + query + ") ORDER BY " + String.join(", ", order),
            progress);
    added.addAll(files);
    return files.stream().mapToLong(StagedFile::rows).sum();
  }

  private void materialize(String name, String query) {
    session.update("CREATE OR REPLACE TEMPORARY TABLE " + name + " AS " + query, share -> {});
  }

  private void remove(List<FileScanTask> files) {
    files.forEach(task -> removed.put(task.file().location(), task));
  }

  private List<FileScanTask> notRemoved(List<FileScanTask> files) {
    return files.stream().filter(task -> !removed.containsKey(task.file().location())).toList();
  }
}
