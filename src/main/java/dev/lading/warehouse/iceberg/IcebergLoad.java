package dev.lading.warehouse.iceberg;

import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import dev.lading.warehouse.AuditRows;
import dev.lading.warehouse.AuditTables;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.jspecify.annotations.Nullable;

/**
 * One batch. Its files wait in the scratch folder, and nothing reaches the lake before the commit.
 */
final class IcebergLoad implements TableLoad {
  private final Lake lake;
  private final Journal journal;
  private final Failures failures;
  private final Target target;
  private final @Nullable Table existing;
  private final List<Journal.Intent> earlier;
  private final Consumer<String> committed;
  private final Scratch scratch;
  private final @Nullable Blueprint blueprint;
  private final @Nullable Revision revision;
  private final List<String> warnings = new ArrayList<>();
  private boolean applied;

  IcebergLoad(
      Lake lake,
      Journal journal,
      Failures failures,
      Target target,
      Evolution.Aim aim,
      @Nullable Table existing,
      List<Journal.Intent> earlier,
      Consumer<String> committed) {
    this.earlier = earlier;
    this.committed = committed;
    this.lake = lake;
    this.journal = journal;
    this.failures = failures;
    this.target = target;
    this.existing = existing;
    this.blueprint = target.columns().isEmpty() ? null : new Blueprint(target, aim, existing);
    this.scratch = journal.scratch().part();
    this.revision =
        blueprint == null
            ? null
            : new Revision(lake, scratch, failures, target, existing, blueprint);
  }

  @Override
  public long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
    return Objects.requireNonNull(revision, "A load with no columns takes no rows")
        .add(rows, progress);
  }

  @Override
  public boolean wantsStoredRows() {
    return revision != null && revision.merges();
  }

  @Override
  public void apply() {
    if (revision != null && !applied) {
      applied = true;
      failures.run(revision::finish);
    }
  }

  @Override
  public long commit(Receipt receipt) {
    apply();
    return failures.call(
        () -> {
          if (blueprint == null && (existing == null || receipt.files().isEmpty())) {
            Publisher publisher = new Publisher(lake, journal.ledger(), scratch);
            for (AuditRows rows : AuditRows.of(receipt, target.table(), target.sequence())) {
              publisher.record(
                  rows.table(), target.table(), Journal.query(rows, ""), receipt.batchId());
            }
            return 0L;
          }
          long removed = revision == null ? 0 : revision.removedRows();
          Table table = existing == null ? create(Objects.requireNonNull(blueprint)) : existing;
          Mark mark = commit(table, receipt);
          committed.accept(mark.batchId());
          return removed + tidyUp(table, mark);
        });
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public void close() {
    scratch.close();
  }

  private Table create(Blueprint plan) {
    return lake.create(target.table(), plan.schema(), plan.spec(), plan.properties(), null);
  }

  private Mark commit(Table table, Receipt receipt) {
    Mark mark = new Mark(Mark.of(table).tableId(), target.sequence() + 1, receipt.batchId());
    // The rows were worked out from this snapshot, or from none if the table was not there.
    Snapshot basis = existing == null ? null : existing.currentSnapshot();
    table.refresh();
    isCommitted(table, mark, basis);
    List<Lake.Placed> files =
        revision == null || blueprint == null
            ? List.of()
            : Lake.place(table, blueprint.spec(), mark.batchId(), revision.added());
    Journal.Intent intent = new Journal.Intent(target.table(), mark, folders(table, files));
    journal.file(intent, AuditRows.of(receipt, target.table(), mark.sequence()));
    List<DataFile> added = lake.upload(files);
    try {
      Commits.once(
          table,
          mark.batchId(),
          () -> isCommitted(table, mark, basis),
          transaction -> write(transaction, table, added, mark));
    } catch (LadingException e) {
      if (e.isPassing()) {
        journal
            .ledger()
            .find(AuditTables.FILES)
            .ifPresent(ledger -> journal.discardIfLost(ledger, Mark.of(table), intent));
      }
      throw e;
    }
    return mark;
  }

  /** Throws if the batch can no longer commit. */
  private boolean isCommitted(Table table, Mark mark, @Nullable Snapshot basis) {
    Mark now = Mark.of(table);
    if (now.equals(mark)
        || (now.sequence() > mark.sequence() && journal.ledger().has(mark.batchId()))) {
      return true;
    }
    boolean rowsMatter = revision != null && revision.dependsOnRows();
    if (now.sequence() != target.sequence()
        || !now.tableId().equals(mark.tableId())
        || (rowsMatter && !Objects.equals(basis, table.currentSnapshot()))
        || (blueprint != null && !blueprint.isLaidOutAs(blueprint.redrawnFor(table)))) {
      throw Retries.conflict(target.table());
    }
    return false;
  }

  private void write(Transaction transaction, Table table, List<DataFile> added, Mark mark) {
    if (blueprint != null) {
      blueprint.redrawnFor(table).reshape(transaction);
      UpdateProperties properties = transaction.updateProperties();
      Blueprint.declaredProperties(target).forEach(properties::set);
      properties.commit();
    }
    if (revision == null || revision.removed().isEmpty()) {
      AppendFiles append = transaction.newAppend().set(Mark.BATCH, mark.batchId());
      added.forEach(append::appendFile);
      append.commit();
    } else {
      OverwriteFiles overwrite = transaction.newOverwrite().set(Mark.BATCH, mark.batchId());
      revision.removed().forEach(task -> overwrite.deleteFile(task.file()));
      added.forEach(overwrite::addFile);
      overwrite.commit();
    }
    mark.writeTo(transaction);
  }

  /** The batch is committed, so what fails here is left to the next run. */
  private long tidyUp(Table table, Mark mark) {
    if (blueprint != null) {
      warnings.addAll(blueprint.evolution().notes());
    }
    long expired = 0;
    try {
      settle(mark);
      Upkeep upkeep = new Upkeep(lake, table);
      Integer days = target.design().sink().days();
      expired = days == null || blueprint == null ? 0 : upkeep.retain(days, scratch);
      upkeep.expireSnapshots();
    } catch (RuntimeException e) {
      warnings.add(
          "The rows are loaded, and the next load finishes the rest. "
              + failures.of(e).getMessage());
    }
    return expired;
  }

  private void settle(Mark mark) {
    journal
        .ledger()
        .find(AuditTables.FILES)
        .ifPresent(
            files -> {
              journal.settle(files, target.table(), mark);
              earlier.forEach(intent -> journal.discardIfLost(files, mark, intent));
            });
  }

  private static List<String> folders(Table table, List<Lake.Placed> files) {
    String metadata = ((HasTableOperations) table).operations().metadataFileLocation("any");
    return Stream.concat(Stream.of(metadata), files.stream().map(each -> each.file().location()))
        .map(Lake::parent)
        .distinct()
        .toList();
  }
}
