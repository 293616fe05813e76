package dev.lading.load;

import dev.lading.engine.Source;
import dev.lading.engine.SourceOpener;
import dev.lading.engine.SourceOpener.Growth;
import dev.lading.error.LadingException;
import dev.lading.format.BrokenFileException;
import dev.lading.project.Loader;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.warehouse.History;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Replaced;
import dev.lading.warehouse.Rivals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides by the ledger what is left to load of each file, and opens that. */
final class Intake {
  private final Reading reading;
  private final SourceOpener opener;
  private final History history;
  private final Archive archive;
  private final Definition table;
  private final Metadata metadata;
  private final boolean appends;
  private final @Nullable String refusal;
  private final OnChange onChange;

  /** What is to become of a file. */
  sealed interface Verdict {
    Arrival arrival();
  }

  /**
   * A file whose rows are loaded.
   *
   * @param archivePath where the ledger says that it went, which a killed run never took it to
   */
  record Duplicate(Arrival arrival, @Nullable String archivePath) implements Verdict {}

  record Refused(Arrival arrival, String reason) implements Verdict {}

  /** What a file's records do to the rows that its path gave before. */
  enum Claim {
    ADDS,
    /** They are the whole of a file that was loaded before its writer had finished. */
    COMPLETES,
    REPLACES
  }

  /**
   * A file with records to load.
   *
   * @param replaced the rows that they take the place of, which {@link Precedence} finds
   * @param cut the unfinished records of an earlier load, whose rows they take the place of
   */
  record Accepted(
      Arrival arrival,
      Path content,
      Source source,
      Claim claim,
      Replaced replaced,
      @Nullable Source cut,
      @Nullable String note)
      implements Verdict {
    Accepted(Arrival arrival, Path content, Source source, Claim claim, @Nullable String note) {
      this(arrival, content, source, claim, Replaced.NOTHING, null, note);
    }

    String name() {
      return arrival.name();
    }

    Accepted withSource(Source other) {
      return new Accepted(arrival, content, other, claim, note);
    }

    Accepted replacing(List<String> files) {
      Replaced rows = new Replaced(files, List.of(), replaced.rivals());
      return new Accepted(arrival, content, source, claim, rows, cut, note);
    }

    Accepted among(@Nullable Rivals rivals, @Nullable String how) {
      Replaced rows = new Replaced(List.of(), List.of(), rivals);
      return new Accepted(arrival, content, source, claim, rows, cut, how);
    }
  }

  Intake(
      Reading reading,
      SourceOpener opener,
      History history,
      Archive archive,
      Definition table,
      Lot lot) {
    this.reading = reading;
    this.opener = opener;
    this.history = history;
    this.archive = archive;
    this.table = table;
    this.metadata = table.metadata();
    this.appends = lot.appends();
    this.refusal = lot.refusal();
    this.onChange =
        Objects.requireNonNullElse(
            metadata.onChange(), table.isToInfer() ? OnChange.REFUSE : OnChange.APPEND);
  }

  Verdict judge(Arrival arrival) {
    List<LedgerEntry> loads = history.of(arrival.name());
    Novelty novelty =
        Novelty.of(
            arrival.file(),
            () -> reading.of(arrival.file(), table),
            loads,
            appends && onChange != OnChange.REPLACE);
    if (novelty.kind() == Novelty.Kind.DUPLICATE) {
      LedgerEntry latest = loads.get(loads.size() - 1);
      return new Duplicate(
          arrival, latest.size() == arrival.file().size() ? latest.archivePath() : null);
    }
    if (refusal != null) {
      return new Refused(arrival, refusal);
    }
    try {
      return open(arrival, novelty, loads);
    } catch (BrokenFileException e) {
      return new Refused(arrival, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw LadingException.failure("Cannot read " + arrival.file().path(), e);
    }
  }

  private Verdict open(Arrival arrival, Novelty novelty, List<LedgerEntry> loads)
      throws IOException {
    Path content = reading.of(arrival.file(), table);
    Source whole = opener.open(arrival.name(), content);
    if (novelty.kind() == Novelty.Kind.NEW || !(appends || Replays.isReplay(arrival.name()))) {
      return new Accepted(arrival, content, whole, Claim.ADDS, null);
    }
    Growth growth =
        novelty.kind() == Novelty.Kind.GROWN
            ? opener.after(whole, content, novelty.loadedBytes()).orElse(null)
            : null;
    if (growth != null && growth.cut() == null) {
      return new Accepted(
          arrival, content, growth.unread(), Claim.ADDS, "only the rows added at its end");
    }
    // The file itself went on within a record, which is no new export but the same delivery.
    LedgerEntry latest = loads.get(loads.size() - 1);
    if (novelty.kind() == Novelty.Kind.GROWN && Novelty.isOneFile(arrival.file(), latest)) {
      if (table.namesSource()
          && loads.stream().allMatch(load -> load.empty() || isStartOf(arrival, content, load))) {
        return new Accepted(
            arrival,
            content,
            whole,
            Claim.COMPLETES,
            "in place of what was loaded before it was complete");
      }
      if (growth != null && archive.hasMoved(latest) && canRemakeRows()) {
        return new Accepted(
            arrival,
            content,
            growth.unread(),
            Claim.ADDS,
            Replaced.NOTHING,
            growth.cut(),
            "from the record that was unfinished before");
      }
      if (metadata.onChange() == null) {
        return new Refused(
            arrival,
            "it seems to have been loaded while its writer had stalled within a record. If so,"
                + " delete its earlier rows. Then pass --onChange append");
      }
    }

    return switch (onChange) {
      case APPEND -> new Accepted(arrival, content, whole, Claim.ADDS, "added to its earlier rows");
      case REPLACE ->
          table.namesSource()
              ? new Accepted(
                  arrival, content, whole, Claim.REPLACES, "in place of its earlier rows")
              : new Refused(
                  arrival,
                  "it has changed, and onChange: replace cannot find its earlier rows in a table"
                      + " without sourceFileColumn");
      case REFUSE ->
          new Refused(
              arrival,
              "it was loaded before with other content. Set the table's onChange, or pass"
                  + " --onChange: append adds its rows, replace puts them in place of its earlier"
                  + " ones. If each file is a whole snapshot, set writeStrategy.type: OVERWRITE");
    };
  }

  /** Not under --clean, which forgets the rules, nor if only the warehouse may see the values. */
  private boolean canRemakeRows() {
    return !table.isToInfer()
        && !(table.loader() == Loader.NATIVE && table.rules().hasSqlPrivacy());
  }

  /** Whether a load was of this very file, before it was complete. */
  private boolean isStartOf(Arrival arrival, Path content, LedgerEntry load) {
    return Novelty.isOneFile(arrival.file(), load)
        && archive.hasMoved(load)
        && Hashes.of(content, load.size()).equals(load.hash());
  }
}
