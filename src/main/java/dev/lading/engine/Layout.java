package dev.lading.engine;

import dev.lading.format.RecordReader;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.schema.DataType;
import dev.lading.skim.Skimmer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** How one file holds its records. Files with equal layouts are scanned together. */
interface Layout {
  /** Reads a file record by record, with each one's line and text. */
  RecordReader open(Path file) throws IOException;

  /** Has DuckDB read the files, which is far faster, unless it would read them differently. */
  Optional<Scan> scan(List<Path> files, Rules rules);

  /** Tells a file's plain records from its few odd ones, if a {@link Sieve} can part them. */
  default Optional<Skimmer> sifter(Path file, Rules rules) throws IOException {
    return Optional.empty();
  }

  /** Each thing that was decided about how to read the file and is not the usual, as a phrase. */
  default List<String> decisions() {
    return List.of();
  }

  /** What inference writes for a table whose first file has this layout. */
  Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile);

  /** The type of a record, if the file declares it. */
  default Optional<DataType> declaredType() {
    return Optional.empty();
  }

  /** Whether it is mostly written where a comma is the decimal mark. */
  default boolean suggestsDecimalCommas() {
    return false;
  }

  /** What must stand before records for them to be read as they were. */
  default String preamble() {
    return "";
  }

  /** The layout of the whole file, which may not be that of its start, once it has been read. */
  default Layout confirmedBy(RecordReader ended, Path file) throws IOException {
    return this;
  }

  /** Whether another layout gives the same records. */
  default boolean readsAs(Layout other) {
    return equals(other);
  }

  /** Another way to read the file, to try if this one finds damaged records. */
  default Optional<Layout> alternative() {
    return Optional.empty();
  }
}
