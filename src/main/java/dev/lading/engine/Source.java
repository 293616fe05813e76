package dev.lading.engine;

import dev.lading.format.Envelope;
import dev.lading.format.RecordReader;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A file that is ready to be read: local, unpacked, in UTF-8 and with its layout known. */
public final class Source {
  /**
   * How a file was packed when it landed.
   *
   * @param compression in capitals
   * @param leftOut the entries of its zip that no table gets
   */
  record Packing(String compression, List<String> leftOut) {
    static final Packing NONE = new Packing("NONE", List.of());
  }

  private final String name;
  private final Path path;
  private final Layout layout;
  private final long recordsLoaded;
  private final boolean part;
  private final Packing packing;

  Source(String name, Path path, Layout layout, long recordsLoaded) {
    this(name, path, layout, recordsLoaded, recordsLoaded > 0, Packing.NONE);
  }

  private Source(
      String name, Path path, Layout layout, long recordsLoaded, boolean part, Packing packing) {
    this.packing = packing;
    this.part = part;
    this.name = name;
    this.path = path;
    this.layout = layout;
    this.recordsLoaded = recordsLoaded;
  }

  /** The file's path below its source folder. */
  public String name() {
    return name;
  }

  /** What inference writes for a table that starts with this file. */
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return layout.describe(attributes, encoding, onChange, sourceFile);
  }

  /** What was decided about how to read it, where that is not the usual, or else nothing. */
  public String decisions() {
    List<String> decisions = new ArrayList<>(layout.decisions());
    if (!packing.leftOut.isEmpty()) {
      decisions.add("not loaded from its zip: " + Envelope.list(packing.leftOut));
    }
    return String.join("; ", decisions);
  }

  /** Whether its path is a {@link Sealed} copy, which DuckDB cannot read. */
  public boolean isSealed() {
    return Sealed.is(path);
  }

  Path path() {
    return path;
  }

  Layout layout() {
    return layout;
  }

  Packing packing() {
    return packing;
  }

  long recordsLoaded() {
    return recordsLoaded;
  }

  boolean isPartlyLoaded() {
    return recordsLoaded > 0;
  }

  /** Whether the file has other rows than these, so that rejecting them all does not refuse it. */
  boolean isPart() {
    return part;
  }

  /** Some of the file's rows, which were copied to a path. */
  Source part(Path rows) {
    return new Source(name, rows, layout, 0, true, packing);
  }

  /** The file as a path has it, less its first records. */
  Source after(long records, Path version) {
    return new Source(name, version, layout, records, records > 0, packing);
  }

  Source withLayout(Layout other) {
    return new Source(name, path, other, recordsLoaded, part, packing);
  }

  Source packedAs(Packing other) {
    return new Source(name, path, layout, recordsLoaded, part, other);
  }

  /** Reads the records that no earlier run has loaded. */
  RecordReader open() throws IOException {
    RecordReader reader = layout.open(path);
    for (long skipped = 0; skipped < recordsLoaded; skipped++) {
      reader.next();
    }
    return reader;
  }
}
