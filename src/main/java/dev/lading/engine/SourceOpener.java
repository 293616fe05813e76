package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.error.LadingException;
import dev.lading.format.BrokenFileException;
import dev.lading.format.RecordReader;
import dev.lading.infer.FileName;
import dev.lading.project.Format;
import dev.lading.storage.Locations;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Readies the files of one table: unpacks each, brings it to UTF-8 and finds its layout. */
public final class SourceOpener {
  /** The option with the one compression that a table's files may have, such as GZIP or NONE. */
  public static final String REQUIRED_COMPRESSION = "requiredCompression";

  /** A value that is cut within its quotes may be taken for a record on each of its lines. */
  private static final int MOST_CUT_RECORDS = 100;

  private final Session session;
  private final Scratch scratch;
  private final Rules rules;
  private final Charset charset;
  private final TextLayouts text;

  /** Those with several parts, each of which is opened as a file of its own. */
  private final Map<Path, Bundle> bundles = new ConcurrentHashMap<>();

  /** Makes its copies in {@code scratch}, which for private files is {@link Scratch#sealed}. */
  public SourceOpener(Session session, Scratch scratch, Rules rules) {
    this.session = session;
    this.scratch = scratch;
    this.rules = rules;
    this.text = new TextLayouts(rules, scratch);
    String encoding = Objects.requireNonNullElse(rules.metadata().encoding(), "UTF-8");
    try {
      this.charset = Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw LadingException.configuration(
          "The encoding " + encoding + " is unknown. Use a name such as UTF-8 or windows-1252.");
    }
  }

  public Charset charset() {
    return charset;
  }

  /**
   * Opens a file.
   *
   * @param name its path below the source folder
   * @throws BrokenFileException if it cannot be loaded as it is
   */
  public Source open(String name, Path file) throws IOException {
    return open(name, file, null);
  }

  /** Opens a file as a format, whatever its name and its table say, unless that is null. */
  public Source open(String name, Path file, @Nullable Format format) throws IOException {
    try {
      return ready(name, file, format);
    } catch (BrokenFileException e) {
      throw scratch.isSealed()
          ? new BrokenFileException(Redaction.unquoted(String.valueOf(e.getMessage())))
          : e;
    }
  }

  private Source ready(String name, Path file, @Nullable Format format) throws IOException {
    Signature outer = Signature.of(file);
    String found =
        outer.isCompression() || outer == Signature.ZIP
            ? outer.name()
            : Source.Packing.NONE.compression();
    String required = rules.metadata().options().getOrDefault(REQUIRED_COMPRESSION, found);
    if (!required.equals(found) && Files.size(file) > 0 && !name.endsWith(".replay")) {
      throw new BrokenFileException(
          "its compression is %s, where %s is declared; declare AUTO to take either"
              .formatted(found, required));
    }
    Path plain = Unpacker.plain(file, scratch);
    Bundle bundle = bundles.get(plain);
    if (bundle == null) {
      bundle = Bundle.of(plain, outer.isCompression() ? Signature.of(plain) : outer).orElse(null);
    }
    if (bundle != null && bundle.parts().size() > 1) {
      bundles.put(plain, bundle);
    }
    return unpack(name, plain, bundle, format)
        .packedAs(new Source.Packing(found, bundle == null ? List.of() : bundle.others()));
  }

