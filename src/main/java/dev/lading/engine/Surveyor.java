package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Entry;
import dev.lading.format.Value;
import dev.lading.infer.Evidence;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Survey} of the records that it is shown. */
final class Surveyor {
  private final Source source;
  private final Evidence evidence;
  private long records;
  private long damaged;
  private @Nullable Future<?> adding;

  Surveyor(Source source) {
    this(source, new Evidence());
    source.layout().declaredType().ifPresent(evidence::declare);
  }

  /** Adds to the evidence of another part of the file. */
  Surveyor(Source source, Evidence evidence) {
    this.source = source;
    this.evidence = evidence;
  }

  /** A record with a problem has no fields. */
  void add(Value.@Nullable Fields fields, long line) throws BrokenFileException {
    note(fields, line);
    evidence.refusePastLimits();
  }

  /** Adds records on another thread, once those before them are added. */
  void addMeanwhile(List<Entry> chunk) throws BrokenFileException {
    catchUp();
    adding =
        Workers.start(
            () -> {
              chunk.forEach(record -> note(record.fields(), record.line()));
              return chunk;
            });
  }

  private void catchUp() throws BrokenFileException {
    if (adding != null) {
      Workers.await(adding);
    }
    evidence.refusePastLimits();
  }

  private void note(Value.@Nullable Fields fields, long line) {
    records++;
    if (fields == null) {
      damaged++;
    } else {
      evidence.add(fields, line);
    }
  }

  Survey survey(boolean complete) throws BrokenFileException {
    catchUp();
    return new Survey(source, evidence, records, damaged, complete, null);
  }
}
