package dev.lading.benchmark.bare;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** Unpacks a zip or a bzip2 file, which DuckDB cannot, and has bare DuckDB load the result. */
public final class BareUnpack {
  private BareUnpack() {}

  /** Takes the path of a database and that of the file. */
  public static void main(String[] arguments) throws Exception {
    Path plain = Path.of(arguments[0] + ".csv");
    try (InputStream file = new BufferedInputStream(Files.newInputStream(Path.of(arguments[1])))) {
      if (arguments[1].endsWith(".zip")) {
        ZipInputStream zip = new ZipInputStream(file);
        zip.getNextEntry();
        Files.copy(zip, plain);
      } else {
        Files.copy(new BZip2CompressorInputStream(file), plain);
      }
    }
    BareDuckDb.main(new String[] {arguments[0], "CREATE TABLE t AS FROM '" + plain + "'"});
  }
}
