package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Value;
import dev.lading.infer.Evidence;
import dev.lading.infer.ReplayNote;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Survey} of the records that it is shown. */
final class Surveyor {
  private final Source source;
  private final Evidence evidence;
  private long records;
  private long damaged;

  Surveyor(Source source) {
    this(source, new Evidence());
    ReplayNote.in(source.name()).ifPresent(evidence::follow);
    source.layout().declaredType().ifPresent(evidence::declare);
    if (source.layout().suggestsDecimalCommas()) {
      evidence.suspectDecimalCommas();
    }
  }

  /** Adds to the evidence of another part of the file. */
  Surveyor(Source source, Evidence evidence) {
    this.source = source;
    this.evidence = evidence;
  }

  /** A record with a problem has no fields. */
  void add(Value.@Nullable Fields fields, long line) throws BrokenFileException {
    records++;
    if (fields == null) {
      damaged++;
    } else {
      evidence.add(fields, line);
      evidence.refusePastLimits();
    }
  }

  Survey survey(boolean complete) throws BrokenFileException {
    evidence.refusePastLimits();
    return new Survey(source, evidence, records, damaged, complete, null);
  }
}
