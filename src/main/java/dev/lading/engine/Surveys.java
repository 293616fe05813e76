package dev.lading.engine;

import static java.util.stream.Collectors.toSet;

import dev.lading.engine.Jobs.Outcome;
import dev.lading.infer.Evidence;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What has been read of a batch's files so far, and which of them are refused. */
final class Surveys {
  private final Crew crew;
  private final Scratch scratch;
  private final UnaryOperator<String> redaction;
  private final Map<String, String> refusals = new ConcurrentHashMap<>();

  /** For how many files the evidence is gathered at a time. That of more is pooled. */
  private final int atOnce;

  private List<Survey> all;

  /**
   * Samples the files.
   *
   * @param redaction takes private values out of a reader's reason to refuse one
   */
  Surveys(List<Source> sources, UnaryOperator<String> redaction, Crew crew, Scratch scratch) {
    this.crew = crew;
    this.scratch = scratch;
    this.redaction = redaction;
    this.atOnce = Samples.atOnce(sources);
    this.all =
        accepted(Samples.of(sources, atOnce)).stream()
            .filter(survey -> survey.records() > 0)
            .toList();
  }

  /** Those of the files that have records, in their order. */
  List<Survey> all() {
    return all;
  }

  Map<String, String> refusals() {
    return refusals;
  }

  boolean areSampled() {
    return all.stream().anyMatch(survey -> !survey.complete());
  }

  /** Whether so many files may each have evidence of their own. */
  boolean haveRoomFor(long files) {
    return files <= atOnce;
  }

  /** Reads every record. */
  void complete() {
    SurveyPool pool = new SurveyPool();
    Consumer<Survey> keep = haveRoomFor(all.size()) ? pool::addApart : pool::add;
    for (int from = 0; from < all.size(); from += atOnce) {
      List<Survey> next = all.subList(from, Math.min(from + atOnce, all.size()));
      List<Jobs.SurveyWhole> jobs =
          next.stream()
              .filter(each -> !each.complete())
              .map(each -> new Jobs.SurveyWhole(each.source()))
              .toList();
      Iterator<Outcome<Survey>> whole = crew.run(jobs, scratch).iterator();
      for (Survey survey : next) {
        if (survey.complete()) {
          pool.addApart(survey);
        } else {
          accepted(whole.next()).ifPresent(keep);
        }
      }
    }
    all = pool.surveys();
  }

  /** Takes the whole surveys that were made of some files elsewhere, by their names. */
  void replace(Map<String, Survey> completed) {
    all = all.stream().map(each -> completed.getOrDefault(each.source().name(), each)).toList();
  }

  /** Sets the odd rows of large files aside, and returns whether it found any. */
  boolean sift(Set<String> names, Rules guessed) {
    List<Survey> before = all;
    all =
        Workers.map(
            before,
            survey -> names.contains(survey.source().name()) ? sift(survey, guessed) : survey);
    return !all.equals(before);
  }

  private Survey sift(Survey survey, Rules guessed) {
    if (survey.complete() || survey.parts() != null || crew.slots() > 0) {
      return survey;
    }
    try {
      Optional<Sieve.Parts> parts = Sieve.sift(survey.source(), guessed, scratch);
      return parts.isEmpty() ? survey : Survey.sifted(survey.source(), parts.get());
    } catch (IOException e) {
      // Reading the whole file meets the same fault, and names its line.
      return survey;
    }
  }

  /** Refuses and drops each file whose evidence gives a reason. */
  void refuse(Function<Evidence, Optional<String>> reason) {
    for (Survey survey : all) {
      reason.apply(survey.evidence()).ifPresent(why -> refusals.put(survey.source().name(), why));
    }
    dropRefused();
  }

  /** A refused file must have no say, so those that are pooled with it are read again. */
  void dropRefused() {
    Predicate<Survey> isRefused = each -> refusals.containsKey(each.source().name());
    Set<Evidence> spoiled =
        all.stream().filter(isRefused.and(Survey::complete)).map(Survey::evidence).collect(toSet());
    all =
        all.stream()
            .filter(isRefused.negate())
            .map(each -> spoiled.contains(each.evidence()) ? each.reopened() : each)
            .toList();
    if (all.stream().map(Survey::evidence).anyMatch(spoiled::contains)) {
      complete();
    }
  }

  /** The values of the files that could be read. The others are refused, but not yet dropped. */
  <T> List<T> accepted(List<Outcome<T>> outcomes) {
    return outcomes.stream().flatMap(outcome -> accepted(outcome).stream()).toList();
  }

  private <T> Optional<T> accepted(Outcome<T> outcome) {
    if (outcome.refusal() != null) {
      refusals.put(outcome.file(), redaction.apply(outcome.refusal()));
    }
    return Optional.ofNullable(outcome.value());
  }
}
