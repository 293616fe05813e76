package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.Value;
import dev.lading.infer.Numeral;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Takes a Parquet file's values to the checker as text, which keeps each digit. */
final class ParquetValues {
  /**
   * DuckDB prints an offset without the seconds that some had until 1972. Such an instant goes as
   * its local time, or in UTC if that came twice.
   */
  private static final String INSTANT =
      """
      CASE WHEN %1$s >= '1973-01-01' OR TRY_CAST(%1$s::VARCHAR AS TIMESTAMPTZ) = %1$s THEN %1$s::VARCHAR
        WHEN TRY(%1$s::TIMESTAMP::TIMESTAMPTZ) = %1$s THEN %1$s::TIMESTAMP::VARCHAR
        ELSE timezone('UTC', %1$s) || '+00' END""";

  private ParquetValues() {}

  /** The SQL for a value with text at each of its leaves. */
  static String asText(String value, DataType type) {
    if (DuckTypes.withLeaves(type, leaf -> leaf == Scalar.TIMESTAMP ? Scalar.STRING : leaf)
        .equals(type)) {
      return Sql.cast(
          value, DuckTypes.withLeaves(type, leaf -> leaf == Scalar.VARIANT ? leaf : Scalar.STRING));
    }
    if (type instanceof DataType.Array array) {
      return "list_transform(%s, lambda item: %s)"
          .formatted(value, asText("item", array.element()));
    }
    if (type instanceof DataType.Struct struct) {
      return IntStream.range(0, struct.fields().size())
          .mapToObj(
              index -> {
                Column field = struct.fields().get(index);
                String own = "struct_extract_at(%s, %s)".formatted(value, index + 1);
                return Sql.name(field.name()) + " := " + asText(own, field.type());
              })
          .collect(joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END"));
    }
    return INSTANT.formatted(value);
  }

  /** Makes numbers and truth values of their texts again, to which no decimal mark applies. */
  static Value typed(Value value, DataType type) {
    if (value instanceof Value.Fields object && type instanceof DataType.Struct struct) {
      List<Value> values = new ArrayList<>(object.values());
      for (int index = 0; index < values.size(); index++) {
        values.set(index, typed(values.get(index), struct.fields().get(index).type()));
      }
      return new Value.Fields(object.names(), values);
    }
    if (value instanceof Value.Items items && type instanceof DataType.Array array) {
      return new Value.Items(
          items.values().stream().map(item -> typed(item, array.element())).toList());
    }
    return value instanceof Value.Scalar scalar
            && (type == Scalar.BOOLEAN
                || (PatternCheck.isNumeric(type) && !Numeral.isNonFinite(scalar.text())))
        ? new Value.Scalar(withLeadingZero(scalar.text()), Value.Origin.LITERAL)
        : value;
  }

  /** DuckDB prints none for a decimal that has only places. */
  private static String withLeadingZero(String number) {
    return number.startsWith(".") || number.startsWith("-.") ? number.replace(".", "0.") : number;
  }
}
