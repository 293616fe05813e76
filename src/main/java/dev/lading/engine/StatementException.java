package dev.lading.engine;

import java.sql.SQLException;

/** A statement that DuckDB did not complete. Its message is DuckDB's first line. */
public final class StatementException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final String OUT_OF_MEMORY = "Out of Memory";
  private static final String COMMIT_OUT_OF_MEMORY =
      "TransactionContext Error: Failed to commit: \\w+ \\w+ (?:allocate|pin) .*";

  StatementException(SQLException cause) {
    // The later lines quote the statement and the data, either of which may be private.
    super(withWayOut(String.valueOf(cause.getMessage()).lines().findFirst().orElse("")), cause);
  }

  private static String withWayOut(String line) {
    return line.startsWith(OUT_OF_MEMORY) || line.matches(COMMIT_OUT_OF_MEMORY)
        ? line + ". Give the run more memory."
        : line;
  }

  boolean isOutOfMemory() {
    return getMessage().startsWith(OUT_OF_MEMORY);
  }

  public boolean isCommitOutOfMemory() {
    return getMessage().matches(COMMIT_OUT_OF_MEMORY);
  }

  /** Whether memory, or perhaps the disk, was too small. */
  public boolean mayLackRoom() {
    return isOutOfMemory() || getMessage().startsWith("IO Error");
  }

  /** Whether the machine is at fault, and not the statement or its data. */
  public boolean isEnvironmental() {
    return getMessage().matches("(?i)(IO|Out of Memory|Fatal|Interrupt|TransactionContext) E.*");
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
