package dev.lading.benchmark.input;

/** Makes up the rows of one table, as lines of a file. */
interface Rows {
  /** A format for a file's name, which is given the file's number. */
  String fileName();

  /** What a file starts with, line break included. */
  default String header() {
    return "";
  }

  /** Appends the row with this id, and no line break. */
  void append(StringBuilder line, long id, Values values);

  /** What a file ends with. */
  default String footer() {
    return "";
  }
}
