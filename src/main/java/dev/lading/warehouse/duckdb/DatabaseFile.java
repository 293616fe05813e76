package dev.lading.warehouse.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lading.engine.Session;
import dev.lading.engine.StatementException;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Opening;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** A DuckDB file, which one process at a time can write. */
record DatabaseFile(String name, Opening opening) {
  private static final int HEADER_BYTES = 3 * 4096;

  Session open() {
    if (opening.readOnly() && !Files.exists(Path.of(name))) {
      return opening.newSession();
    }
    Session session = connect();
    if (opening.readOnly() || !hasLog()) {
      return session;
    }
    // What a killed run left in the log has been replayed, and would hold memory that loads need.
    closeConfined(session);
    return connect();
  }

  /** Ends a session, at which DuckDB writes out its log, in a fixed amount of memory if it can. */
  void closeConfined(Session session) {
    try {
      try (session) {
        session.memoryLimit().lower(1);
      }
      if (hasLog()) {
        // That was too little. A new session replays the log, and has all the memory for it.
        connect().close();
      }
    } catch (LadingException | StatementException e) {
      // The log stays for whoever opens the file next.
    }
  }

  private Session connect() {
    return take(
        () ->
            Session.open(
                name,
                opening.readOnly(),
                opening.scratch().folder(),
                opening.settings().timezone()));
  }

  private boolean hasLog() {
    return Path.of(name + ".wal").toFile().length() > 0;
  }

  /** Opens the file in some way, and waits its turn if another process has it. */
  <T> T take(Supplier<T> open) {
    Duration timeout = opening.settings().lockTimeout();
    Instant deadline = Instant.now().plus(timeout);
    for (boolean first = true; ; first = false) {
      try {
        createFolder();
        return open.get();
      } catch (IOException | StatementException e) {
        if (!String.valueOf(e.getMessage()).contains("Could not set lock")) {
          if (opening.readOnly() || !first || !deleteIfStillborn()) {
            throw LadingException.failure("Cannot open " + name, e);
          }
          continue;
        }
        if (Instant.now().isAfter(deadline)) {
          throw LadingException.failure(
              "Another process still has %s open after %s s. Close it, or raise lock.timeout."
                  .formatted(name, timeout.toSeconds()));
        }
        if (first) {
          opening.announce().accept("Waiting for another process to close " + name);
        }
        Workers.sleep(200);
      }
    }
  }

  private void createFolder() throws IOException {
    Path folder = Path.of(name).toAbsolutePath().getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  /** A kill or a full disk can leave a new file without its headers, and so without any data. */
  private boolean deleteIfStillborn() {
    Path file = Path.of(name);
    try {
      if (Files.size(file) >= HEADER_BYTES) {
        return false;
      }
      String start = new String(Files.readAllBytes(file), ISO_8859_1);
      return (start.length() < 12 || start.startsWith("DUCK", 8)) && Files.deleteIfExists(file);
    } catch (IOException e) {
      return false;
    }
  }
}
