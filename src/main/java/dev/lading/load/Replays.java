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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A domain's replay files. Each is written under a hidden name before its batch's commit and shown
 * after it, so that a kill neither loses one nor leaves two with the same rows.
 */
final class Replays {
  private static final Pattern NAME = Pattern.compile("(.+)\\.\\d{14}(?:-[\\w-]+)?\\.replay");
  private static final Pattern ID =
      Pattern.compile("(?<=\\.\\d{14})-([0-9a-f]{8}(?:-\\d+)?)(?=(?:-[a-z]+)*\\.replay$)");
  private static final Pattern PENDING =
      Pattern.compile("\\.(.+)\\.([\\w-]+)\\.([\\w-]+)\\.pending");
  private static final String SUPERSEDED = ".superseded";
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

  /** By which the ledger ties a replay file to the files of its rows. */
  static Optional<String> idOf(String name) {
    return isReplay(name)
        ? ID.matcher(name).results().findFirst().map(found -> found.group(1))
        : Optional.empty();
  }

  static String withoutId(String name) {
    return ID.matcher(name).replaceFirst("");
  }

  /** Gives a batch's replay files their ids. */
  static Map<String, Rejects.Replay> identify(List<Rejects.Replay> replays, String batchId) {
    Map<String, Rejects.Replay> byId = new LinkedHashMap<>();
    for (Rejects.Replay replay : replays) {
      byId.put(batchId.substring(0, 8) + (byId.isEmpty() ? "" : "-" + (byId.size() + 1)), replay);
    }
    return byId;
  }

  /** Mended rows join those of their file, so a strategy that would remove those gives way. */
  static WriteStrategy strategy(WriteStrategy declared) {
    WriteStrategy own = strategyOfSource(declared);
    return hasOneRowForEachKey(own.type()) ? own : WriteStrategy.of(WriteStrategy.Type.APPEND);
  }

  /** A replay file's name does not say which of several strategies its rows' file had. */
  static WriteStrategy strategyOfSource(WriteStrategy declared) {
    Set<WriteStrategy.Type> types = declared.types().keySet();
    // Rows that were only to be added must take the place of none.
    Stream<WriteStrategy.Type> replacing =
        types.contains(WriteStrategy.Type.APPEND)
            ? Stream.empty()
            : types.stream().filter(type -> type != WriteStrategy.Type.OVERWRITE);
    return types.isEmpty()
        ? declared
        : Stream.concat(types.stream().filter(Replays::hasOneRowForEachKey), replacing)
            .findFirst()
            .map(declared::withType)
            .orElse(WriteStrategy.of(WriteStrategy.Type.APPEND));
  }

  private static boolean hasOneRowForEachKey(WriteStrategy.Type type) {
    return switch (type) {
      case APPEND, OVERWRITE, OVERWRITE_BY_PARTITION, DELETE_THEN_INSERT -> false;
      case UPSERT_BY_KEY, UPSERT_BY_KEY_AND_TIMESTAMP, SCD2 -> true;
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

  void prepare(String table, String batchId, Map<String, Rejects.Replay> replays) {
    replays.forEach(
        (id, replay) -> {
          String name = ".%s.%s.%s%s.pending".formatted(table, batchId, id, replay.suffix());
          storage.put(Locations.join(folder, name), replay.content(), null);
        });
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
        shown.add(show(file, pending.group(1), pending.group(3)));
      } else if (isAbandoned(file, time)) {
        storage.delete(file);
      }
    }
    return shown;
  }

  /** Has no run take the table's replay files so far, and returns whether there were any. */
  boolean retire(String table) {
    List<StoredFile> earlier = of(table, "");
    earlier.forEach(file -> storage.move(file, file.path() + SUPERSEDED));
    return !earlier.isEmpty();
  }

  void deleteRetired(String table) {
    of(table, SUPERSEDED).forEach(storage::delete);
  }

  private List<StoredFile> of(String table, String ending) {
    return storage.list(folder, false).stream()
        .filter(file -> file.name().endsWith(ending))
        .filter(
            file ->
                tableOf(file.name().substring(0, file.name().length() - ending.length()), domain)
                    .filter(table::equals)
                    .isPresent())
        .toList();
  }

  /** A bucket has no lock, so there another run may be about to commit the file's batch. */
  static boolean isAbandoned(StoredFile pending, Instant now) {
    return !Locations.isUrl(pending.path())
        || pending.modified().isBefore(now.minus(LONGEST_COMMIT));
  }

  private String show(StoredFile file, String table, String ending) {
    String path =
        Locations.join(folder, "%s.%s.%s-%s.replay".formatted(domain, table, stamp(time), ending));
    storage.move(file, path);
    return path;
  }
}
