package dev.lading.load;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Plan;
import dev.lading.engine.Rejects;
import dev.lading.load.Intake.Accepted;
import dev.lading.load.Intake.Refused;
import dev.lading.load.Intake.Verdict;
import dev.lading.project.Domain;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Receipt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What becomes of each file of a lot in one attempt, and the receipt that says so. */
final class Manifest {
  private final Context context;
  private final Domain domain;
  private final Lot lot;
  private final boolean ordered;
  private final Reading reading;
  private final Function<Arrival, @Nullable String> archivePath;
  private final String batchId = UUID.randomUUID().toString();
  private final Instant startedAt = Instant.now();
  private final Map<String, String> refusals = new TreeMap<>();
  private final Map<String, LedgerEntry> committed = new HashMap<>();
  private List<Verdict> verdicts = List.of();

  /** A refused file must load before some of the others. */
  static final class HoldUpException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Its place in the lot. */
    final int place;

    HoldUpException(int place) {
      super(null, null, false, false);
      this.place = place;
    }
  }

  Manifest(
      Context context,
      Domain domain,
      Lot lot,
      boolean ordered,
      Reading reading,
      Function<Arrival, @Nullable String> archivePath) {
    this.context = context;
    this.domain = domain;
    this.lot = lot;
    this.ordered = ordered;
    this.reading = reading;
    this.archivePath = archivePath;
  }

  void judged(List<Verdict> all) {
    verdicts = all;
    for (Verdict verdict : all) {
      if (verdict instanceof Refused refused) {
        refusals.put(refused.arrival().name(), refused.reason());
      }
    }
  }

  String batchId() {
    return batchId;
  }

  List<Verdict> verdicts() {
    return verdicts;
  }

  /** The files with something to load that are not refused so far. */
  List<Accepted> accepted() {
    return verdicts.stream()
        .filter(verdict -> verdict instanceof Accepted && refusal(verdict.arrival().name()) == null)
        .map(Accepted.class::cast)
        .toList();
  }

  /** Takes the engine's refusals, and stops the attempt if they hold other files up. */
  void refuse(Map<String, String> reasons) {
    reading.vouch();
    refusals.putAll(reasons);
    for (int place = 0; ordered && place < verdicts.size(); place++) {
      boolean holdsUp = lot.isIndivisible() || place < verdicts.size() - 1;
      if (holdsUp && refusals.containsKey(verdicts.get(place).arrival().name())) {
        throw new HoldUpException(place);
      }
    }
  }

  void refuseTheRest(String reason) {
    accepted().forEach(file -> refusals.put(file.arrival().name(), reason));
  }

  @Nullable String refusal(String name) {
    return refusals.get(name);
  }

  @Nullable LedgerEntry entry(String name) {
    return committed.get(name);
  }

  boolean isCommitted() {
    return !committed.isEmpty();
  }

  void committed(Receipt receipt) {
    receipt.files().forEach(entry -> committed.put(entry.path(), entry));
  }

  /**
   * The receipt for the accepted files.
   *
   * @param withRows the names of those that have records
   * @param hashes of their content, by name
   */
  Receipt receipt(
      Plan plan, long rows, Set<String> withRows, Map<String, String> hashes, Effects effects) {
    reading.vouch();
    List<LedgerEntry> entries = new ArrayList<>();
    for (Accepted file : accepted()) {
      Arrival arrival = file.arrival();
      boolean empty = !withRows.contains(arrival.name());
      entries.add(
          new LedgerEntry(
              arrival.name(),
              String.valueOf(hashes.get(arrival.name())),
              arrival.file().size(),
              arrival.file().version(),
              empty,
              archivePath.apply(arrival),
              effects.of(arrival.name(), entries.isEmpty(), empty),
              0));
    }
    List<Receipt.Audit> audits = new ArrayList<>();
    if (!entries.isEmpty()) {
      String paths = entries.stream().map(LedgerEntry::path).collect(joining(","));
      long rejected = plan.rejects().count();
      audits.add(
          new Receipt.Audit(
              paths, true, rows + rejected + plan.filtered(), rows, rejected, millis(), "success"));
    }
    return receipt(entries, plan.rejects(), audits, List.of());
  }

  /** The receipt of an attempt that loads nothing. */
  Receipt refusalReceipt(List<Receipt.Finding> findings) {
    return receipt(List.of(), Rejects.NONE, List.of(), findings);
  }

  private Receipt receipt(
      List<LedgerEntry> entries,
      Rejects rejects,
      List<Receipt.Audit> loads,
      List<Receipt.Finding> findings) {
    List<Receipt.Audit> audits = new ArrayList<>(loads);
    refusals.forEach(
        (path, reason) -> audits.add(new Receipt.Audit(path, false, -1, -1, -1, millis(), reason)));
    boolean active = context.project().settings().auditActive();
    return new Receipt(
        context.runId(),
        batchId,
        domain.name(),
        Instant.now(),
        context.request().scheduledDate(),
        entries,
        rejects,
        active ? audits : List.of(),
        active ? findings : List.of());
  }

  private long millis() {
    return Duration.between(startedAt, Instant.now()).toMillis();
  }
}
