package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Limits;
import dev.lading.storage.Sealed;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.io.function.IOSupplier;

/**
 * Unpacks a file into the scratch folder. There a cut-off one is noticed before any row loads, and
 * DuckDB can read the result on all its threads.
 */
final class Unpacker {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[\\\\]");

  private Unpacker() {}

  /** The file's content with no compression, under a path that DuckDB takes for no pattern. */
  static Path plain(Path file, Scratch scratch) throws IOException {
    Signature signature = Signature.of(file);
    if (!signature.isCompression()) {
      return WILDCARD.matcher(file.toString()).find() && !Sealed.is(file)
          ? Files.createSymbolicLink(scratch.newFile(), file)
          : file;
    }
    try (InputStream packed = new BufferedInputStream(Sealed.read(file), 1 << 16)) {
      return copy(() -> unpacking(packed, signature), signature, Files.size(file), scratch);
    }
  }

  static Path copy(
      IOSupplier<InputStream> unpacked, Signature signature, long packedBytes, Scratch scratch)
      throws IOException {
    Path plain = scratch.newFile();
    long most = Limits.unpackedBytes(packedBytes);
    byte[] buffer = new byte[1 << 16];
    boolean reading = true;
    try (InputStream input = unpacked.get();
        OutputStream output = Sealed.write(plain)) {
      for (int read = input.read(buffer); read >= 0; read = input.read(buffer)) {
        Workers.stopIfInterrupted();
        reading = false;
        most -= read;
        if (most < 0) {
          throw Limits.unpacksTooLarge();
        }
        output.write(buffer, 0, read);
        reading = true;
      }
    } catch (IOException e) {
      // A full disk is not the file's fault.
      Files.deleteIfExists(plain);
      Workers.stopIfInterrupted();
      throw reading ? damaged(signature) : e;
    }
    return plain;
  }

  private static BrokenFileException damaged(Signature signature) {
    return new BrokenFileException(
        "its " + signature + " data is cut short or damaged; send it again");
  }

  private static InputStream unpacking(InputStream packed, Signature signature) throws IOException {
    if (signature == Signature.GZIP) {
      // The JDK's reader stops in silence at a later member whose header is cut short.
      return GzipCompressorInputStream.builder()
          .setInputStream(packed)
          .setDecompressConcatenated(true)
          .get();
    }
    return signature == Signature.BZIP2
        ? new BZip2CompressorInputStream(packed, true)
        : new ZstdCompressorInputStream(packed);
  }
}
