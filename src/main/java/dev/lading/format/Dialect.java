package dev.lading.format;

/**
 * How delimited text marks its cells.
 *
 * @param escape what hides a quote within quotes. A doubled quote is understood whatever it is
 * @param padded whether spaces around a separator belong to the separator
 */
public record Dialect(String separator, char quote, char escape, boolean padded) {
  public static final char NO_QUOTE = '\0';

  public Dialect withEscape(char other) {
    return new Dialect(separator, quote, other, padded);
  }

  public Dialect withPadding() {
    return new Dialect(separator, quote, escape, true);
  }
}
