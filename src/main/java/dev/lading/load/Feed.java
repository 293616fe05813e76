package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.project.DatePattern;
import dev.lading.storage.StoredFile;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A domain's folder whose files all go to one table, as the domain's options describe it. Several
 * folders may feed a table, so the ledger knows each file by its whole location.
 */
public final class Feed {
  /** The option that names the table, and so makes the folder a feed. */
  public static final String TABLE = "feeds";

  /** The option with a regular expression for the end of a file's path. */
  public static final String PATH_PATTERN = "pathPattern";

  /** The option with a {@link DatePattern}. Without it, a file's time is when it was written. */
  public static final String DATE_PATTERN = "datePattern";

  /** The option with the first time to load. */
  public static final String START_FROM = "startFrom";

  /** The option with the last time to load. */
  public static final String END_AT = "endAt";

  private final String table;
  private final @Nullable Pattern paths;
  private final @Nullable DatePattern dates;
  private final Instant start;
  private final Instant end;
  private final Instant now = Instant.now();
  private int strangers;

  private Feed(String table, Map<String, String> options) {
    this.table = table;
    this.paths =
        options.containsKey(PATH_PATTERN)
            ? Pattern.compile("(?:" + options.get(PATH_PATTERN) + ")\\z")
            : null;
    String pattern = options.get(DATE_PATTERN);
    this.dates =
        pattern == null
            ? null
            : DatePattern.of(pattern)
                .orElseThrow(
                    () -> LadingException.configuration("options.datePattern " + DatePattern.RULE));
    Instant from = Instant.parse(options.getOrDefault(START_FROM, "0000-01-01T00:00:00Z"));
    this.start = dates == null ? from : dates.floor(from);
    this.end = Instant.parse(options.getOrDefault(END_AT, "9999-12-31T23:59:59Z"));
  }

  static Optional<Feed> of(Map<String, String> options) {
    try {
      return Optional.ofNullable(options.get(TABLE)).map(table -> new Feed(table, options));
    } catch (DateTimeParseException | PatternSyntaxException e) {
      throw LadingException.configuration(
          "The options of the feed of %s are wrong: %s"
              .formatted(options.get(TABLE), e.getMessage()));
    }
  }

  String table() {
    return table;
  }

  /** How many files so far fit no pattern. */
  int strangers() {
    return strangers;
  }

  /** The file under its whole location, unless it is not to be loaded. */
  Optional<Arrival> admit(Arrival below) {
    StoredFile file = below.file();
    String location =
        StringUtils.stripStart(file.path().substring(file.path().indexOf("://") + 1), "/");
    Instant time = dates == null ? file.modified() : dates.timeOf(below.name()).orElse(null);
    if (time == null || !fits(below.name(), location)) {
      strangers++;
      return Optional.empty();
    }
    if (time.isBefore(start) || time.isAfter(end)) {
      return Optional.empty();
    }
    Arrival arrival = new Arrival(location, file, below.ack(), below.waitingFor());
    boolean early = dates != null && time.isAfter(now);
    return Optional.of(early ? arrival.waiting("the time in its path has not come") : arrival);
  }

  /** A ^ may stand for the start of the object's key, or of the part below the folder. */
  private boolean fits(String name, String location) {
    return paths == null
        || paths.matcher(name).find()
        || paths.matcher(location.substring(location.indexOf('/') + 1)).find();
  }
}
