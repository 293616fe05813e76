package dev.lading.benchmark.input;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;

/** Saves a generated file in another format. */
enum Conversion {
  GZIP(".csv.gz", (from, to) -> compress(CompressorStreamFactory.GZIP, from, to)),
  ZSTD(".csv.zst", (from, to) -> compress(CompressorStreamFactory.ZSTANDARD, from, to)),
  BZIP2(".csv.bz2", (from, to) -> compress(CompressorStreamFactory.BZIP2, from, to)),
  ZIP(".zip", Conversion::zip),
  PARQUET(".parquet", (from, to) -> copy(from, to, "FORMAT parquet")),
  JSON_ARRAY(".array.json", (from, to) -> copy(from, to, "FORMAT json, ARRAY true")),
  AVRO(".avro", (from, to) -> read(from, (rows, names) -> avro(rows, names, to))),
  EXCEL(".xlsx", (from, to) -> read(from, (rows, names) -> excel(rows, names, to)));

  private final String extension;
  private final Writer writer;

  private interface Writer {
    void write(Path from, Path to) throws Exception;
  }

  private interface Consumer {
    void take(ResultSet rows, List<String> names) throws Exception;
  }

  Conversion(String extension, Writer writer) {
    this.extension = extension;
    this.writer = writer;
  }

  /** Replaces a file by its conversion, and returns that. */
  Path replace(Path file) throws Exception {
    Path converted = Path.of(file.toString().replaceFirst("\\.\\w+$", extension));
    writer.write(file, converted);
    Files.delete(file);
    return Files.move(converted, Path.of(converted.toString().replace(".array.", ".")));
  }

  private static void compress(String codec, Path from, Path to) throws Exception {
    try (OutputStream file = new BufferedOutputStream(Files.newOutputStream(to));
        OutputStream packed =
            new CompressorStreamFactory().createCompressorOutputStream(codec, file)) {
      Files.copy(from, packed);
    }
  }

  private static void zip(Path from, Path to) throws Exception {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(to)))) {
      zip.putNextEntry(new ZipEntry(from.getFileName().toString()));
      Files.copy(from, zip);
    }
  }

  private static void copy(Path from, Path to, String options) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("COPY (FROM '%s') TO '%s' (%s)".formatted(from, to, options));
    }
  }

  private static void read(Path from, Consumer consumer) throws Exception {
    List<String> names = List.of(new Orders().header().strip().split(","));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("FROM '" + from + "'")) {
      consumer.take(rows, names);
    }
  }

  private static void avro(ResultSet rows, List<String> names, Path to) throws Exception {
    SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("row").fields();
    for (String name : names) {
      switch (rows.getMetaData().getColumnTypeName(names.indexOf(name) + 1)) {
        case "BIGINT" -> fields.optionalLong(name);
        case "DOUBLE" -> fields.optionalDouble(name);
        case "BOOLEAN" -> fields.optionalBoolean(name);
        default -> fields.optionalString(name);
      }
    }
    Schema schema = fields.endRecord();
    try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.setCodec(CodecFactory.snappyCodec()).create(schema, to.toFile());
      while (rows.next()) {
        GenericRecord record = new GenericData.Record(schema);
        for (int index = 0; index < names.size(); index++) {
          Object value = rows.getObject(index + 1);
          boolean plain = value == null || value instanceof Number || value instanceof Boolean;
          record.put(index, plain ? value : value.toString());
        }
        file.append(record);
      }
    }
  }

  private static void excel(ResultSet rows, List<String> names, Path to) throws Exception {
    try (SXSSFWorkbook book = new SXSSFWorkbook(null, 100, false, true);
        OutputStream file = Files.newOutputStream(to)) {
      Sheet sheet = book.createSheet();
      CellStyle dated = book.createCellStyle();
      dated.setDataFormat(book.createDataFormat().getFormat("yyyy-mm-dd hh:mm"));
      Row header = sheet.createRow(0);
      names.forEach(name -> header.createCell(names.indexOf(name)).setCellValue(name));
      for (int number = 1; rows.next(); number++) {
        Row row = sheet.createRow(number);
        for (int index = 0; index < names.size(); index++) {
          Object value = rows.getObject(index + 1);
          Cell cell = row.createCell(index);
          if (value instanceof Number amount) {
            cell.setCellValue(amount.doubleValue());
          } else if (value instanceof LocalDate || value instanceof Timestamp) {
            cell.setCellStyle(dated);
            cell.setCellValue(
                value instanceof LocalDate day
                    ? day.atStartOfDay()
                    : ((Timestamp) value).toLocalDateTime());
          } else if (value != null) {
            cell.setCellValue(value.toString());
          }
        }
      }
      book.write(file);
    }
  }
}