  private Source unpack(String name, Path file, @Nullable Bundle bundle, @Nullable Format format)
      throws IOException {
    Path plain = file;
    FileName parts = FileName.of(Locations.name(name));

    if (bundle != null && bundle.workbook()) {
      Path sheet = scratch.newFile();
      if (bundle.parts().isEmpty()) {
        return new Source(name, Files.createFile(sheet), text.sheet(sheet, false), 0);
      }
      boolean pointed = bundle.writeSheet(bundle.partNamed(name), sheet);
      return new Source(name, sheet, text.sheet(sheet, pointed), 0);
    }
    if (bundle != null) {
      String entry = bundle.partNamed(name);
      plain = Unpacker.plain(bundle.extract(entry, scratch), scratch);
      parts = FileName.of(Locations.name(entry));
    }
    if (Files.size(plain) == 0) {
      return new Source(name, plain, JsonLayout.of(""), 0);
    }
    Signature signature = Signature.of(plain);
    Format declared = format == null ? declaredFormat(parts) : format;
    if (signature == Signature.PARQUET || declared == Format.PARQUET) {
      return new Source(name, plain, ParquetLayout.of(plain, session), 0);
    }
    if (signature == Signature.AVRO || declared == Format.AVRO) {
      return new Source(name, plain, AvroLayout.of(plain), 0);
    }
    if (signature != Signature.TEXT) {
      throw new BrokenFileException(
          signature == Signature.NO_DATA
              ? "it is a document or an image, whatever its name says"
              : "it is packed more than twice, or is a workbook in a zip; unpack it");
    }
    return openText(name, parts, asUtf8(plain), declared);
  }

  private Source openText(String name, FileName parts, Path file, @Nullable Format declared)
      throws IOException {
    try {
      if (TextLayouts.hasZeros(file)) {
        throw TextFiles.notText(1, charset);
      }
      boolean replay = parts.extension().equals("replay");
      Format format = declared == null ? TextLayouts.sniff(file, Format.DSV) : declared;
      if (format == Format.XML) {
        Path document = replay ? XmlLayout.enclosed(file, scratch) : file;
        return new Source(name, document, XmlLayout.of(document, rules), 0);
      }
      if (format == Format.POSITION) {
        return new Source(name, file, FixedWidthLayout.of(rules, replay), 0);
      }
      return new Source(
          name,
          file,
          format == Format.DSV
              ? text.delimited(file, replay)
              : WholeRecordLayout.around(text.json(file, parts), rules),
          0);
    } catch (CharacterCodingException e) {
      throw TextFiles.undecodable(file, UTF_8);
    }
  }

  /**
   * A file that has grown.
   *
   * @param unread its records from the first that was not whole before
   * @param cut what there was of those, if the earlier bytes ended within a record
   */
  public record Growth(Source unread, @Nullable Source cut) {}

  /** Compares a file's records with those of its first bytes, unless they have little in common. */
  public Optional<Growth> after(Source whole, Path file, long bytes) throws IOException {
    if (whole.layout() instanceof ParquetLayout) {
      return Optional.empty();
    }
    Path prefix = scratch.newFile();
    try (InputStream input = Sealed.read(file);
        OutputStream output = Sealed.write(prefix)) {
      IOUtils.copyLarge(input, output, 0, bytes);
    }
    long same = 0;
    long others = 0;
    try {
      Path earlier = asUtf8(Unpacker.plain(prefix, scratch));
      try (RecordReader before = whole.layout().open(earlier);
          RecordReader now = whole.open()) {
        while (others <= MOST_CUT_RECORDS && before.next()) {
          if (others == 0 && now.next() && now.text().equals(before.text())) {
            same++;
          } else {
            others++;
          }
        }
      }
      return others > MOST_CUT_RECORDS
          ? Optional.empty()
          : Optional.of(
              new Growth(
                  whole.after(same, whole.path()),
                  others == 0 ? null : whole.after(same, earlier)));
    } catch (BrokenFileException | CharacterCodingException cutWithinARecord) {
      return Optional.empty();
    } finally {
      if (others == 0) {
        Files.delete(prefix);
      }
    }
  }

  /** A described table has one format. An inferred one takes each file as its name says. */
  private @Nullable Format declaredFormat(FileName name) {
    Format declared = rules.metadata().format();
    if (declared == Format.POSITION
        || "true".equals(rules.metadata().options().get("fixedFormat"))) {
      return declared;
    }
    boolean described = rules.dropsUnknownFields() && !rules.attributes().isEmpty();
    return described && !name.extension().equals("replay")
        ? Objects.requireNonNullElse(declared, Format.DSV)
        : name.format();
  }

  private Path asUtf8(Path file) throws IOException {
    if (charset.equals(UTF_8)) {
      return file;
    }
    Path copy = scratch.newFile();
    TextFiles.copyAsUtf8(file, charset, copy);
    return copy;
  }
}
