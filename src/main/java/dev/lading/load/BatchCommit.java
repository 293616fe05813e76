package dev.lading.load;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.lading.engine.Batch;
import dev.lading.engine.LongRows;
import dev.lading.engine.Overrides;
import dev.lading.engine.Plan;
import dev.lading.engine.Rejects;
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
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Replaced;
import dev.lading.warehouse.Rivals;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.Writing;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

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

  /**
   * What a commit writes beside its rows.
   *
   * @param table as the YAML is to have it, or null if no file has records
   * @param replays by their ids
   */
  private record Draft(
      @Nullable Table table, Map<String, Rejects.Replay> replays, Receipt receipt) {}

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
      ForeignRows foreign =
          context.request().origin().sparesRows() ? ForeignRows.before(destination) : null;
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
          Draft draft = draft(delivered, target, Workers.await(hashes), charset);
          Receipt receipt = draft.receipt();
          if (!context.storage().changed(lot.storedFiles()).isEmpty()) {
            throw LadingException.failure("A file changed while it was read. Run again.");
          }
          if (context.request().origin().reloads()) {
            new Reload(context, destination.domain, definition.table().orElseThrow())
                .requireComplete(definition, receipt.files());
          }
          if (foreign != null) {
            foreign.refuseLoss(delivered);
          }
          try (Overrides unused = longRows.giveUpOrder(warehouse.session())) {
            load.apply();
          }
          OwedAudits owed = new OwedAudits(context, destination.domain);
          if (!context.request().dryRun()) {
            owed.note(destination, receipt, wrote);
          }
          commit(delivered, load, draft);
          renamings.forEach(tally::warn);
          load.close();
          if (context.request().origin().reloads() && definition.isPrivate()) {
            destination.auditTrail().withhold(receipt.time());
          }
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
    boolean lost = live.isPresent() && history.sequence() > 0 && definition.table().isEmpty();
    definition.recover(
        batch,
        live.map(columns -> asKnown(columns, batch)),
        lost ? destination.lastTraits() : Optional.empty());
  }

  private Draft draft(
      Delivery.Delivered delivered, Target target, Map<String, String> hashes, Charset charset) {
    Plan plan = delivered.plan();
    Table next =
        plan.sources().isEmpty()
            ? null
            : definition.with(plan.decision().attributes(), plan.sources().get(0));
    Map<String, Rejects.Replay> replays =
        Replays.identify(
            plan.rejects().replays(charset, definition.keepsRejectsApart()), manifest.batchId());
    String traits = next == null ? null : definition.traits(next).text();
    Effects effects =
        new Effects(
            definition, lot, target, replays, traits, delivered.rows() - delivered.superseded());
    boolean checked = !target.columns().isEmpty() && context.project().settings().auditActive();
    Receipt receipt =
        manifest
            .receipt(plan, delivered.rows(), names(plan), hashes, effects)
            .withFindings(checked ? destination.expectations.held() : List.of());
    return new Draft(next, replays, receipt);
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
            && !kept.stream().allMatch(file -> Replays.isReplay(file.name()));
    Set<String> withRows = names(plan);
    List<Column> columns =
        !plan.sources().isEmpty() || empties ? delivery.storedColumns(plan) : List.of();
    // A replay file that has rivals has a lot to itself.
    Rivals rivals = kept.isEmpty() ? null : kept.get(0).replaced().rivals();
    Writing writing =
        rivals == null
            ? destination.writing
            : destination.writing.by(Replays.strategyOfSource(definition.strategy()));
    return writing.target(
        columns,
        new Replaced(
            kept.stream()
                .filter(file -> mayEmpty || withRows.contains(file.name()))
                .flatMap(file -> file.replaced().files().stream())
                .toList(),
            kept.stream().flatMap(file -> cut.rowsOf(file, columns).stream()).toList(),
            rivals),
        history.sequence());
  }

  private void commit(Delivery.Delivered delivered, TableLoad load, Draft draft) {
    Plan plan = delivered.plan();
    Receipt receipt = draft.receipt();
    Table next = draft.table();
    boolean writes = !context.request().dryRun();
    boolean hasRejects = writes && plan.rejects().count() > 0;
    Replays replays = new Replays(context, destination.domain);
    if (next != null) {
      if (writes) {
        definition.save(next);
      }
      tally.decided(plan.decision(), definition.isToInfer());
      definition.adopt(next);
    }
    if (hasRejects) {
      replays.prepare(destination.name, receipt.batchId(), draft.replays());
    }
    Workers.stopIfInterrupted();
    Receipt recorded =
        context.request().origin().reloads()
            ? receipt.withFiles(Reloads.marking(receipt.files()))
            : receipt;
    long removed = load.commit(destination.auditTrail().within(recorded));
    manifest.committed(receipt);
    tally.committed(plan, delivered.rows(), writes ? removed + delivered.superseded() : 0);
    load.warnings().forEach(tally::warn);
    if (context.request().origin().reloads()) {
      retireRejects(replays);
    }
    if (hasRejects) {
      tally.replays(replays.settle((unused, id) -> warehouse.hasCommitted(id)));
    }
  }

  /** Those of a private table may be from before its rules, and so have its values in clear. */
  private void retireRejects(Replays replays) {
    boolean any = replays.retire(destination.name);
    if (definition.isPrivate()) {
      replays.deleteRetired(destination.name);
    }
    if (any) {
      tally.warn(
          "Its earlier replay files %s, since their rows were read again."
              .formatted(definition.isPrivate() ? "are deleted" : "now end in .superseded"));
    }
  }

  private static Map<String, String> hashes(List<Accepted> files) {
    return files.stream()
        .collect(
            toMap(Accepted::name, each -> Hashes.of(each.content(), each.arrival().file().size())));
  }

  private static Set<String> names(Plan plan) {
    return plan.sources().stream().map(Source::name).collect(toSet());
  }
}
