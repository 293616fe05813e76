package dev.lading.warehouse.sql;

import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Receipt;
import dev.lading.warehouse.Retries;
import dev.lading.warehouse.Target;
import org.jspecify.annotations.Nullable;

/** One attempt's claim to be the commit that follows the history from which it started. */
final class Turn {
  private final Backend backend;
  private final String auditSchema;
  private final Ledger ledger;
  private final Target target;
  private final Guard guard;
  private final long sequence;
  private boolean taken;

  Turn(Backend backend, String auditSchema, Ledger ledger, Target target) {
    this.backend = backend;
    this.auditSchema = auditSchema;
    this.ledger = ledger;
    this.target = target;
    this.guard = ledger.guard(target.table());
    this.sequence = target.sequence();
  }

  /** The DDL, for a warehouse that allows none in the transaction. */
  void prepare() {
    ledger.createGuard(target.table(), sequence);
  }

  void take(Transaction transaction) {
    if (taken) {
      return;
    }
    taken = true;
    if (backend.mode() != Backend.Mode.EXCLUSIVE) {
      prepare();
      guard.move(backend, transaction, sequence, sequence + 1);
    } else if (ledger.sequence(target.table()) != sequence) {
      throw Retries.conflict(target.table());
    }
  }

  /** Keeps other writers out until a transaction ends, and leaves the turn for the next of them. */
  void hold(Transaction transaction) {
    if (backend.mode() != Backend.Mode.EXCLUSIVE) {
      prepare();
      guard.move(backend, transaction, sequence, sequence);
    }
  }

  boolean isTaken() {
    return taken;
  }

  /**
   * Empties the ledger of a table that is gone. With no open transaction that is committed before
   * the table is made, or a kill between the two would leave an empty table with a full ledger.
   */
  void forgetDroppedTable(@Nullable Transaction open) {
    if (sequence == 0) {
      return;
    }
    if (open != null) {
      open.run(ledger.forgetting(target.table()));
      return;
    }
    prepare();
    try (Transaction own = backend.begin()) {
      hold(own);
      own.run(ledger.forgetting(target.table()));
      own.commit();
    }
  }

  /**
   * Whether a commit that seemed to fail happened after all: its answer may have been lost, or a
   * driver may have sent it twice.
   *
   * @throws LadingException worth a retry, if it failed because another writer came first
   */
  boolean hasLanded(Receipt receipt, RuntimeException failure) {
    if (backend.mode() == Backend.Mode.EXCLUSIVE
        || receipt.files().isEmpty()
        || Thread.currentThread().isInterrupted()) {
      return false;
    }
    boolean unclear = failure instanceof LadingException known && known.isPassing();
    Ledger now =
        Retries.withBackoff(
            () -> {
              Ledger fresh = new Ledger(backend, auditSchema);
              if (unclear && taken) {
                fence(fresh);
              }
              return fresh;
            });
    if (Retries.withBackoff(() -> now.hasCommitted(receipt.batchId()))) {
      return true;
    }
    if (!unclear) {
      failIfOvertaken();
    }
    return false;
  }

  /** The winner sweeps a loser's stage away, so losing can look like any failure. */
  void failIfOvertaken() {
    Workers.stopIfInterrupted();
    if (Retries.withBackoff(() -> new Ledger(backend, auditSchema).sequence(target.table()))
        != sequence) {
      throw Retries.conflict(target.table());
    }
  }

  /** The commit may still be under way. Once its turn is taken, it is over or can never land. */
  private void fence(Ledger fresh) {
    fresh.create();
    fresh.createGuard(target.table(), sequence);
    try (Transaction own = backend.begin()) {
      guard.move(backend, own, sequence, sequence + 1);
      own.commit();
    } catch (Step.UnmetException e) {
      // It was taken before, by that commit or by another.
    }
  }
}
