package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.format.BrokenFileException;
import dev.lading.format.RecordReader;
import dev.lading.infer.Evidence;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What reading a file, or its start, has shown.
 *
 * @param damaged how many of the records had a problem of their own, whatever the types
 * @param complete whether reading more records could teach nothing
 * @param parts the file's plain rows and its odd ones, if it has been sifted
 */
record Survey(
    Source source,
    Evidence evidence,
    long records,
    long damaged,
    boolean complete,
    Sieve.@Nullable Parts parts) {
  private static final int PLAIN_SAMPLE = 2000;

  /** Reads every odd row of a file, and of the plain ones a sample that stands for them all. */
  static Survey ofParts(Source source, Source plainPart, long plainLines, Source oddPart)
      throws IOException {
    Survey plain = read(plainPart, PLAIN_SAMPLE);
    plain.evidence.multiply(Math.max(1, plainLines / PLAIN_SAMPLE));
    Survey odd = read(oddPart, Long.MAX_VALUE, new Surveyor(source, plain.evidence));
    return new Survey(source, odd.evidence, plainLines + odd.records, odd.damaged, false, null);
  }

  static Survey sifted(Source source, Sieve.Parts parts) {
    Survey both = parts.survey();
    return new Survey(source, both.evidence, both.records, both.damaged, false, parts);
  }

  /** The same evidence, for one part of the file, to which reading that part has nothing to add. */
  Survey of(Source part) {
    return new Survey(part, evidence, records, damaged, true, null);
  }

  Survey with(Evidence other) {
    return new Survey(source, other, records, damaged, complete, parts);
  }

  /** The same survey, as one whose file is still to be read. */
  Survey reopened() {
    return new Survey(source, evidence, records, damaged, false, parts);
  }

  /** The same survey, as a complete one if the file's schema says all that the table needs. */
  Survey settledFor(Rules rules) {
    return evidence.isSettledFor(rules.attributes())
        ? new Survey(source, evidence, records, damaged, true, parts)
        : this;
  }

  /** Reads the first records: enough to guess the types, which the load then proves. */
  static Survey sample(Source source, int records) throws IOException {
    if (source.layout() instanceof ParquetLayout parquet) {
      Evidence declared = new Surveyor(source).survey(false).evidence;
      return new Survey(source, declared, parquet.rows(source.path()), 0, false, null);
    }
    try {
      Survey sample = read(source, records);
      return sample.damaged * 100 <= (sample.complete ? 0 : sample.records)
          ? sample
          : whole(source);
    } catch (BrokenFileException e) {
      return whole(source);
    }
  }

  /** Reads every record, and again in another way if that finds fewer of them damaged. */
  static Survey whole(Source source) throws IOException {
    try {
      return read(source, Long.MAX_VALUE).orBetter();
    } catch (BrokenFileException e) {
      return inAnotherWay(source).filter(survey -> survey.damaged == 0).orElseThrow(() -> e);
    }
  }

  /** This whole survey, unless another way to read the file finds fewer records damaged. */
  Survey orBetter() throws IOException {
    return damaged == 0
        ? this
        : inAnotherWay(source).filter(other -> other.damaged < damaged).orElse(this);
  }

  /**
   * This whole survey, or a new one if its reader has found that the file's start misled. Values in
   * doubt follow the records that an earlier run loaded.
   */
  Survey confirmedBy(RecordReader ended) throws IOException {
    if (source.isPart() && !source.isPartlyLoaded()) {
      // A sifted part's blank lines are not its file's.
      return this;
    }
    Source confirmed = source.withLayout(source.layout().confirmedBy(ended, source.path()));
    if (!source.layout().readsAs(confirmed.layout())) {
      return read(confirmed, Long.MAX_VALUE);
    }
    if (source.isPartlyLoaded() && evidence.hasDoubts()) {
      evidence.follow(read(confirmed.after(0, confirmed.path()), Long.MAX_VALUE).evidence);
    }
    return new Survey(confirmed, evidence, records, damaged, true, null);
  }

  private static Optional<Survey> inAnotherWay(Source source) throws IOException {
    Optional<Source> other = source.layout().alternative().map(source::withLayout);
    try {
      return other.isEmpty() ? Optional.empty() : Optional.of(read(other.get(), Long.MAX_VALUE));
    } catch (BrokenFileException e) {
      return Optional.empty();
    }
  }

  private static Survey read(Source source, long most) throws IOException {
    return read(source, most, new Surveyor(source));
  }

  private static Survey read(Source source, long most, Surveyor surveyor) throws IOException {
    long records = 0;
    try (RecordReader reader = source.open()) {
      for (; records < most && reader.next(); records++) {
        Workers.stopIfInterrupted();
        surveyor.add(reader.problem() == null ? reader.fields() : null, reader.line());
      }
      return records < most ? surveyor.survey(true).confirmedBy(reader) : surveyor.survey(false);
    } catch (CharacterCodingException e) {
      throw TextFiles.undecodable(source.path(), UTF_8);
    }
  }
}
