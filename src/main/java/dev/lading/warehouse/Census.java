package dev.lading.warehouse;

/**
 * A count of a table's rows.
 *
 * @param nameless those with a NULL for their {@code _source_file}
 */
public record Census(long rows, long nameless) {
  public static final Census NONE = new Census(0, 0);
}
