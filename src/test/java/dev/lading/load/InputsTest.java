package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.engine.Session;
import dev.lading.report.TableReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.util.Utf8;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputsTest extends SiteTest {
  private static final String ROWS = "id,name\n1,Ada\n2,Bo\n";

  private static byte[] packed(String kind, byte[] content) throws IOException {
    if (kind.equals("zip")) {
      return zip("export/data.csv", new String(content, UTF_8), "README.txt", "Hello");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream output =
        new CompressorStreamFactory().createCompressorOutputStream(kind, bytes)) {
      output.write(content);
    }
    return bytes.toByteArray();
  }

  static byte[] zip(String... namesAndContents) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int index = 0; index < namesAndContents.length; index += 2) {
        zip.putNextEntry(new ZipEntry(namesAndContents[index]));
        zip.write(namesAndContents[index + 1].getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] cut(byte[] whole) {
    return Arrays.copyOf(whole, whole.length - 6);
  }

  @ParameterizedTest
  @CsvSource({"gz, CSV.GZ", "bzip2, csv.bz2", "zstd, csv.zst", "zip, ZIP"})
  void packedFileLoadsWholeOrNotAtAll(String kind, String extension) throws IOException {
    byte[] packed = packed(kind, ROWS.getBytes(UTF_8));
    assertThat(site.deliver("t_1." + extension, cut(packed)).refusal()).contains("cut short");
    site.deliver("t_1." + extension, packed).load();
    assertThat(site.table("t")).containsExactly("1|Ada", "2|Bo");
  }

  @Test
  void fileThatUnpacksPastTheLimitIsRefused() throws IOException {
    byte[] member = packed("zstd", new byte[32 << 20]);
    ByteArrayOutputStream members = new ByteArrayOutputStream();
    for (int count = 0; count < 20; count++) {
      members.write(member);
    }
    assertThat(site.deliver("t.csv.zst", members.toByteArray()).refusal())
        .contains("limit of 256 MiB");
  }

  private byte[] parquet(String query) throws IOException {
    Path file = site.root.resolve("made.parquet");
    try (Session session = Session.open("", false, site.root, ZoneOffset.UTC)) {
      session.execute("COPY (" + query + ") TO '" + file + "'");
    }
    return Files.readAllBytes(file);
  }

  @Test
  void parquetKeepsItsTypesAndEachValue() throws IOException {
    String query =
        """
        SELECT 1::TINYINT AS id, 18446744073709551615::UBIGINT AS big, '007' AS code, '\\xAA'::BLOB AS raw,
          {'a b': [1.5], 'on': DATE '2024-01-02'} AS s, MAP {'k': 1} AS m, [[1]] AS ll, TIME '10:00:00' AS t,
          TIMESTAMP_NS '2024-01-02 10:00:00.123456' AS ns, %s AS n""";
    site.deliver("t_1.parquet", parquet(query.formatted("1"))).load();
    // Text in a column of numbers has each record checked, which must change no other value.
    site.deliver("t_2.parquet", parquet(query.formatted("' 1'"))).load();
    assertThat(site.table("t"))
        .hasSize(2)
        .containsOnly(
            "1|18446744073709551615|007|\\xAA|{'a_b': [1.5], 'on': 2024-01-02}|{\"k\":1}|[[1]]|10:00:00|2024-01-02 10:00:00.123456+00|1");
  }

  @ParameterizedTest
  @CsvSource({"UTC, 10:00", "Europe/Paris, 09:00"})
  void parquetTimeWithNoZoneIsInTheProjects(String zone, String utc) throws IOException {
    String times = "SELECT unnest([TIMESTAMP '2024-01-02 10:00:00', 'infinity', NULL]) AS seen";
    site.application("timezone: " + zone).deliver("t.parquet", parquet(times)).load();

    assertThat(site.rows("SELECT coalesce((seen AT TIME ZONE 'UTC')::VARCHAR, 'none') FROM d.t"))
        .containsExactly("2024-01-02 " + utc + ":00", "infinity", "none");
  }

  @Test
  void valuesWithLinesThatLookLikeRowsLoadAcrossBuffers() {
    String text = "x,y,0\n".repeat(150);
    String record = "<r><id>7</id><text>" + text + "</text></r>";

    site.deliver("t.xml", "<all>" + record.repeat(45_000) + "</all>").load();

    assertThat(site.rows("SELECT sum(id), sum(length(text)) FROM d.t"))
        .containsExactly(7 * 45_000 + "|" + 45_000 * text.strip().length());
  }

  @Test
  void parquetNumbersNeedNoDecimalMarkEvenWhenRejectedAndMended() throws IOException {
    String rows =
        "SELECT id, 1.234 AS exact, 12.5 AS short, {'near': 2.345::DOUBLE} AS nested FROM unnest(%s) AS ids(id)";
    site.application("decimalMark: ','")
        .deliver("t_1.parquet", parquet(rows.formatted("[1]")))
        .load();
    site.edit("t", "name: \"id\"", "name: \"id\"\n      required: true");
    String replay =
        site.deliver("t_2.parquet", parquet(rows.formatted("[2, NULL]")))
            .load()
            .replayFiles()
            .get(0);

    site.deliver(Path.of(replay).getFileName().toString(), site.read(replay).replace("null", "3"))
        .load();

    assertThat(site.rows("SELECT count(*), exact, short, nested.near FROM d.t GROUP BY ALL"))
        .containsExactly("3|1.234|12.5|2.345");
  }

  @Test
  void parquetGivesTheSameValuesBesideARejectedRow() throws IOException {
    String rows =
        """
        SELECT id, old, TIMESTAMP '0001-01-01' AS least, [{'at': old, 'n': 1}, NULL] AS nested, {'a': 0.25::DECIMAL(2, 2), 'b': true} AS free
        FROM unnest(%s) AS ids(id), (SELECT TIMESTAMPTZ '1900-01-01 00:00:00+00' AS old)""";
    site.application("timezone: Europe/Paris")
        .write(
            "metadata/load/d/t.sl.yml",
            """
            version: 1
            table:
              name: t
              pattern: t.*
              metadata: {evolution: widen}
              attributes:
                - {name: id, type: long, required: true}
                - {name: free, type: variant}
            """);
    site.deliver("t_1.parquet", parquet(rows.formatted("[1]"))).load();
    site.deliver("t_2.parquet", parquet(rows.formatted("[2, NULL]"))).load();

    assertThat(
            site.rows(
                "SELECT count(*), year(least), epoch(old), epoch(nested[1].at), nested[2], free FROM d.t GROUP BY ALL"))
        .containsExactly("2|1|-2208988800.0|-2208988800.0|-|{\"a\":0.25,\"b\":true}");
  }

  @Test
  void parquetNanosecondsAreNotCut() throws IOException {
    site.deliver("t.parquet", parquet("SELECT TIMESTAMP_NS '2024-01-02 10:00:00.123456789' AS ns"))
        .load();
    assertThat(site.table("t")).containsExactly("2024-01-02 10:00:00.123456789");
  }

  @Test
  void damagedParquetAmongGoodOnesIsRefusedAlone() throws IOException {
    byte[] good = parquet("SELECT range AS id, md5(range::VARCHAR) AS text FROM range(1000)");
    byte[] damaged = good.clone();
    Arrays.fill(damaged, 6, 200, (byte) 0xFF);
    assertThat(site.deliver("t_1.parquet", good).deliver("t_2.parquet", damaged).refusal())
        .contains("Parquet");
    assertThat(site.rows("SELECT count(*) FROM d.t")).containsExactly("1000");
  }

  @Test
  void avroKeepsItsTypesAndIsRefusedWhenCutShort() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "r", "fields": [
                  {"name": "id", "type": "int"}, {"name": "code", "type": ["null", "string"]},
                  {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
                  {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
                  {"name": "raw", "type": "bytes"}, {"name": "m", "type": {"type": "map", "values": "long"}},
                  {"name": "l", "type": {"type": "array", "items": "double"}}]}""");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.snappyCodec()).create(schema, bytes);
      writer.append(
          new GenericRecordBuilder(schema)
              .set("id", 1)
              .set("code", "12")
              .set("price", ByteBuffer.wrap(BigInteger.valueOf(-1990).toByteArray()))
              .set("at", 1500L)
              .set("raw", ByteBuffer.wrap(new byte[] {-86}))
              .set("m", Map.of("k", 1L))
              .set("l", List.of(1.5))
              .build());
    }
    assertThat(site.deliver("t.avro", cut(bytes.toByteArray())).refusal()).contains("cut short");
    site.deliver("t.avro", bytes.toByteArray()).load();
    assertThat(site.table("t"))
        .containsExactly("1|12|-19.90|1970-01-01 00:00:01.5+00|\\xAA|{\"k\":1}|[1.5]");
    assertThat(site.columns("t")).contains("code VARCHAR", "l DOUBLE[]");
  }

  private static byte[] avro(String type, Stream<?> values) throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                "{'type': 'record', 'name': 'r', 'fields': [{'name': 'v', 'type': %s}]}"
                    .formatted(type)
                    .replace('\'', '"'));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, bytes);
      for (Object value : values.toList()) {
        writer.append(new GenericRecordBuilder(schema).set("v", value).build());
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void avroStringThatIsNotUtf8IsRefused() throws IOException {
    Stream<Utf8> strings = Stream.of(new Utf8("\uFFFD"), new Utf8(new byte[] {'a', -23}));
    assertThat(site.deliver("t.avro", avro("'string'", strings)).refusal())
        .contains("record 2 has a string that is not UTF-8");
  }

  @Test
  void lateAvroValueHasItsSayWhereTheSchemaIsNotTheTables() throws IOException {
    site.deliver("t_1.csv", "v\n1\n").load();
    site.deliver("t_2.avro", avro("'string'", lastAfterMany("5", "007"))).load();
    assertThat(site.columns("t")).contains("v VARCHAR");

    String nanos = "{'type': 'long', 'logicalType': 'timestamp-nanos'}";
    site.deliver("u.avro", avro(nanos, lastAfterMany(1000L, 1001L))).load();
    assertThat(site.columns("u")).contains("v VARCHAR");
  }

  private static Stream<Object> lastAfterMany(Object usual, Object last) {
    return Stream.concat(Collections.nCopies(1500, usual).stream(), Stream.of(last));
  }

  @Test
  void jsonFaultAtHalfOfACharacterRejectsOnlyItsRecord() {
    TableReport report =
        site.deliver("t.json", "{\"a\":\"😀\"}\n{\"a\":\"\\😀\"}\n{\"a\":😀}\n{😀}\n").load();
    assertThat(report.rejects()).hasSize(3);
    assertThat(site.table("t")).containsExactly("😀");
  }

  @Test
  void xmlHasAttributesArraysAndAReplayInXml() throws IOException {
    site.deliver(
            "t_1.xml",
            "<x:all xmlns:x='u'><x:o id='1'><tag>a</tag><tag>b</tag><sum unit='EUR'>1.5</sum></x:o></x:all>"
                .replace("</x:all>", "<x:o id='2'/></x:all>"))
        .load();
    TableReport report =
        site.deliver(
                "t_2.xml", "<all><o id='3'><tag>&lt;c</tag></o>\n<o id='?'><tag>d</tag></o></all>")
            .load();
    assertThat(report.rejects()).singleElement().extracting(TableReport.Reject::line).isEqualTo(2L);
    Path replay = Path.of(report.replayFiles().get(0));
    site.deliver(replay.getFileName().toString(), Files.readString(replay).replace("?", "4"))
        .load();
    assertThat(site.table("t"))
        .containsExactly("1|[a, b]|{'_unit': EUR, '_VALUE': 1.5}", "2|-|-", "3|[<c]|-", "4|[d]|-");
  }

  @Test
  void fixedWidthFieldsAreCountedInCharacters() {
    site.write(
        "metadata/load/d/t.sl.yml",
        """
        version: 1
        table:
          name: t
          pattern: "T.*"
          metadata: {format: POSITION}
          attributes:
            - {name: name, position: {first: 0, last: 3}}
            - {name: amount, type: long, position: {first: 4, last: 5}}
        """);
    String rows = "é😀\" 12\n\nBo\n";
    site.deliver("T1", rows).load();
    assertThat(site.deliver("T2", rows + "Bad xx\n").load().rejects())
        .extracting(TableReport.Reject::line)
        .containsExactly(4L);
    assertThat(site.table("t")).containsExactly("Bo|-", "Bo|-", "é😀\" |12", "é😀\" |12");
  }

  /** DuckDB reads the first and the last as they are, and the second once it is checked. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "csv|id,note|%s,\"a note, which is long enough\"",
        "csv|id, note|%s, \"a note, which is long enough\"",
        "json|``|{\"id\":%s,\"note\":\"a note, which is long\"}"
      })
  void fileOfSeveralBuffersKeepsItsRowsAndTheirOrder(String extension, String header, String row) {
    String rows =
        IntStream.range(1_000_000, 1_260_000).mapToObj(row::formatted).collect(joining("\n"));

    site.deliver("t." + extension, header + "\n" + rows).load();

    assertThat(
            site.rows(
                "SELECT count(*), count(DISTINCT note), max(abs(id - rowid - 1000000)) FROM d.t"))
        .containsExactly("260000|1|0");
  }
}
