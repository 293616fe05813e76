package dev.lading.benchmark.input;

import java.util.List;

/** A dozen mixed columns, with empty cells, accents and quoted commas. */
record Orders() implements Rows {
  private static final List<String> STATUSES =
      List.of("placed", "paid", "shipped", "delivered", "returned");

  @Override
  public String fileName() {
    return "orders_%04d.csv";
  }

  @Override
  public String header() {
    return "order_id,customer_id,customer,email,country,status,quantity,amount,gift,ordered_at,"
        + "ship_date,note\n";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    int customer = 1 + values.below(2_000_000);
    line.append(id).append(',');
    line.append(customer).append(',');
    line.append(values.name()).append(',');
    line.append("customer").append(customer).append("@example.com,");
    line.append(values.country()).append(',');
    line.append(values.oneOf(STATUSES)).append(',');
    line.append(1 + values.below(20)).append(',');
    line.append(values.decimal(2_000, 2)).append(',');
    line.append(values.percent(10)).append(',');
    line.append(values.instant(id).replace('T', ' '), 0, 19).append(',');
    line.append(values.percent(90) ? values.date() : "").append(',');
    if (values.percent(20)) {
      line.append('"').append(values.words()).append(", ").append(values.words()).append('"');
    } else if (values.percent(90)) {
      line.append(values.words());
    }
  }
}
