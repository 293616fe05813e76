package dev.lading.warehouse;

import java.util.List;

/**
 * How stored rows stand to a batch of mended rejects, by their {@code _source_file}. Those that
 * neither list has are older.
 *
 * @param own those that came with the rejects
 * @param newer those that came since, to which a mended row with their key or partition gives way
 */
public record Rivals(List<String> own, List<String> newer) {
  /** For an upsert, where any row may be newer. */
  public static final Rivals UNKNOWN = new Rivals(List.of(), List.of());
}
