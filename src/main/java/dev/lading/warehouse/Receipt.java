package dev.lading.warehouse;

import dev.lading.engine.Rejects;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is committed with a batch's rows.
 *
 * @param domain the domain whose folder the files came from
 * @param audits the rows for the audit table, if the project keeps one
 */
public record Receipt(
    String runId,
    String batchId,
    String domain,
    Instant time,
    @Nullable String scheduledDate,
    List<LedgerEntry> files,
    Rejected rejects,
    List<Audit> audits,
    List<Finding> findings) {

  public Receipt(
      String runId,
      String batchId,
      String domain,
      Instant time,
      @Nullable String scheduledDate,
      List<LedgerEntry> files,
      Rejects rejects,
      List<Audit> audits,
      List<Finding> findings) {
    this(
        runId,
        batchId,
        domain,
        time,
        scheduledDate,
        files,
        rejects.count() == 0 ? Rejected.NONE : new Rejected(rejects.query(), rejects.count()),
        audits,
        findings);
  }

  /** Rows as {@link Rejects#query} gives them, on any of the engine's sessions. */
  public record Rejected(String query, long count) {
    public static final Rejected NONE = new Rejected("SELECT 1 WHERE FALSE", 0);
  }

  /**
   * What an expectation gave.
   *
   * @param error why its query gave nothing, if it did not
   */
  public record Finding(Hooks.Check check, @Nullable Long count, @Nullable String error) {
    public boolean holds() {
      return count != null && count == 0;
    }

    public String describe() {
      return "The expectation "
          + check.call()
          + (error != null ? " failed. " + error : " gave " + count + ", not 0.");
    }
  }

  public Receipt withFiles(List<LedgerEntry> others) {
    return new Receipt(
        runId, batchId, domain, time, scheduledDate, others, rejects, audits, findings);
  }

  public Receipt withFindings(List<Finding> others) {
    return new Receipt(runId, batchId, domain, time, scheduledDate, files, rejects, audits, others);
  }

  /** With nothing for the audit tables. */
  Receipt forLedger() {
    return new Receipt(
        runId, batchId, domain, time, scheduledDate, files, Rejected.NONE, List.of(), List.of());
  }

  /** For a commit that follows this one's. By its id and its time it is known if it comes again. */
  Receipt sequel(List<Finding> more) {
    List<Finding> all = Stream.concat(findings.stream(), more.stream()).toList();
    return new Receipt(
        runId,
        batchId + "-audit",
        domain,
        time.plus(1, ChronoUnit.MICROS),
        scheduledDate,
        List.of(),
        rejects,
        audits,
        all);
  }

  /** One load, refusal or task, as Starlake's audit table has it. An unknown count is -1. */
  public record Audit(
      String paths,
      boolean success,
      long read,
      long accepted,
      long rejected,
      long durationMillis,
      String message,
      String step) {
    public Audit(
        String paths,
        boolean success,
        long read,
        long accepted,
        long rejected,
        long durationMillis,
        String message) {
      this(paths, success, read, accepted, rejected, durationMillis, message, "LOAD");
    }
  }
}
