package dev.lading.benchmark.input;

/** Rows of which one in so many has the first match of a pattern replaced. */
record Spoiled(Rows rows, long every, String pattern, String replacement) implements Rows {
  @Override
  public String fileName() {
    return rows.fileName();
  }

  @Override
  public String header() {
    return rows.header();
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    rows.append(line, id, values);
    if (id % every == 0) {
      line.replace(0, line.length(), line.toString().replaceFirst(pattern, replacement));
    }
  }
}
