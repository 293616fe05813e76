package dev.lading.benchmark.input;

/** An export with every cell in quotes and CRLF line ends: mostly numbers, and ISO instants. */
record Trips() implements Rows {
  @Override
  public String fileName() {
    return "trips_%04d.csv";
  }

  @Override
  public String header() {
    return Values.quoted(
            "trip",
            "driver",
            "started",
            "ended",
            "latitude",
            "longitude",
            "km",
            "fare",
            "tip",
            "riders",
            "zone",
            "paid")
        + "\r\n";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append(
            Values.quoted(
                Long.toHexString(values.random().nextLong()),
                Integer.toString(values.below(30_000)),
                values.instant(id),
                values.instant(id + 900),
                Double.toString(40 + values.random().nextDouble()),
                Double.toString(-74 + values.random().nextDouble()),
                values.decimal(40, 1),
                values.decimal(90, 2),
                values.percent(60) ? values.decimal(10, 2) : "",
                Integer.toString(1 + values.below(5)),
                values.digits(5),
                Boolean.toString(values.percent(97))))
        .append('\r');
  }
}
