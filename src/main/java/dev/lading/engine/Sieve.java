package dev.lading.engine;

import dev.lading.project.WriteStrategy;
import dev.lading.skim.Skimmer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Parts a large file into its plain records, which DuckDB reads, and the few odd ones, which are
 * checked one by one. Checking them all would take several times as long. Both parts are then
 * proved as any file is, so a record on the wrong side costs only time.
 */
final class Sieve implements Skimmer.Listener {
  static final int MOST_ODD_PERCENT = 5;

  private static final long FEWEST_BYTES = 1 << 20;

  private final OutputStream plain;
  private final OutputStream odd;
  private final long mostOddBytes;
  private long oddBytes;
  private long plainLines;
  private long linesOwed;

  /** The two parts of a file. The odd one has a blank line for each that it lacks. */
  record Parts(Source plain, Source odd, Survey survey) {}

  private Sieve(OutputStream plain, OutputStream odd, long mostOddBytes) {
    this.plain = plain;
    this.odd = odd;
    this.mostOddBytes = mostOddBytes;
  }

  static Optional<Parts> sift(Source source, Rules rules, Scratch scratch) throws IOException {
    long bytes = Files.size(source.path());
    if (source.isPart() || bytes < FEWEST_BYTES || !allows(rules)) {
      return Optional.empty();
    }
    Optional<Skimmer> skimmer = source.layout().sifter(source.path(), rules);
    if (skimmer.isEmpty()) {
      return Optional.empty();
    }
    Path plainRows = scratch.newFile();
    Path oddRows = scratch.newFile();
    Sieve sieve;
    boolean parted;
    try (OutputStream plain = new BufferedOutputStream(Files.newOutputStream(plainRows), 1 << 18);
        OutputStream odd = new BufferedOutputStream(Files.newOutputStream(oddRows))) {
      sieve = new Sieve(plain, odd, bytes * MOST_ODD_PERCENT / 100);
      parted = skimmer.get().sift(source.path(), sieve) && sieve.oddBytes > 0;
      if (sieve.linesOwed > 0) {
        // One shows that the last odd record is not the file's last.
        odd.write('\n');
      }
    }
    if (parted) {
      Source plain = source.part(plainRows);
      Source odd = source.part(oddRows);
      Survey survey = Survey.ofParts(source, plain, sieve.plainLines, odd);
      // DuckDB reads dates and numbers as the table has them recorded, and fails on a value that
      // proves another spelling. With those set aside, it would misread the doubtful ones unawares.
      if (new Spellings(survey.evidence(), rules).areAsRecorded()) {
        return Optional.of(new Parts(plain, odd, survey));
      }
    }
    Files.delete(plainRows);
    return Optional.empty();
  }

  /**
   * The odd records load last, which a merge would notice; and a copy would expose private ones.
   */
  private static boolean allows(Rules rules) {
    WriteStrategy strategy = rules.metadata().writeStrategy();
    return !rules.hasPrivacy()
        && (strategy == null || (strategy.key().isEmpty() && strategy.types().isEmpty()));
  }

  @Override
  public boolean take(Skimmer.Kind kind, byte[] bytes, int from, int to) throws IOException {
    if (kind != Skimmer.Kind.ODD) {
      plain.write(bytes, from, to - from);
    }
    if (kind == Skimmer.Kind.PLAIN) {
      int lines = lines(bytes, from, to);
      plainLines += lines;
      linesOwed += lines;
      return true;
    }
    for (; linesOwed > 0; linesOwed--) {
      odd.write('\n');
    }
    odd.write(bytes, from, to - from);
    oddBytes += kind == Skimmer.Kind.ODD ? to - from : 0;
    return oddBytes <= mostOddBytes;
  }

  /** Counts as the readers do, to which a carriage return alone is a line break too. */
  private static int lines(byte[] bytes, int from, int to) {
    int lines = 0;
    for (int at = from; at < to; at++) {
      if ((bytes[at] & 0xff) <= '\r') {
        lines += bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n') ? 1 : 0;
      }
    }
    return lines;
  }
}
