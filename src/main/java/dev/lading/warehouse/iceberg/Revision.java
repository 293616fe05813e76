package dev.lading.warehouse.iceberg;

import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Condition;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Edits;
import dev.lading.warehouse.sql.Marker;
import dev.lading.warehouse.sql.Retraction;
import dev.lading.warehouse.sql.Statements;
import dev.lading.warehouse.sql.Strategies;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The files that a batch adds to a table, and those that it takes out. Rows that are only added go
 * straight into Parquet. For a merge, the files that it touches are written again.
 */
final class Revision {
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
  private String batch;
  private boolean isLarge;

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
    this.batch =
        "(SELECT *, 0::BIGINT AS %s FROM (%s))"
            .formatted(Rows.NUMBER, reader.rows(blueprint.schema(), List.of()));
  }

  boolean merges() {
    return merges;
  }

  /** Where it {@link #merges}, they must be stored. */
  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    if (merges) {
      return rows.writeWith(query -> readInPlace(query, rows.stored().orElseThrow()));
    }
    long count = rows.writeWith(query -> write(converted(query), false, progress));
    given += count;
    return count;
  }

  /** They are the whole of the load. */
  private long readInPlace(String query, Rows.Stored rows) {
    batch = "(" + converted(query, Rows.NUMBER) + ")";
    isLarge = rows.isLarge();
    given = rows.count();
    return given;
  }

  /** Works out what becomes of the rows that the table has, and checks the outcome. */
  void finish() {
    try {
      if (usersSql.changesRows()) {
        remove(all());
        usersSql.around(stored(removed()), this::editCopy, rows -> write(rows, true, share -> {}));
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

  private void merge() {
    if (table != null) {
      TouchedFiles touched = new TouchedFiles(session, reader, table, blueprint);
      remove(touched.loadedFrom(target.replaced().files()));
      strategies().retractions().forEach(retraction -> remove(touched.like(retraction)));
      if (merges) {
        remove(Confinement.when(isLarge, session, () -> touched.matching(physical(), batch)));
      }
    }
    StructType columns = blueprint.schema().asStruct();
    String rows =
        Conversion.query(
            reader.withFiles(blueprint.before(), removed()),
            blueprint.before().asStruct(),
            columns,
            TableReader.NUMBER);
    Rewrite rewrite = new Rewrite(rows, columns, new Marker(session, isLarge));
    edit(rewrite, rewrite::kept, Optional.of(Rewrite.ROW));
    write(rewrite.query(), isLarge && rewrite.joins(), share -> {});
  }

  private void editCopy() {
    Statements copy =
        new Statements(
            Views.MEMORY, target.table(), step -> session.update(step.sql(), share -> {}));
    edit(copy, copy::table, Views.MEMORY.rowIdentity());
  }

  private void edit(Edits edits, Supplier<String> rows, Optional<String> identity) {
    Strategies strategies = strategies();
    for (Retraction retraction : strategies.retractions()) {
      Condition condition = retraction.condition(rows.get(), identity);
      if (session.count(condition.check().sql()) != 0) {
        throw condition.unmet();
      }
      edits.delete(retraction.theRow(rows.get(), identity));
    }
    strategies.clear(edits);
    if (merges) {
      strategies.write(edits, batch);
    }
  }

  private Strategies strategies() {
    Target physical = physical();
    return new Strategies(
        DuckDbDialect.TEMPORARY,
        physical,
        physical.columns().size() == blueprint.schema().columns().size());
  }

  private void backfill() {
    if (table == null) {
      return;
    }
    TouchedFiles touched = new TouchedFiles(session, reader, table, blueprint);
    for (Evolution.Backfill backfill : blueprint.evolution().backfills()) {
      List<FileScanTask> files = notRemoved(touched.withValuesIn(backfill.from()));
      if (!files.isEmpty()) {
        write(stored(files), false, share -> {});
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

  private String converted(String query, String... alsoKept) {
    return Conversion.query(
        Local.renamed(query, target.columns()),
        IcebergTypes.schema(target.columns()).asStruct(),
        blueprint.schema().asStruct(),
        alsoKept);
  }

  private String stored(List<FileScanTask> files) {
    return Conversion.query(
        reader.rows(blueprint.before(), files),
        blueprint.before().asStruct(),
        blueprint.schema().asStruct());
  }

  private long write(String query, boolean holdsRows, DoubleConsumer progress) {
    List<String> order =
        target.design().sink().clustering().stream()
            .map(name -> Sql.name(Partitions.column(blueprint.schema(), name).name()))
            .toList();
    List<StagedFile> files = new Arrangement(writer, order).write(query, holdsRows, progress);
    added.addAll(files);
    return files.stream().mapToLong(StagedFile::rows).sum();
  }

  private void remove(List<FileScanTask> files) {
    files.forEach(task -> removed.put(task.file().location(), task));
  }

  private List<FileScanTask> notRemoved(List<FileScanTask> files) {
    return files.stream().filter(task -> !removed.containsKey(task.file().location())).toList();
  }
}
