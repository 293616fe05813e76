package dev.lading.engine;

import dev.lading.engine.Jobs.Outcome;
import dev.lading.project.Attribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Has a crew check files record by record. What one plan has checked, the next need not. */
final class Checks {
  private final Crew crew;
  private final Scratch scratch;
  private final Map<Key, Outcome<CheckedFile>> done = new HashMap<>();

  private record Key(String file, boolean part, List<Attribute> attributes) {
    Key(Jobs.Check job) {
      this(job.survey().source().name(), job.survey().source().isPart(), job.rules().attributes());
    }
  }

  Checks(Crew crew, Scratch scratch) {
    this.crew = crew;
    this.scratch = scratch;
  }

  /** One outcome for each job, in order. */
  List<Outcome<CheckedFile>> run(List<Jobs.Check> jobs) {
    List<Jobs.Check> open = jobs.stream().filter(job -> !done.containsKey(new Key(job))).toList();
    Iterator<Outcome<CheckedFile>> results = crew.run(open, scratch).iterator();
    List<Outcome<CheckedFile>> outcomes = new ArrayList<>();
    for (Jobs.Check job : jobs) {
      Key key = new Key(job);
      Outcome<CheckedFile> outcome = done.containsKey(key) ? done.get(key) : results.next();
      if (outcome.value() != null && outcome.value().stands()) {
        done.put(key, outcome);
      }
      outcomes.add(outcome);
    }
    return outcomes;
  }
}
