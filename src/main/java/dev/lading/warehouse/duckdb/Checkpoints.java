package dev.lading.warehouse.duckdb;

import dev.lading.engine.Session;

/** Keeps a session's commits in the log, for {@link DatabaseFile#closeConfined} to write out. */
final class Checkpoints {
  private final Session session;
  private boolean postponed;

  Checkpoints(Session session) {
    this.session = session;
  }

  /** Until the session ends. */
  void postpone() {
    postponed = true;
    session.execute("SET checkpoint_threshold = '1000TB'");
  }

  /**
   * Leaves them to the next session. A commit that ran out of memory may have left keys in an index
   * for rows that do not exist, which a checkpoint would save. The log has none of those.
   */
  void leaveToNextSession() {
    postpone();
    session.execute("PRAGMA disable_checkpoint_on_shutdown");
  }

  boolean arePostponed() {
    return postponed;
  }
}
