package dev.lading.load;

import dev.lading.load.Intake.Accepted;
import dev.lading.load.Intake.Refused;
import dev.lading.load.Intake.Verdict;
import dev.lading.project.WriteStrategy;
import dev.lading.warehouse.History;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.LedgerEntry.Reach;
import dev.lading.warehouse.Rivals;
import dev.lading.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Settles how files stand to the stored rows that did not come in their turn: mended rejects give
 * way to what has come since, and a file that replaces its rows takes its mended ones out too.
 */
final class Precedence {
  /** As many as a statement can name. */
  private static final int MOST_RIVALS = 5_000;

  /** Those under which the row that came last stands. */
  private static final Set<WriteStrategy.Type> BY_ARRIVAL =
      Set.of(
          WriteStrategy.Type.UPSERT_BY_KEY,
          WriteStrategy.Type.DELETE_THEN_INSERT,
          WriteStrategy.Type.OVERWRITE_BY_PARTITION);

  private final Definition table;
  private final Warehouse warehouse;
  private final History history;
  private final boolean grouped;
  private final Reloads reloads;
  private final Lineage lineage;
  private final Map<String, List<String>> replays;

  private Precedence(
      List<Accepted> files, History history, Destination destination, boolean grouped) {
    this.table = destination.definition;
    this.warehouse = destination.warehouse;
    this.history = history;
    this.grouped = grouped;
    this.reloads = Reloads.of(warehouse, table.target());
    List<String> ids = files.stream().flatMap(file -> firstReplayOf(file).stream()).toList();
    this.lineage = Lineage.of(ids, warehouse, table.target());
    this.replays = lineage.replaysByPath();
  }

  /** Asks nothing of the warehouse for the usual files. */
  static List<Verdict> settle(
      List<Verdict> verdicts, History history, Destination destination, boolean grouped) {
    List<Accepted> files =
        verdicts.stream().filter(Precedence::isAtIssue).map(Accepted.class::cast).toList();
    if (files.isEmpty()) {
      return verdicts;
    }
    Precedence precedence = new Precedence(files, history, destination, grouped);
    return verdicts.stream()
        .map(verdict -> isAtIssue(verdict) ? precedence.settle((Accepted) verdict) : verdict)
        .toList();
  }

  private static boolean isAtIssue(Verdict verdict) {
    return verdict instanceof Accepted file
        && (file.claim() != Intake.Claim.ADDS || Replays.idOf(file.name()).isPresent());
  }

  /** The id of the earliest replay file that may bear on a file. */
  private Optional<String> firstReplayOf(Accepted file) {
    return Replays.idOf(file.name())
        .or(
            () ->
                Stream.concat(history.of(file.name()).stream(), reloads.marks().stream())
                    .flatMap(entry -> Stream.ofNullable(entry.effect().replay()))
                    .findFirst());
  }

  /** A replay file that is mended anew may both have rivals and replace its own rows. */
  private Verdict settle(Accepted file) {
    Verdict verdict = amongNewerRows(file);
    return verdict instanceof Accepted accepted && accepted.claim() != Intake.Claim.ADDS
        ? inPlaceOfEarlierRows(accepted)
        : verdict;
  }

  private Verdict inPlaceOfEarlierRows(Accepted file) {
    List<LedgerEntry> loads = history.of(file.name());
    if (loads.stream().anyMatch(reloads::leaveNameless)) {
      return new Refused(
          file.arrival(),
          "it has changed, and its earlier rows were loaded without a _source_file to find them"
              + " by. Run lading reload first, or delete them and pass --onChange append");
    }
    // The rest of an unfinished file corrects nothing that was mended.
    List<String> mended =
        file.claim() == Intake.Claim.REPLACES
            ? replays.getOrDefault(file.name(), List.of())
            : List.of();
    for (String replay : mended) {
      if (lineage.sourcesOf(replay).stream().anyMatch(each -> !each.path().equals(file.name()))) {
        return new Refused(
            file.arrival(),
            "it has changed, and its mended rows cannot be told from those of other files in %s. Delete them and its earlier rows, and pass --onChange append"
                .formatted(replay));
      }
    }
    return file.replacing(Stream.concat(namesInTable(loads).stream(), mended.stream()).toList());
  }

  private Verdict amongNewerRows(Accepted file) {
    List<LedgerEntry> sources = lineage.sourcesOf(file.name());
    if (sources.isEmpty()) {
      return file;
    }
    if (reloads.haveFollowed(lineage.commitOf(file.name()))) {
      return outdated(file, "a reload has since read its rows again");
    }
    Lineage.Company company = lineage.companyOf(file.name(), grouped);
    for (LedgerEntry entry : company.later()) {
      if (supersedes(entry, sources)) {
        return outdated(
            file, entry.path() + " has since taken the place of the rows that it mends");
      }
    }
    return amongRivals(file, company);
  }

  private static Refused outdated(Accepted file, String why) {
    return new Refused(
        file.arrival(),
        "%s. Delete it, or rename it to %s to load it all the same"
            .formatted(why, Replays.withoutId(file.name())));
  }

  private static boolean supersedes(LedgerEntry later, List<LedgerEntry> sources) {
    Reach replaced = later.effect().replaced();
    return replaced == Reach.TABLE
        || (replaced == Reach.FILE
            && sources.stream()
                .anyMatch(
                    source ->
                        source.path().equals(later.path())
                            && source.sequence() < later.sequence()));
  }

  private Accepted amongRivals(Accepted file, Lineage.Company company) {
    WriteStrategy.Type type = Replays.strategyOfSource(table.strategy()).type();
    if (!BY_ARRIVAL.contains(type)) {
      return file;
    }
    Rivals rivals = new Rivals(namesInTable(company.own()), namesInTable(company.later()));
    List<LedgerEntry> both =
        Stream.concat(company.own().stream(), company.later().stream()).toList();
    if (table.namesSource()
        && rivals.own().size() + rivals.newer().size() <= MOST_RIVALS
        && both.stream().noneMatch(reloads::leaveNameless)
        // An upsert treats the rows of its own file as it does older ones.
        && (type == WriteStrategy.Type.UPSERT_BY_KEY || haveOwnPaths(company.own()))
        && haveOwnPaths(company.later())) {
      return file.among(
          rivals, rivals.newer().isEmpty() ? null : "except where a later file has written since");
    }
    if (type != WriteStrategy.Type.UPSERT_BY_KEY) {
      return file.among(null, "added beside any rows that have their key or partition");
    }
    if (rivals.newer().isEmpty()) {
      return file;
    }
    return file.among(
        Rivals.UNKNOWN,
        "only its new keys, since a later file may have written the others. To overwrite those, deliver it again as "
            + Replays.withoutId(file.name()));
  }

  /** Rows from a path that another load had too may be of either. */
  private boolean haveOwnPaths(List<LedgerEntry> loads) {
    Set<LedgerEntry> known = Set.copyOf(loads);
    List<String> paths = loads.stream().map(LedgerEntry::path).distinct().toList();
    return warehouse.history(table.target(), paths).entries().values().stream()
        .flatMap(List::stream)
        .allMatch(known::contains);
  }

  private List<String> namesInTable(List<LedgerEntry> loads) {
    return loads.stream()
        .filter(load -> !load.empty())
        .flatMap(this::namesInTable)
        .distinct()
        .toList();
  }

  private Stream<String> namesInTable(LedgerEntry load) {
    return reloads.haveFollowed(load.sequence())
        ? Stream.of(load.path(), Reloads.nameOfEarlier(load))
        : Stream.of(load.path());
  }
}
