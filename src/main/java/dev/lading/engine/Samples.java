package dev.lading.engine;

import dev.lading.engine.Jobs.Outcome;
import dev.lading.infer.Evidence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads enough of a batch's files to guess its types. */
public final class Samples {
  private static final int MOST_RECORDS = 1000;
  private static final int FEWEST_RECORDS = 100;
  private static final int VALUES = 20_000;

  /** What the evidence of one field of one file takes of the heap. */
  private static final int FIELD_BYTES = 700;

  private static final long MOST_EVIDENCE_BYTES =
      Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 4);

  private static final int FEW_FILES = 20;

  private record Kind(Layout layout, List<String> names) {}

  private Samples() {}

  /** For how many of some files a batch has room, if all are as wide as the first. */
  public static int fitting(List<Source> sources) {
    Survey first = sources.size() > FEW_FILES ? of(sources.get(0), 1).value() : null;
    return first == null
        ? sources.size()
        : (int) Math.max(FEW_FILES, MOST_EVIDENCE_BYTES / FIELD_BYTES / first.evidence().size());
  }

  /** How many of some files to read at a time: all if they fit, and otherwise far fewer than do. */
  static int atOnce(List<Source> sources) {
    int room = fitting(sources);
    return sources.size() <= room ? sources.size() : Math.max(FEW_FILES, room / 16);
  }

  /** Samples until there are enough values; of the other files, only whether they have records. */
  static List<Outcome<Survey>> of(List<Source> sources, int atOnce) {
    List<Outcome<Survey>> samples = new ArrayList<>();
    for (long values = 0; samples.size() < sources.size() && values < VALUES; ) {
      Source source = sources.get(samples.size());
      int width = source.layout() instanceof DelimitedLayout text ? text.shape().names().size() : 0;
      Outcome<Survey> sample =
          of(source, Math.max(FEWEST_RECORDS, Math.min(MOST_RECORDS, VALUES / (width + 1))));
      Survey survey = sample.value();
      values += survey == null ? 0 : survey.records() * survey.evidence().names().size();
      samples.add(sample);
    }
    Map<Kind, Evidence> kinds = new HashMap<>();
    while (samples.size() < sources.size()) {
      int from = samples.size();
      List<Source> next = sources.subList(from, Math.min(from + atOnce, sources.size()));
      for (Outcome<Survey> sample : Workers.map(next, source -> of(source, 1))) {
        samples.add(samples.size() < atOnce ? sample : shared(sample, kinds));
      }
    }
    return samples;
  }

  /**
   * Where a batch has more files than fit, as a reload may, the first record of one stands for
   * those of its kind. It is only a guess, which the load proves.
   */
  private static Outcome<Survey> shared(Outcome<Survey> sample, Map<Kind, Evidence> kinds) {
    Survey own = sample.value();
    if (own == null || own.complete()) {
      return sample;
    }
    Kind kind = new Kind(own.source().layout(), own.evidence().names());
    Evidence evidence = kinds.computeIfAbsent(kind, unused -> own.evidence());
    if (!evidence.hasFieldsOf(own.evidence())) {
      return sample;
    }
    return new Outcome<>(sample.file(), own.with(evidence), null);
  }

  private static Outcome<Survey> of(Source source, int records) {
    return Outcome.of(source, () -> Survey.sample(source, records));
  }
}
