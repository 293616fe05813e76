package dev.lading.warehouse;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One load of one file.
 *
 * @param path below the source folder
 * @param hash SHA-256 of the content, in hexadecimal
 * @param empty whether it had no records
 * @param archivePath where it was to be moved, below the domain's archive folder
 * @param sequence the number of its commit, or 0 before that
 */
public record LedgerEntry(
    String path,
    String hash,
    long size,
    String version,
    boolean empty,
    @Nullable String archivePath,
    Effect effect,
    long sequence) {

  /** The columns of {@link #values}. */
  static final String WRITTEN =
      "path hash size version empty archive_path replaced names_source replay traits commit_rows";

  /** Those that {@link #of} takes. */
  public static final List<String> COLUMNS = List.of((WRITTEN + " sequence").split(" "));

  /** The earlier rows that a load took out, whatever its own held. */
  public enum Reach {
    NOTHING,
    /** Those of its path. */
    FILE,
    TABLE
  }

  /**
   * What later loads need to know of one, and neither the table nor the YAML could tell them.
   *
   * @param namesSource whether its rows got a {@code _source_file}
   * @param replay the id of the replay file that has its rejects
   * @param traits those of the table's YAML, with the first file of a commit
   * @param commitRows those that the commit's files gave the table, also with the first
   */
  public record Effect(
      Reach replaced,
      boolean namesSource,
      @Nullable String replay,
      @Nullable String traits,
      long commitRows) {
    public static final Effect NONE = new Effect(Reach.NOTHING, false, null, null, 0);
  }

  public static LedgerEntry of(List<@Nullable String> row) {
    return new LedgerEntry(
        requireNonNull(row.get(0)),
        requireNonNull(row.get(1)),
        Long.parseLong(requireNonNull(row.get(2))),
        requireNonNull(row.get(3)),
        Boolean.parseBoolean(row.get(4)),
        row.get(5),
        new Effect(
            row.get(6) == null ? Reach.NOTHING : Reach.valueOf(row.get(6).toUpperCase(Locale.ROOT)),
            Boolean.parseBoolean(row.get(7)),
            row.get(8),
            row.get(9),
            Long.parseLong(requireNonNull(row.get(10)))),
        Long.parseLong(requireNonNull(row.get(11))));
  }

  List<@Nullable Object> values() {
    return Arrays.asList(
        path,
        hash,
        size,
        version,
        empty,
        archivePath,
        effect.replaced == Reach.NOTHING ? null : effect.replaced.name().toLowerCase(Locale.ROOT),
        effect.namesSource,
        effect.replay,
        effect.traits,
        effect.commitRows);
  }
}
