package dev.lading.load;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.Samples;
import dev.lading.engine.Scratch;
import dev.lading.engine.Source;
import dev.lading.engine.SourceOpener;
import dev.lading.engine.Workers;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.load.Intake.Accepted;
import dev.lading.load.Intake.Verdict;
import dev.lading.project.AfterLoad;
import dev.lading.report.FileReport.Outcome;
import dev.lading.storage.StoredFile;
import dev.lading.warehouse.History;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Receipt.Finding;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One attempt at a lot: chooses its files by the ledger, has them committed, and archives them. */
final class BatchRun {
  private final Context context;
  private final Destination destination;
  private final Lot lot;
  private final TableTally tally;
  private final Scratch scratch;
  private final Reading reading;
  private final Archive archive;
  private final Manifest manifest;

  BatchRun(
      Context context,
      Destination destination,
      Lot lot,
      boolean ordered,
      TableTally tally,
      Scratch scratch,
      Reading reading) {
    this.context = context;
    this.destination = destination;
    this.lot = lot;
    this.tally = tally;
    this.scratch = scratch;
    this.reading = reading;
    AfterLoad afterLoad =
        context.request().origin().leavesFiles()
            ? AfterLoad.KEEP
            : requireNonNullElse(destination.definition.metadata().afterLoad(), AfterLoad.ARCHIVE);
    this.archive = new Archive(context, destination.domain, lot.files(), afterLoad);
    this.manifest =
        new Manifest(context, destination.domain, lot, ordered, reading, archive::pathFor);
  }

  /**
   * Loads the lot, or writes nothing and returns the lots to try in its place.
   *
   * @throws Reading.DoubtException if it is to be tried again from copies
   */
  List<Lot> load() {
    try {
      List<Lot> parts = commit();
      if (!parts.isEmpty()) {
        return parts;
      }
    } catch (Reading.DoubtException e) {
      return withoutChangedFiles().orElseThrow(() -> e);
    } catch (Manifest.HoldUpException e) {
      if (!lot.isIndivisible()) {
        return split(e.place + 1);
      }
      String refused = manifest.verdicts().get(e.place).arrival().name();
      giveUp(
          "it is grouped with %s, which is refused: %s"
              .formatted(refused, manifest.refusal(refused)),
          List.of());
    } catch (Hooks.UnmetException e) {
      giveUp(String.valueOf(e.getMessage()), destination.expectations.upTo(e));
    } catch (LadingException e) {
      Workers.stopIfInterrupted();
      if (manifest.isCommitted() || e.isPassing()) {
        throw e;
      }
      Optional<List<Lot>> rest = withoutChangedFiles();
      if (rest.isPresent()) {
        return rest.get();
      }
      if (e.fault() != Fault.REFUSED_FILE) {
        throw e;
      }
      // The warehouse does not say in which file the value is that it will not take.
      if (lot.files().size() > 1 && !lot.needsOneCommit()) {
        return split(lot.files().size() / 2);
      }
      giveUp(e.getMessage(), List.of());
    }
    manifest.verdicts().forEach(this::report);
    if (!context.request().dryRun()) {
      archive.forAll(manifest.verdicts(), this::dispose);
    }
    return List.of();
  }

  /** Returns the lot's parts instead, if its files are too many for their width. */
  private List<Lot> commit() {
    Definition definition = destination.definition;
    // A reload takes its files whatever the ledger says of them.
    boolean reloads = context.request().origin().reloads();
    List<Arrival> doubtful = reloads ? List.of() : lot.files();
    History history =
        destination.warehouse.history(
            definition.target(), doubtful.stream().map(Arrival::name).toList());
    SourceOpener opener = definition.opener(destination.warehouse.session(), scratch);
    Intake intake = new Intake(reading, opener, history, archive, definition, lot);
    try {
      List<Verdict> verdicts = Workers.map(lot.files(), intake::judge);
      boolean grouped = context.project().settings().grouped();
      manifest.judged(
          reloads ? verdicts : Precedence.settle(verdicts, history, destination, grouped));
      List<Source> sources = manifest.accepted().stream().map(Accepted::source).toList();
      int fitting = lot.needsOneCommit() ? sources.size() : Samples.fitting(sources);
      if (fitting < sources.size()) {
        return lot.inPartsOf(fitting);
      }
      if (!manifest.verdicts().stream().allMatch(Intake.Duplicate.class::isInstance)) {
        new BatchCommit(context, destination, lot, manifest, tally, scratch)
            .run(history, opener.charset());
      }
      return List.of();
    } catch (RuntimeException e) {
      // A failure may quote what was read.
      if (!manifest.isCommitted()) {
        Workers.stopIfInterrupted();
        reading.vouch();
      }
      throw e;
    }
  }

  /** The lot with those of its files waiting that have changed since the listing, if any has. */
  private Optional<List<Lot>> withoutChangedFiles() {
    Set<StoredFile> changed = context.storage().changed(lot.storedFiles());
    List<Arrival> marked =
        lot.files().stream()
            .map(each -> changed.contains(each.file()) ? each.waiting(Settling.CHANGING) : each)
            .toList();
    return changed.isEmpty() ? Optional.empty() : Optional.of(List.of(lot.withFiles(marked)));
  }

  private void giveUp(String reason, List<Finding> findings) {
    manifest.refuseTheRest(reason);
    if (!context.request().dryRun()) {
      destination.auditTrail().record(manifest.refusalReceipt(findings));
    }
  }

  private List<Lot> split(int at) {
    List<Arrival> files = lot.files();
    return List.of(
        lot.withFiles(files.subList(0, at)), lot.withFiles(files.subList(at, files.size())));
  }

  private void report(Verdict verdict) {
    String name = verdict.arrival().name();
    LedgerEntry entry = manifest.entry(name);
    String refusal = manifest.refusal(name);
    if (entry != null && verdict instanceof Accepted accepted) {
      boolean sparesRows =
          entry.empty()
              && accepted.claim() != Intake.Claim.ADDS
              && !destination.definition.mayEmpty();
      tally.file(
          name,
          entry.empty() ? Outcome.EMPTY : Outcome.LOADED,
          sparesRows ? "its earlier rows stay, unless the table has allowEmpty" : accepted.note());
    } else {
      tally.file(name, refusal != null ? Outcome.REFUSED : Outcome.DUPLICATE, refusal);
    }
  }

  private Verdict dispose(Verdict verdict) {
    Arrival arrival = verdict.arrival();
    LedgerEntry entry = manifest.entry(arrival.name());
    if (entry != null) {
      archive.dispose(arrival, entry.archivePath());
    } else if (verdict instanceof Intake.Duplicate duplicate) {
      archive.dispose(arrival, archive.pathFor(duplicate));
    }
    return verdict;
  }
}
