package dev.lading.benchmark.input;

/** Long text: a body of about 10 KB, with quotes and line breaks in it. */
record Articles() implements Rows {
  @Override
  public String fileName() {
    return "articles_%04d.csv";
  }

  @Override
  public String header() {
    return "id,author,published,body\n";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append(id).append(',').append(values.name()).append(',').append(values.date());
    line.append(",\"");
    for (int sentences = 100 + values.below(300); sentences > 0; sentences--) {
      line.append(values.name()).append(values.percent(5) ? " said \"\"no\"\", " : ", ");
      line.append(values.words()).append(' ').append(values.digits(4)).append(' ');
      line.append(values.words()).append(values.percent(10) ? ".\n" : ". ");
    }
    line.append('"');
  }
}
