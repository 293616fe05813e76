package dev.lading.load;

import dev.lading.engine.Scratch;
import dev.lading.project.Table;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.TableReport;
import dev.lading.storage.Fence;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import dev.lading.warehouse.Retries;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Loads one table's files, lot by lot. */
final class TableRun {
  private static final String HELD_UP = "an earlier file of the table must load first";
  private static final String GROUP_HELD_UP = "it is grouped with a file that cannot load yet";

  private final Context context;
  private final Consignment consignment;
  private final Definition definition;
  private final TableTally tally = new TableTally();

  /** The files that could not be vouched for when they were read in place. */
  private final Set<StoredFile> toCopy = new HashSet<>();

  TableRun(Context context, Consignment consignment) {
    this.context = context;
    this.consignment = consignment;
    this.definition =
        new Definition(
            context.project(),
            consignment.domain(),
            consignment.name(),
            consignment.table(),
            context.request().clean());
  }

  void load(LostPrivacy lost) {
    definition.verify();
    lost.refuse(consignment);
    Lookahead ahead = new Lookahead(context, consignment, definition, tally);
    Lots lots = new Lots(context, definition, ahead.mostBytes());
    ahead.forEach(lots.of(ahead.files()), lot -> load(lot, lots.isOrdered()));
  }

  /** What was done, also if {@link #load} failed part of the way. */
  TableReport report() {
    List<String> order = consignment.files().stream().map(Arrival::name).toList();
    return tally.report(consignment.domain().name(), consignment.name(), definition, order);
  }

  private void load(Lot lot, boolean ordered) {
    Lot ready = lot.withFiles(ready(lot, ordered));
    if (!ready.files().isEmpty()) {
      attemptWithRetries(ready, ordered).forEach(part -> load(part, ordered));
    }
    // Only now, or a waiting file would hold up those before it.
    for (Arrival arrival :
        lot.files().subList(ordered ? ready.files().size() : 0, lot.files().size())) {
      String reason = arrival.waitingFor();
      if (ordered || reason != null) {
        tally.file(
            arrival.name(),
            Outcome.WAITING,
            reason != null ? reason : lot.isIndivisible() ? GROUP_HELD_UP : HELD_UP);
      }
    }
  }

  private List<Arrival> ready(Lot lot, boolean ordered) {
    List<Arrival> ready = new ArrayList<>();
    if (ordered && tally.isHeldUp()) {
      return ready;
    }
    for (Arrival arrival : lot.files()) {
      if (arrival.waitingFor() == null) {
        ready.add(arrival);
      } else if (ordered) {
        return lot.isIndivisible() ? List.of() : ready;
      }
    }
    return ready;
  }

  /** The retries share a session, which knows what a failed attempt has taught it. */
  private List<Lot> attemptWithRetries(Lot lot, boolean ordered) {
    try {
      return Retries.withBackoff(() -> attempt(lot, ordered));
    } finally {
      context
          .warehouses()
          .endWork(definition.table().map(TableRun::statementsOf).orElse(List.of()));
    }
  }

  private List<Lot> attempt(Lot lot, boolean ordered) {
    Storage storage = context.storage();
    Fence fence = Links.fence(context.project(), consignment.domain());
    if (toCopy.containsAll(lot.storedFiles())) {
      return attempt(lot, ordered, scratch -> Reading.fromCopies(storage, fence, scratch));
    }
    try {
      return attempt(
          lot, ordered, scratch -> Reading.inPlace(storage, fence, lot.storedFiles(), scratch));
    } catch (Reading.DoubtException e) {
      toCopy.addAll(lot.storedFiles());
      return new Lots(context, definition, Lookahead.mostBytesOfCopies(context)).of(lot.files());
    }
  }

  private List<Lot> attempt(Lot lot, boolean ordered, Function<Scratch, Reading> reading) {
    try (Scratch scratch = context.scratch().part()) {
      Destination destination =
          new Destination(
              context, consignment.domain(), consignment.name(), definition, lot.strategy());
      return new BatchRun(
              context, destination, lot, ordered, tally, scratch, reading.apply(scratch))
          .load();
    }
  }

  private static List<String> statementsOf(Table table) {
    return Stream.concat(table.presql().stream(), table.postsql().stream()).toList();
  }
}
