package dev.lading.format;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the records of one file. A fault in one record is that record's {@link #problem}; a
 * fault that leaves the rest of the file in doubt is a {@link BrokenFileException}.
 */
public interface RecordReader extends Closeable {
  /** Moves to the next record, or returns false at the end. */
  boolean next() throws IOException;

  /** The line on which the record starts, from 1. */
  long line();

  /** The record as the file has it. */
  String text();

  /** The record's values. A record with a problem has none. */
  Value.Fields fields();

  /** Why the record cannot be a row, whatever the table's types. */
  @Nullable String problem();

  default Entry entry() {
    String text = text();
    String problem = problem();
    return new Entry(line(), () -> text, text.length(), problem == null ? fields() : null, problem);
  }
}
