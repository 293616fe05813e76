package dev.lading.warehouse.sql;

import dev.lading.error.LadingException;

/** A transaction whose statements are sent one by one, each after the answer to the last. */
final class Conversation implements Transaction {
  private final Backend backend;
  private long growth;
  private boolean open = true;

  Conversation(Backend backend) {
    this.backend = backend;
    backend.control("BEGIN TRANSACTION", "begin a transaction");
  }

  @Override
  public void run(Step step) {
    growth += step.growth(backend.run(step));
  }

  @Override
  public long commit() {
    backend.control("COMMIT", "commit");
    open = false;
    return growth;
  }

  @Override
  public void close() {
    try {
      if (open) {
        open = false;
        backend.control("ROLLBACK", "roll back");
      }
    } catch (LadingException e) {
      // What failed before has ended the transaction, and is the failure to report.
    }
  }
}
