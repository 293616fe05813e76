package dev.lading.benchmark.input;

import java.util.List;

/** JSON Lines with nested objects, an array of objects, nulls and a key that is often absent. */
record Events() implements Rows {
  private static final List<String> KINDS = List.of("view", "search", "add_to_cart", "checkout");
  private static final List<String> SYSTEMS = List.of("android", "ios", "linux", "windows");

  @Override
  public String fileName() {
    return "events_%04d.json";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append("{\"event_id\":").append(id);
    line.append(",\"kind\":\"").append(values.oneOf(KINDS));
    line.append("\",\"occurred_at\":\"").append(values.instant(id));
    line.append("\",\"user\":{\"id\":").append(1 + values.below(2_000_000));
    line.append(",\"name\":\"").append(values.name());
    line.append("\",\"address\":{\"country\":\"").append(values.country());
    line.append("\",\"postcode\":\"").append(values.digits(5));
    line.append("\"}},\"device\":{\"system\":\"").append(values.oneOf(SYSTEMS));
    line.append("\",\"mobile\":").append(values.percent(60));
    line.append("},\"items\":[");
    int items = 1 + values.below(4);
    for (int item = 0; item < items; item++) {
      line.append(item == 0 ? "" : ",").append("{\"sku\":\"SKU-").append(values.digits(6));
      line.append("\",\"quantity\":").append(1 + values.below(5));
      line.append(",\"price\":").append(values.decimal(300, 2)).append('}');
    }
    line.append("],\"tags\":[\"").append(values.words().replace(" ", "\",\""));
    line.append("\"],\"referrer\":");
    line.append(values.percent(50) ? "\"https://example.com/" + values.digits(4) + '"' : "null");
    if (values.percent(15)) {
      line.append(",\"coupon\":\"SAVE").append(values.digits(2)).append('"');
    }
    line.append('}');
  }
}
