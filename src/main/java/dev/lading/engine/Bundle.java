package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.lading.format.BrokenFileException;
import dev.lading.infer.FileName;
import dev.lading.storage.Locations;
import dev.lading.storage.Sealed;
import dev.lading.workbook.Sheets;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;
import org.apache.commons.io.input.ChecksumInputStream;

/**
 * A file that holds several: a workbook its sheets, or a zip its entries. A part's name is never
 * used as a path, so no entry can leave the scratch folder.
 *
 * @param others a zip's entries that are no data, or that are named as not ready
 * @param entries where a zip has each entry, so that its directory is read once for all its parts
 */
public record Bundle(
    Path file,
    boolean workbook,
    List<String> parts,
    List<String> others,
    Map<String, ZipArchiveEntry> entries) {
  /** Looks into a file, if it is a bundle. */
  public static Optional<Bundle> of(Path file) throws IOException {
    return of(file, Signature.of(file));
  }

  static Optional<Bundle> of(Path file, Signature signature) throws IOException {
    if (signature != Signature.ZIP && signature != Signature.OFFICE) {
      return Optional.empty();
    }
    Map<String, ZipArchiveEntry> entries = signature == Signature.ZIP ? directory(file) : Map.of();
    if (signature == Signature.OFFICE || entries.containsKey("[Content_Types].xml")) {
      return Optional.of(new Bundle(file, true, Sheets.names(file), List.of(), Map.of()));
    }
    Map<Boolean, List<String>> names =
        entries.keySet().stream()
            .filter(name -> !name.endsWith("/") && !name.startsWith("__MACOSX/"))
            .collect(partitioningBy(Bundle::isData));
    return Optional.of(
        new Bundle(
            file,
            false,
            requireNonNull(names.get(true)),
            requireNonNull(names.get(false)),
            entries));
  }

  /** The part that a name such as {@code book.xlsx/Sheet2} means, or the only one. */
  String partNamed(String name) throws BrokenFileException {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return parts.stream()
        .filter(part -> name.endsWith("/" + part))
        .max(Comparator.comparing(String::length))
        .orElseThrow(
            () ->
                new BrokenFileException(
                    parts.isEmpty()
                        ? "it holds no data file"
                        : "it holds several tables, which only autoload takes, from a .zip, .xlsx or .xls"));
  }

  /** Writes a sheet as CSV in UTF-8, and returns what {@link Sheets#writeCsv} does. */
  boolean writeSheet(String part, Path csv) throws IOException {
    try (Writer writer = TextFiles.create(csv)) {
      return Sheets.writeCsv(file, part, writer);
    }
  }

  /** Writes an entry as it is. */
  Path extract(String part, Scratch scratch) throws IOException {
    ZipArchiveEntry entry = requireNonNull(entries.get(part));
    Inflater inflater = new Inflater(/* nowrap= */ true);
    // The library's ZipFile would read the whole directory again for each part.
    try (SeekableByteChannel zip = Sealed.channel(file)) {
      InputStream stored =
          new BoundedSeekableByteChannelInputStream(
              entry.getDataOffset(), entry.getCompressedSize(), zip);
      ChecksumInputStream.Builder content =
          ChecksumInputStream.builder()
              .setInputStream(
                  entry.getMethod() == ZipEntry.STORED
                      ? stored
                      : new InflaterInputStream(stored, inflater, 1 << 16))
              .setChecksum(new CRC32())
              .setExpectedChecksumValue(entry.getCrc());
      return Unpacker.copy(content::get, Signature.ZIP, entry.getCompressedSize(), scratch);
    } finally {
      inflater.end();
    }
  }

  /** The entries, in the order of their names. The JDK's reader could not open a sealed file. */
  private static Map<String, ZipArchiveEntry> directory(Path file) throws IOException {
    Map<String, ZipArchiveEntry> entries = new TreeMap<>();
    SeekableByteChannel bytes = Sealed.channel(file);
    try (bytes;
        ZipFile zip =
            ZipFile.builder()
                .setSeekableByteChannel(bytes)
                // An entry says itself if its name is UTF-8. This charset can fail on no other.
                .setCharset(StandardCharsets.ISO_8859_1)
                .get()) {
      zip.getEntries().asIterator().forEachRemaining(each -> entries.put(each.getName(), each));
      if (entries.values().stream().allMatch(Bundle::isReadable)) {
        return entries;
      }
    } catch (IOException damaged) {
      Workers.stopIfInterrupted();
    }
    throw new BrokenFileException("its zip data is cut short, damaged or encrypted; send it again");
  }

  private static boolean isReadable(ZipArchiveEntry entry) {
    return !entry.getGeneralPurposeBit().usesEncryption()
        && (entry.getMethod() == ZipEntry.STORED || entry.getMethod() == ZipEntry.DEFLATED);
  }

  private static boolean isData(String entry) {
    return Arrays.stream(entry.split("/"))
            .noneMatch(each -> !each.matches("\\.\\.?") && FileName.isNotReady(each))
        && FileName.of(Locations.name(entry)).isData();
  }
}
