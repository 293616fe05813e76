package dev.lading.benchmark.input;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Locale;
import java.util.SplittableRandom;

/** Seeded files for a single table. */
public enum Input {
  SMALL(new Orders(), 1, 1_000),
  CSV(new Orders(), 1, 4_020_000),
  CSV_TENTH(new Orders(), 1, 402_000),
  HUGE(new Orders(), 1, 40_200_000),
  MANY(new Orders(), 5_000, 100),
  TINY(new Orders(), 10_000, 1),
  TINY_HUGE(new Orders(), 100_000, 1),
  SPARK(new Orders(), 20, 800_000),
  SPARK_TENTH(new Orders(), 20, 80_000),
  QUOTED(new Trips(), 1, 3_000_000),
  EUROPEAN(new Invoices(), 1, 3_000_000),
  LONG_TEXT(new Articles(), 1, 20_000),
  LONG_TEXT_HUGE(new Articles(), 1, 200_000),
  LONG_TEXT_VAST(new Articles(), 1, 2_000_000),
  BROAD(new Readings(100), 1, 640_000),
  WIDE(new Readings(2_000), 1, 12_000),
  BAD_ROWS(new Spoiled(new Orders(), 1_000, ",\\d+,", ",ERR,"), 1, 4_020_000),
  LATE_TYPE(new Spoiled(new Orders(), 4_020_000, ",\\d+,", ",1.5,"), 1, 4_020_000),
  LATE_EDIT(new Spoiled(new Orders(), 4_020_000, ",\\d+,", ",0,"), 1, 4_020_000),
  JSON(new Events(), 1, 1_025_000),
  JSON_HUGE(new Events(), 1, 10_250_000),
  BAD_JSON(new Spoiled(new Events(), 1_000, ",\"device\".*", ""), 1, 1_025_000),
  LATE_KEY(new Spoiled(new Events(), 1_025_000, "\\{", "{\"late\":1,"), 1, 1_025_000),
  DEEP(new Trees(30), 1, 100_000),
  XML(new Shipments(), 1, 400_000),
  FIXED_WIDTH(new Payments(), 1, 2_000_000),
  JSON_ARRAY(new Events(), 1, 512_000, Conversion.JSON_ARRAY),
  GZIP(new Orders(), 1, 1_608_000, Conversion.GZIP),
  ZSTD(new Orders(), 1, 1_608_000, Conversion.ZSTD),
  ZIP(new Orders(), 1, 1_608_000, Conversion.ZIP),
  BZIP2(new Orders(), 1, 402_000, Conversion.BZIP2),
  PARQUET(new Orders(), 1, 4_020_000, Conversion.PARQUET),
  AVRO(new Orders(), 1, 1_000_000, Conversion.AVRO),
  EXCEL(new Orders(), 1, 100_000, Conversion.EXCEL);

  private static final long SEED = 20240301;
  // A file that changed lately would make Lading wait for it to settle.
  private static final Instant MODIFIED = Instant.parse("2024-03-01T00:00:00Z");

  private final Rows rows;
  private final int files;
  private final long rowsPerFile;
  private final Conversion[] conversions;

  Input(Rows rows, int files, long rowsPerFile, Conversion... conversions) {
    this.rows = rows;
    this.files = files;
    this.rowsPerFile = rowsPerFile;
    this.conversions = conversions;
  }

  public String table() {
    return rows.fileName().substring(0, rows.fileName().indexOf('_'));
  }

  public int files() {
    return files;
  }

  public long totalRows() {
    return files * rowsPerFile * times();
  }

  /** By how much {@code --times} multiplies the rows of each file. */
  public static int times() {
    return Integer.getInteger("benchmark.times", 1);
  }

  /** How many of the rows no load can take. */
  public long badRows() {
    return this == BAD_ROWS || this == BAD_JSON ? totalRows() / 1_000 : 0;
  }

  /** The folder of this input's files, which are written unless the cache has them. */
  public Path generate(Path cache) throws Exception {
    Path folder = cache.resolve(this + (times() == 1 ? "" : "-times-" + times()));
    if (Files.isDirectory(folder)) {
      return folder;
    }
    System.err.println("Generating " + folder);
    Path partial = Files.createTempDirectory(cache, this + ".partial");
    Values values = new Values(new SplittableRandom(SEED));
    for (int index = 0; index < files; index++) {
      Path file = partial.resolve(String.format(Locale.ROOT, rows.fileName(), index));
      write(file, index * rowsPerFile * times(), values);
      for (Conversion conversion : conversions) {
        file = conversion.replace(file);
      }
      Files.setLastModifiedTime(file, FileTime.from(MODIFIED.plusSeconds(index)));
    }
    return Files.move(partial, folder);
  }

  private void write(Path file, long rowsBefore, Values values) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(rows.header());
      StringBuilder line = new StringBuilder();
      for (long row = 1; row <= rowsPerFile * times(); row++) {
        line.setLength(0);
        rows.append(line, rowsBefore + row, values);
        out.append(line.append('\n'));
      }
      out.write(rows.footer());
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
