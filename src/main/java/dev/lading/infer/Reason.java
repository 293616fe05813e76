package dev.lading.infer;

/**
 * Why a column has its type.
 *
 * @param notable whether a person may well have expected another. Only then is a value quoted
 */
public record Reason(String text, boolean notable) {
  static Reason plain(String because) {
    return new Reason("since " + because, false);
  }

  static Reason notable(Object because) {
    return new Reason("since " + because, true);
  }
}
