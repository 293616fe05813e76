package dev.lading.transform;

import dev.lading.engine.Rejects;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.load.Premises;
import dev.lading.warehouse.AuditTrail;
import dev.lading.warehouse.LedgerEntry;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Receipt.Finding;
import dev.lading.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Tells the ledger and the audit tables of one run of a task.
 *
 * @param home the warehouse that has the task's ledger
 */
record TaskAudit(
    Premises premises, Compiled task, Warehouse home, Instant startedAt, Consumer<String> warn) {
  Receipt success(String batchId, Stamp stamp, long rows) {
    return receipt(batchId, List.of(stamp.entry()), row(true, rows, "success"), List.of());
  }

  /** The part of a receipt that commits with the rows. */
  Receipt withRows(Receipt receipt) {
    return trail().within(receipt);
  }

  /** The rows are written, so a failure here must not make the task run again. */
  void afterCommit(Receipt receipt, List<Finding> findings) {
    findings.stream().filter(finding -> !finding.holds()).map(Finding::describe).forEach(warn);
    try {
      trail().after(receipt, isActive() ? findings : List.of());
    } catch (LadingException e) {
      warn.accept("It ran, but the audit tables do not say so. " + e.getMessage());
    }
  }

  void failure(String message, List<Finding> findings) {
    try {
      if (isActive() && !Thread.currentThread().isInterrupted()) {
        trail()
            .record(
                receipt(
                    UUID.randomUUID().toString(), List.of(), row(false, -1, message), findings));
      }
    } catch (LadingException | StatementException e) {
      // The report has the first failure, which is likely the cause of this one too.
    }
  }

  long millis() {
    return Duration.between(startedAt, Instant.now()).toMillis();
  }

  private Receipt.Audit row(boolean success, long rows, String message) {
    return new Receipt.Audit(task.id(), success, rows, rows, 0, millis(), message, "TRANSFORM");
  }

  private Receipt receipt(
      String batchId, List<LedgerEntry> entries, Receipt.Audit row, List<Finding> findings) {
    return new Receipt(
        premises.runId(),
        batchId,
        task.table().schema(),
        Instant.now(),
        premises.request().scheduledDate(),
        entries,
        Rejects.NONE,
        isActive() ? List.of(row) : List.of(),
        findings);
  }

  private boolean isActive() {
    return premises.project().settings().auditActive();
  }

  private AuditTrail trail() {
    Warehouse sink = premises.project().auditConnection().map(premises::warehouse).orElse(home);
    return new AuditTrail(home, sink, task.table());
  }
}
