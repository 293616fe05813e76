package dev.lading.load;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lading.engine.Batch;
import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Plan;
import dev.lading.engine.Rows;
import dev.lading.engine.Rules;
import dev.lading.engine.Scratch;
import dev.lading.engine.Source;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.load.Intake.Accepted;
import dev.lading.project.Attribute;
import dev.lading.project.Table;
import dev.lading.schema.Column;
import dev.lading.warehouse.History;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Replaced;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * One commit: infer, check, write. What lasts comes in the order YAML, table, commit, and a kill
 * between any two leaves nothing that the next run does not put right.
 */
final class BatchCommit {
  private final Context context;
  private final Destination destination;
  private final Definition definition;
  private final Warehouse warehouse;
  private final Lot lot;
  private final Manifest manifest;
  private final TableTally tally;
  private final Scratch scratch;

  BatchCommit(
      Context context,
      Destination destination,
      Lot lot,
      Manifest manifest,
      TableTally tally,
      Scratch scratch) {
    this.context = context;
    this.destination = destination;
    this.definition = destination.definition;
    this.warehouse = destination.warehouse;
    this.lot = lot;
    this.manifest = manifest;
    this.tally = tally;
    this.scratch = scratch;
  }

  void run(History history, Charset charset) {
    List<Accepted> files = manifest.accepted();
    Future<Map<String, String>> hashes = Workers.start(() -> hashes(files));
    try {
      Delivery delivery = new Delivery(context, destination, lot, files, scratch);
      Rules rules = delivery.rules();
      Batch batch =
          definition.batch(
              files, rules, delivery.isMaskedByWarehouse() ? scratch.sealed() : scratch);
      CutRecords cut = new CutRecords(definition, rules, warehouse.session(), scratch);
      if (definition.isToInfer()) {
        recover(batch, history);
      }
      if (history.sequence() > 0 && !context.request().origin().reloads()) {
        batch.followEarlierLoads();
      }
      while (true) {
        Plan plan = batch.plan();
        manifest.refuse(batch.refusals());
        List<String> renamings = lookForOrphans(plan, batch);
        LongRows longRows = LongRows.in(plan);
        Target target = target(plan, delivery, cut, history).withGroupRows(longRows.groupRows());
        try (TableLoad load =
            context.request().origin().reloads()
                ? warehouse.rebuild(target)
                : warehouse.begin(target)) {
          Delivery.Delivered delivered = delivery.deliver(plan, longRows, target, load);
          boolean wrote = !target.columns().isEmpty();
          Receipt receipt =
              manifest
                  .receipt(delivered.plan(), delivered.rows(), names(plan), Workers.await(hashes))
                  .withFindings(
                      wrote && context.project().settings().auditActive()
                          ? destination.expectations.held()
                          : List.of());
          if (!context.storage().changed(lot.storedFiles()).isEmpty()) {
            throw LadingException.failure("A file changed while it was read. Run again.");
          }
          if (context.request().origin().reloads()) {
            new Reload(context, destination.domain, definition.table().orElseThrow())
                .requireComplete(definition, receipt.files());
          }
          try (Overrides unused = longRows.giveUpOrder(warehouse.session())) {
            load.apply();
          }
          OwedAudits owed = new OwedAudits(context, destination.domain);
          if (!context.request().dryRun()) {
            owed.note(destination, receipt, wrote);
          }
          commit(delivered, load, receipt, charset);
          renamings.forEach(tally::warn);
          load.close();
          if (!context.request().dryRun()) {
            owed.pay(destination, receipt, wrote, tally::warn);
          }
          return;
        } catch (Rows.UnprovedException e) {
          batch.lookCloser(plan, e);
        } catch (Originals.UnfitException e) {
          if (delivery.isMaskedByWarehouse()) {
            throw e.refusal();
          }
          tally.warn("Lading read the files in the warehouse's place: " + e.getMessage());
        }
      }
    } finally {
      hashes.cancel(true);
    }
  }

  private void recover(Batch batch, History history) {
    Optional<List<Column>> live = warehouse.columns(definition.target());
    if (live.isPresent() && history.sequence() > 0 && definition.table().isEmpty()) {
      tally.warn(
          "It has had loads, but has no YAML. The new one lacks any privacy, ignore, script, write strategy, dateOrder or decimalMark that it had.");
    }
    definition.recover(batch, live.map(columns -> asKnown(columns, batch)));
  }

