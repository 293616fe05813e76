package dev.lading.benchmark.input;

/** XML with attributes, a nested element and a repeated one. */
record Shipments() implements Rows {
  @Override
  public String fileName() {
    return "shipments_%04d.xml";
  }

  @Override
  public String header() {
    return "<?xml version=\"1.0\"?>\n<shipments>\n";
  }

  @Override
  public void append(StringBuilder line, long id, Values values) {
    line.append("<shipment id=\"").append(id).append("\"><sent>").append(values.instant(id));
    line.append("</sent><to><name>").append(values.name()).append("</name><country>");
    line.append(values.country()).append("</country></to>");
    for (int parcels = 1 + values.below(3); parcels > 0; parcels--) {
      line.append("<parcel><kg>").append(values.decimal(30, 2)).append("</kg><note>");
      line.append(values.words()).append("</note></parcel>");
    }
    line.append("<insured>").append(values.percent(20)).append("</insured></shipment>");
  }

  @Override
  public String footer() {
    return "</shipments>\n";
  }
}
