package dev.lading.load;

import dev.lading.engine.Rejects;
import dev.lading.project.Domain;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A domain's replay files. Each is written under a hidden name before its batch's commit and shown
 * after it, so that a kill neither loses one nor leaves two with the same rows.
 */
final class Replays {
  private static final Pattern NAME = Pattern.compile("(.+)\\.\\d{14}(?:-[\\w-]+)?\\.replay");
  private static final Pattern PENDING =
      Pattern.compile("\\.(.+)\\.([\\w-]+)\\.\\d+([a-z-]*)\\.pending");
  private static final Duration LONGEST_COMMIT = Duration.ofDays(1);

  private final Storage storage;
  private final String domain;
  private final String folder;
  private final Instant time;

  Replays(Context context, Domain domain) {
    this.storage = context.storage();
    this.domain = domain.name();
    this.folder = Locations.join(context.project().area("replay"), domain.name());
    this.time = context.startedAt();
  }

  static String stamp(Instant time) {
    return DateTimeFormatter.ofPattern("uuuuMMddHHmmss").format(time.atOffset(ZoneOffset.UTC));
  }

  static boolean isReplay(String name) {
    return name.endsWith(".replay");
  }

  /** Mended rows join those of their file, so a strategy that would remove those gives way. */
  static WriteStrategy strategy(WriteStrategy declared) {
    return switch (declared.type()) {
      case APPEND, OVERWRITE, OVERWRITE_BY_PARTITION, DELETE_THEN_INSERT ->
          WriteStrategy.of(WriteStrategy.Type.APPEND);
      case UPSERT_BY_KEY, UPSERT_BY_KEY_AND_TIMESTAMP, SCD2 -> declared;
    };
  }

  /** The table whose rejects a file holds, if it is a replay file. */
  static Optional<String> tableOf(String name, String domain) {
    if (!isReplay(name) || !name.startsWith(domain + ".")) {
      return Optional.empty();
    }
    Matcher parts = NAME.matcher(name.substring(domain.length() + 1));
    return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  void prepare(String table, String batchId, List<Rejects.Replay> replays) {
    for (int index = 0; index < replays.size(); index++) {
      Rejects.Replay replay = replays.get(index);
      String name = ".%s.%s.%s%s.pending".formatted(table, batchId, index, replay.suffix());
      storage.put(Locations.join(folder, name), replay.content(), null);
    }
  }

  /**
   * Shows the pending files whose batch was committed, and deletes the others.
   *
   * @param committed takes a table's name and a batch's id
   * @return the paths of those now shown
   */
  List<String> settle(BiPredicate<String, String> committed) {
    List<String> shown = new ArrayList<>();
    for (StoredFile file : storage.list(folder, false)) {
      Matcher pending = PENDING.matcher(file.name());
      if (!pending.lookingAt()) {
        continue;
      }
      // A longer name is the draft of one, which a kill cut short.
      if (pending.matches() && committed.test(pending.group(1), pending.group(2))) {
        shown.add(show(file, pending.group(1), pending.group(2), pending.group(3)));
      } else if (isAbandoned(file, time)) {
        storage.delete(file);
      }
    }
    return shown;
  }

  /** Has no run take the table's replay files so far, and returns whether there were any. */
  boolean retire(String table) {
    List<StoredFile> earlier =
        storage.list(folder, false).stream()
            .filter(file -> tableOf(file.name(), domain).filter(table::equals).isPresent())
            .toList();
    earlier.forEach(file -> storage.move(file, file.path() + ".superseded"));
    return !earlier.isEmpty();
  }

  /** A bucket has no lock, so there another run may be about to commit the file's batch. */
  static boolean isAbandoned(StoredFile pending, Instant now) {
    return !Locations.isUrl(pending.path())
        || pending.modified().isBefore(now.minus(LONGEST_COMMIT));
  }

  /** The batch is in the name, since the ledger would refuse two replays with the same one. */
  private String show(StoredFile file, String table, String batchId, String suffix) {
    String name = "%s.%s.%s-%s".formatted(domain, table, stamp(time), batchId.substring(0, 6));
    String path = Locations.join(folder, name + suffix + ".replay");
    for (int turn = 2; storage.find(path).isPresent(); turn++) {
      path = Locations.join(folder, name + "-" + turn + suffix + ".replay");
    }
    storage.move(file, path);
    return path;
  }
}
