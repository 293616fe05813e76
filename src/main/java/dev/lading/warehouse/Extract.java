package dev.lading.warehouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.lading.engine.DuckTypes;
import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's result in a local file.
 *
 * @param numbered reads it on any session, with a {@link Rows#NUMBER}
 * @param columns the nearest of Lading's types, which {@link #typed} gives
 */
public record Extract(String numbered, List<Column> columns, long count) {
  public String query() {
    return "SELECT * EXCLUDE (%s) FROM (%s)".formatted(Rows.NUMBER, numbered);
  }

  public String typed() {
    return columns.stream()
        .map(each -> Sql.cast(Sql.name(each.name()), each.type()) + " AS " + Sql.name(each.name()))
        .collect(joining(", ", "SELECT ", ", " + Rows.NUMBER + " FROM (" + numbered + ")"));
  }

  /** The columns of a query that DuckDB runs. */
  public static List<Column> describe(Session session, String query) {
    return session.describe(query).stream()
        .map(each -> new Column(each.name(), DuckTypes.parse(portable(each.type()))))
        .toList();
  }

  /**
   * A sum of whole numbers has 128 bits, which neither Parquet nor other warehouses have. Parquet
   * would also drop an interval's microseconds, and the offset of a time of day.
   */
  private static String portable(String type) {
    String whole = "(?<=^|[ (])(?:%s)(?=$|[,)\\[])";
    return type.replaceAll(whole.formatted("U?HUGEINT"), "DECIMAL(38,0)")
        .replaceAll(whole.formatted("INTERVAL|TIME WITH TIME ZONE|BIGNUM"), "VARCHAR");
  }

  /** A user's query on DuckDB, with types that a file keeps exactly. */
  public static String exact(Session session, String query) {
    String all = Pivots.settled(session, "SELECT * FROM " + Workbench.Selection.relation(query));
    return session.describe(all).stream()
        .map(
            each ->
                "CAST(%1$s AS %2$s) AS %1$s"
                    .formatted(Sql.name(each.name()), portable(each.type())))
        .collect(joining(", ", "SELECT ", " FROM (" + all + ")"));
  }

  /** Of a query that a session runs. */
  public static Extract of(Session session, String query, Scratch scratch) {
    Path file = scratch.newFile();
    String exact = exact(session, query);
    List<Column> columns = describe(session, exact);
    String numbered =
        "SELECT *, file_row_number AS %s FROM %s"
            .formatted(Rows.NUMBER, Sql.parquet(List.of(file)));
    return new Extract(
        Local.renamed(numbered, columns),
        columns,
        Confinement.copying(
            session, Local.renamed(exact, Local.byPosition(columns)), file, Local::copying));
  }

  /** Of a remote query, which hands its values over as text. */
  public static Extract ofText(List<Column> columns, Consumer<ResultSink> query, Scratch scratch) {
    Path file = scratch.newFile();
    try (JsonGenerator out = new JsonFactory().createGenerator(file.toFile(), JsonEncoding.UTF8)) {
      Spool spool = new Spool(columns, out);
      query.accept(spool);
      List<Column> sized = IntStream.range(0, columns.size()).mapToObj(spool::column).toList();
      String select =
          IntStream.range(0, sized.size())
              .mapToObj(index -> value("cells[" + (index + 1) + "]", sized.get(index)))
              .collect(joining(", "));
      return new Extract(
          "SELECT %s, number AS %s FROM read_json(%s, format = 'newline_delimited', columns = {number: 'BIGINT', cells: 'VARCHAR[]'}, hive_partitioning = false)"
              .formatted(select, Rows.NUMBER, Sql.text(file.toString())),
          sized,
          spool.count);
    } catch (IOException | UncheckedIOException e) {
      throw LadingException.failure("Cannot keep the query's result in " + scratch.folder(), e);
    }
  }

  private static String value(String text, Column column) {
    DataType type = column.type();
    if (type == Scalar.BYTES) {
      throw LadingException.configuration(
          "Column %s holds bytes, which cannot leave this warehouse. Encode it as text in the query."
              .formatted(column.name()));
    }
    boolean nested = type instanceof DataType.Struct || type instanceof DataType.Array;
    return Sql.cast(nested ? text + "::JSON" : text, type) + " AS " + Sql.name(column.name());
  }

  /** Writes JSON Lines, and measures the decimals whose type sets no usable bound. */
  private static final class Spool implements ResultSink {
    private final List<Column> columns;
    private final JsonGenerator out;
    private final int[] integerDigits;
    private final int[] scales;
    private long count;

    Spool(List<Column> columns, JsonGenerator out) {
      this.columns = columns;
      this.out = out.setRootValueSeparator(null);
      this.integerDigits = new int[columns.size()];
      this.scales = new int[columns.size()];
    }

    @Override
    public void columns(List<String> names) {}

    @Override
    public void row(List<@Nullable String> values) {
      try {
        out.writeStartObject();
        out.writeNumberField("number", count);
        out.writeArrayFieldStart("cells");
        for (int index = 0; index < values.size(); index++) {
          String value = values.get(index);
          if (value != null && isUnbounded(index) && value.matches("-?[\\d.].*")) {
            BigDecimal number = new BigDecimal(value).stripTrailingZeros();
            scales[index] = Math.max(scales[index], number.scale());
            integerDigits[index] =
                Math.max(integerDigits[index], number.precision() - number.scale());
          }
          out.writeString(value);
        }
        out.writeEndArray();
        out.writeEndObject();
        out.writeRaw('\n');
        count++;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    Column column(int index) {
      String name = columns.get(index).name();
      if (!isUnbounded(index)) {
        return new Column(name, columns.get(index).type());
      }
      return Decimal.holding(integerDigits[index], scales[index])
          .map(type -> new Column(name, type))
          .orElseThrow(
              () ->
                  LadingException.configuration(
                      "Column " + name + " needs over 38 digits. Round it in the query."));
    }

    private boolean isUnbounded(int index) {
      return columns.get(index).type() instanceof Decimal wide
          && wide.precision() > Decimal.MAX_PRECISION;
    }
  }
}
