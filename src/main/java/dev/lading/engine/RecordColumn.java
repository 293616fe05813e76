package dev.lading.engine;

import dev.lading.format.Value;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import java.util.Locale;

/** What an expression may know of how its record was read. DuckDB's readers do not tell it. */
public enum RecordColumn {
  /** The record's place in its file, from 1. Rejected and filtered records count. */
  ROW_NUMBER(Scalar.LONG),
  /** How many fields the record has at its top level. */
  COLUMN_COUNT(Scalar.LONG),
  /** How its file was packed, such as GZIP or NONE. */
  COMPRESSION(Scalar.STRING);

  private final Scalar type;

  RecordColumn(Scalar type) {
    this.type = type;
  }

  public Column column() {
    return new Column("lading_" + name().toLowerCase(Locale.ROOT), type);
  }

  String text(Source source, long number, Value.Fields fields) {
    return switch (this) {
      case ROW_NUMBER -> Long.toString(number);
      case COLUMN_COUNT -> Integer.toString(fields.names().size());
      case COMPRESSION -> source.packing().compression();
    };
  }
}
