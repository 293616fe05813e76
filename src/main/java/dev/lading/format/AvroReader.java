package dev.lading.format;

import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.jspecify.annotations.Nullable;

/** The records of an Avro file. A record's line is its number, and its text is JSON. */
public final class AvroReader implements RecordReader {
  private final DataFileReader<Value> records;
  private final AvroValues values = new AvroValues();
  private final long bytes;
  private Value.Fields fields = Value.Fields.NONE;
  private long line;

  private record Input(SeekableByteChannel channel) implements SeekableInput {
    @Override
    public void seek(long position) throws IOException {
      channel.position(position);
    }

    @Override
    public long tell() throws IOException {
      return channel.position();
    }

    @Override
    public long length() throws IOException {
      return channel.size();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return channel.read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  public AvroReader(Path file) throws IOException {
    this.bytes = Files.size(file);
    Input input = new Input(Sealed.channel(file));
    try {
      this.records = new DataFileReader<>(input, values);
    } catch (IOException | RuntimeException e) {
      input.close();
      throw damaged();
    }
    if (records.getSchema().getType() != Schema.Type.RECORD) {
      records.close();
      throw new BrokenFileException("its Avro values are not records");
    }
  }

  /** The type of a record, by the file's own schema. */
  public DataType type() {
    return type(records.getSchema(), new ArrayList<>());
  }

  @Override
  public boolean next() throws IOException {
    try {
      if (records.hasNext()) {
        fields = (Value.Fields) records.next();
        line++;
        return true;
      }
    } catch (RuntimeException | StackOverflowError e) {
      throw e.getCause() instanceof BrokenFileException limit ? limit : damaged();
    }
    // The library takes a block that is cut short for the end of the file.
    if (records.previousSync() != bytes) {
      throw damaged();
    }
    return false;
  }

  private static DataType type(Schema schema, List<Schema> within) {
    String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      boolean fits = decimal.getPrecision() <= DataType.Decimal.MAX_PRECISION;
      return fits
          ? new DataType.Decimal(decimal.getPrecision(), decimal.getScale())
          : Scalar.STRING;
    }
    if (logical.equals("date") || logical.contains("time")) {
      return logical.equals("date")
          ? Scalar.DATE
          : logical.contains("timestamp") ? Scalar.TIMESTAMP : Scalar.STRING;
    }
    return switch (schema.getType()) {
      case INT, LONG -> Scalar.LONG;
      case FLOAT, DOUBLE -> Scalar.DOUBLE;
      case BOOLEAN -> Scalar.BOOLEAN;
      case STRING, ENUM, NULL -> Scalar.STRING;
      case BYTES, FIXED -> Scalar.BYTES;
      case MAP -> Scalar.VARIANT;
      case ARRAY -> new DataType.Array(type(schema.getElementType(), within));
      case UNION -> {
        List<Schema> kinds = schema.getTypes().stream().filter(kind -> !kind.isNullable()).toList();
        yield kinds.size() == 1 ? type(kinds.get(0), within) : Scalar.VARIANT;
      }
      case RECORD -> within.contains(schema) ? Scalar.VARIANT : struct(schema, within);
    };
  }

  private static DataType struct(Schema schema, List<Schema> within) {
    within.add(schema);
    List<Column> columns = new ArrayList<>();
    schema
        .getFields()
        .forEach(each -> columns.add(new Column(each.name(), type(each.schema(), within))));
    within.remove(within.size() - 1);
    return new DataType.Struct(columns);
  }

  private static BrokenFileException damaged() {
    return new BrokenFileException("its Avro data is cut short or damaged; send it again");
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public String text() {
    return JsonValues.print(fields);
  }

  @Override
  public Entry entry() {
    Value.Fields record = fields;
    return new Entry(line, () -> JsonValues.print(record), values.size(), record, null);
  }

  @Override
  public Value.Fields fields() {
    return fields;
  }

  @Override
  public @Nullable String problem() {
    return null;
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
