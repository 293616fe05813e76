package dev.lading.warehouse.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.Redaction;
import dev.lading.engine.Scratch;
import dev.lading.engine.Sql;
import dev.lading.warehouse.sql.Erasure;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;

/** What a table needs once a load has committed, mostly to keep it from growing without end. */
record Upkeep(Lake lake, Table table) {
  private static final int MOST_SMALL_FILES = 16;
  private static final long SMALL_BYTES = 4L << 20;

  /** Keeps today and so many days before it, in UTC, and returns the number of rows that went. */
  long retain(int days, Scratch scratch) {
    NestedField time = new Partitions(table.schema(), table.spec()).timeColumn().orElseThrow();
    LocalDate first = LocalDate.now(ZoneOffset.UTC).minusDays(days);
    long day = first.toEpochDay();
    Expression old =
        Expressions.lessThan(
            time.name(), time.type().typeId() == TypeID.DATE ? day : day * 86_400_000_000L);
    List<FileScanTask> expired = new ArrayList<>();
    long[] rows = {0};
    Commits.once(
        table,
        UUID.randomUUID().toString(),
        () -> {
          expired.clear();
          // Nothing is left of the filter where a file's partition meets it as a whole.
          TableReader.files(table, old).stream()
              .filter(task -> task.residual().op() == Expression.Operation.TRUE)
              .forEach(expired::add);
          return expired.isEmpty();
        },
        transaction -> {
          rows[0] = lake.reader(scratch).count(table.schema(), expired);
          DeleteFiles delete = transaction.newDelete();
          expired.forEach(task -> delete.deleteFile(task.file()));
          delete.commit();
        });
    return rows[0];
  }

  /** Only where the table says how long to keep them, as each table that Lading makes does. */
  void expireSnapshots() {
    String age = table.properties().get(TableProperties.MAX_SNAPSHOT_AGE_MS);
    if (age == null
        || !PropertyUtil.propertyAsBoolean(table.properties(), TableProperties.GC_ENABLED, true)) {
      return;
    }
    long oldest = System.currentTimeMillis() - Long.parseLong(age);
    if (StreamSupport.stream(table.snapshots().spliterator(), false)
        .anyMatch(
            each -> each.timestampMillis() < oldest && !each.equals(table.currentSnapshot()))) {
      table.expireSnapshots().commit();
    }
  }

  /**
   * Merges an audit table's small files, since each load adds one and each run reads the ledger.
   */
  void compact(Scratch scratch) {
    Snapshot seen = requireNonNull(table.currentSnapshot());
    if (PropertyUtil.propertyAsLong(seen.summary(), "total-data-files", 0) <= MOST_SMALL_FILES) {
      return;
    }
    List<FileScanTask> small =
        TableReader.files(table, Expressions.alwaysTrue()).stream()
            .filter(task -> task.file().fileSizeInBytes() < SMALL_BYTES)
            .toList();
    if (small.size() <= MOST_SMALL_FILES) {
      return;
    }
    // If another writer comes first, a later load merges them.
    rewrite(seen, small, rows -> rows, scratch);
  }

  /** Writes again the files of an audit table that quote values, until none does. */
  void erase(Erasure erasure, Scratch scratch) {
    String marks =
        erasure.columns().stream()
            .map(
                column ->
                    "CASE WHEN %s THEN %s ELSE %3$s END AS %3$s"
                        .formatted(
                            erasure.condition(), Sql.text(Redaction.WITHHELD), Sql.name(column)))
            .collect(joining(", "));
    TableReader reader = lake.reader(scratch);
    while (true) {
      Snapshot seen = table.currentSnapshot();
      List<FileScanTask> all = TableReader.files(table, Expressions.alwaysTrue());
      String files =
          "SELECT DISTINCT %s FROM (%s) WHERE %s"
              .formatted(
                  TableReader.FILE, reader.withFiles(table.schema(), all), erasure.condition());
      List<FileScanTask> quoting = lake.session().query(files, row -> all.get(row.getInt(1)));
      if (quoting.isEmpty()) {
        return;
      }
      rewrite(
          seen, quoting, rows -> "SELECT * REPLACE (%s) FROM (%s)".formatted(marks, rows), scratch);
      table.refresh();
    }
  }

  /** Does nothing if the table has left the snapshot. */
  private void rewrite(
      Snapshot seen, List<FileScanTask> files, UnaryOperator<String> query, Scratch scratch) {
    String attempt = UUID.randomUUID().toString();
    List<DataFile> written;
    try (Scratch part = scratch.part()) {
      String rows = query.apply(lake.reader(part).rows(table.schema(), files));
      List<StagedFile> staged =
          ParquetWriter.of(lake.session(), part, table).write(rows, share -> {});
      written = lake.upload(Lake.place(table, table.spec(), attempt, staged));
    }
    Commits.once(
        table,
        attempt,
        () -> !seen.equals(table.currentSnapshot()),
        transaction -> {
          RewriteFiles rewrite = transaction.newRewrite().validateFromSnapshot(seen.snapshotId());
          files.forEach(task -> rewrite.deleteFile(task.file()));
          written.forEach(rewrite::addFile);
          rewrite.commit();
        });
  }
}
