package dev.lading.benchmark.input;

/** JSON Lines in which objects nest so many levels deep. */
record Trees(int depth) implements Rows {
  @Override
  public String fileName() {
    return "trees_%04d.json";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    for (int level = 0; level < depth; level++) {
      line.append("{\"id\":").append(id + level).append(",\"label\":\"").append(values.words());
      line.append("\",\"child\":");
    }
    line.append(values.decimal(100, 2)).append("}".repeat(depth));
  }
}