  /** What the rows of a path may have for their file, also after a reload. */
  private static Stream<String> namesInTable(String path, History history) {
    List<LedgerEntry> loads = history.of(path);
    return Stream.concat(
        Stream.of(path),
        loads.stream().limit(Math.max(0, loads.size() - 1)).map(Reload::nameOfEarlier));
  }

  /** Gives the warnings about them, or refuses a reload. */
  private List<String> lookForOrphans(Plan plan, Batch batch) {
    List<Attribute> attributes = plan.decision().attributes();
    boolean reloads = context.request().origin().reloads();
    if (plan.sources().isEmpty() || !(reloads || Orphans.mayFollowRename(attributes))) {
      return List.of();
    }
    List<Column> live = asKnown(warehouse.columns(definition.target()).orElse(List.of()), batch);
    Orphans orphans = new Orphans(definition.target(), live, attributes);
    if (reloads) {
      orphans.refuseReload();
      return List.of();
    }
    return orphans.warnings();
  }

  private List<Column> asKnown(List<Column> live, Batch batch) {
    List<String> names = new ArrayList<>(List.of(Column.SOURCE_FILE.name()));
    definition
        .table()
        .ifPresent(former -> former.attributes().forEach(each -> names.add(each.column())));
    batch.decide().attributes().forEach(each -> names.add(each.column()));
    return destination.writing.withoutPeriod(warehouse.asKnown(live, names));
  }

  private Target target(Plan plan, Delivery delivery, CutRecords cut, History history) {
    List<Accepted> kept = manifest.accepted();
    boolean mayEmpty = definition.mayEmpty();
    boolean empties =
        mayEmpty
            && !definition.isToInfer()
            && !kept.stream().allMatch(file -> Replays.isReplay(name(file)));
    Set<String> withRows = names(plan);
    List<Column> columns =
        !plan.sources().isEmpty() || empties ? delivery.storedColumns(plan) : List.of();
    return destination.writing.target(
        columns,
        new Replaced(
            kept.stream()
                .filter(file -> file.replaces() && (mayEmpty || withRows.contains(name(file))))
                .flatMap(file -> namesInTable(name(file), history))
                .toList(),
            kept.stream().flatMap(file -> cut.rowsOf(file, columns).stream()).toList()),
        history.sequence());
  }

  private void commit(
      Delivery.Delivered delivered, TableLoad load, Receipt receipt, Charset charset) {
    Plan plan = delivered.plan();
    boolean writes = !context.request().dryRun();
    boolean hasRejects = writes && plan.rejects().count() > 0;
    Replays replays = new Replays(context, destination.domain);
    if (!plan.sources().isEmpty()) {
      Table next = definition.with(plan.decision().attributes(), plan.sources().get(0));
      if (writes) {
        definition.save(next);
      }
      tally.decided(plan.decision(), definition.isToInfer());
      definition.adopt(next);
    }
    if (hasRejects) {
      replays.prepare(destination.name, receipt.batchId(), plan.rejects().replays(charset));
    }
    Workers.stopIfInterrupted();
    Receipt recorded =
        context.request().origin().reloads() ? receipt.withFiles(List.of(Reload.MARK)) : receipt;
    long removed = load.commit(destination.auditTrail().within(recorded));
    manifest.committed(receipt);
    tally.committed(plan, delivered.rows(), writes ? removed + delivered.superseded() : 0);
    load.warnings().forEach(tally::warn);
    if (context.request().origin().reloads() && replays.retire(destination.name)) {
      tally.warn(
          "Its earlier replay files now end in .superseded, since their rows were read again.");
    }
    if (hasRejects) {
      tally.replays(replays.settle((unused, id) -> warehouse.hasCommitted(id)));
    }
  }

  private static Map<String, String> hashes(List<Accepted> files) {
    return files.stream()
        .collect(
            toMap(
                BatchCommit::name,
                each -> Hashes.of(each.content(), each.arrival().file().size())));
  }

  private static Set<String> names(Plan plan) {
    return plan.sources().stream().map(Source::name).collect(toSet());
  }

  private static String name(Accepted file) {
    return file.arrival().name();
  }
}
