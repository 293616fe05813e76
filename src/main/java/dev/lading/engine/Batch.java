package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lading.engine.Jobs.Outcome;
import dev.lading.infer.Decision;
import dev.lading.infer.Evidence;
import dev.lading.infer.Evolver;
import dev.lading.infer.FieldMatcher;
import dev.lading.infer.Mismatch;
import dev.lading.infer.ReplayNote;
import dev.lading.project.Attribute;
import dev.lading.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Files on their way into one table. The types are guessed from a sample and proved in the pass
 * that loads them, so the usual file is read once. When a value is not proved, the caller says so
 * and asks for another plan: first with types from every record, then with each record checked.
 */
public final class Batch {

  private final Map<String, StoredFile> files;
  private final Crew crew;
  private final Spools spools;
  private final Checks checks;
  private final Scratch scratch;
  private final Surveys surveys;
  private final Set<String> toCheck = new HashSet<>();
  private Rules rules;
  private boolean followsLoads;

  /** A batch to infer types from. */
  public Batch(List<Source> sources, Rules rules, Scratch scratch) {
    this(sources, Map.of(), rules, Crew.EMBEDDED, scratch);
  }

  /** A batch to load, whose {@code files} are the sources as they were listed, by name. */
  public Batch(
      List<Source> sources,
      Map<String, StoredFile> files,
      Rules rules,
      Crew crew,
      Scratch scratch) {
    this.files = files;
    this.crew = crew;
    this.spools = new Spools(crew, scratch);
    this.checks = new Checks(crew, scratch);
    this.rules = rules;
    this.scratch = scratch;
    this.surveys =
        new Surveys(
            rules.attributes().isEmpty() ? DelimitedLayout.namedByTheFirst(sources) : sources,
            reason -> Redaction.refusal(reason, this.rules),
            crew,
            scratch);
  }

  /** Why each refused file is, by its name. */
  public Map<String, String> refusals() {
    return surveys.refusals();
  }

  /** The files that have records and are not refused. */
  public List<Source> sources() {
    return surveys.all().stream().map(Survey::source).toList();
  }

  /** Makes these the attributes that the table has before this batch. */
  public void startFrom(List<Attribute> attributes) {
    rules = rules.withAttributes(attributes);
  }

  /** Notes that the table has had other files, whose spelling counts too. */
  public void followEarlierLoads() {
    followsLoads = true;
  }

  /** The attributes by what has been read so far. */
  public Decision decide() {
    return Evolver.evolve(
        rules.attributes(),
        rules.metadata(),
        surveys.all().stream().map(Survey::evidence).distinct().toList(),
        followsLoads);
  }

  /** Reads every record, so that the decision is final. */
  public void surveyAll() {
    surveys.complete();
  }

  public Plan plan() {
    while (true) {
      surveys.dropRefused();
      refuseStrangers(rules.attributes());
      Decision decision = decide();
      if (decision.unsettled() && surveys.areSampled()) {
        surveyAll();
        continue;
      }
      Optional<Plan> plan = plan(decision);
      if (plan.isPresent()) {
        return plan.get();
      }
    }
  }

  /** Gives no plan if making it has taught something that could change the decision. */
  private Optional<Plan> plan(Decision decision) {
    Rules evolved = Shaping.of(rules.withAttributes(decision.attributes()), scratch);
    Program program = Program.of(evolved);
    Expressions expressions =
        surveys.all().isEmpty() ? Expressions.NONE : Expressions.compile(evolved, crew, scratch);
    // A pass is DuckDB's SQL, so it cannot hold another dialect's.
    boolean mayScan = crew.slots() == 0 || !evolved.hasDialect();
    List<Pass> passes = new ArrayList<>();
    List<Rows> rows = new ArrayList<>();
    List<Survey> odd = new ArrayList<>();
    for (List<Survey> group : groups(odd)) {
      List<Source> sources = group.stream().map(Survey::source).toList();
      Pass pass =
          new Pass(
              sources, sources.stream().map(each -> fileValues(each, program)).toList(), evolved);
      Optional<Rows> scanned = mayScan ? pass.rows(new Bench(scratch, 0)) : Optional.empty();
      scanned.ifPresentOrElse(rows::add, () -> odd.addAll(group));
      scanned.ifPresent(unused -> passes.add(pass));
    }
    List<Jobs.Check> jobs = new ArrayList<>();
    for (Survey survey : odd) {
      jobs.add(
          new Jobs.Check(
              survey.settledFor(rules),
              fileValues(survey.source(), program),
              jobs.size(),
              evolved,
              expressions));
    }
    Optional<List<CheckedFile>> checked = check(jobs);
    if (checked.isEmpty()) {
      return Optional.empty();
    }
    if (crew.slots() > 0) {
      List<Source> unproved = new ArrayList<>();
      rows = new ArrayList<>(spools.rows(passes, unproved));
      if (!unproved.isEmpty()) {
        lookCloser(decision, unproved);
        return Optional.empty();
      }
    }
    CheckedFile.rowsOf(checked.get(), evolved).ifPresent(rows::add);
    return Optional.of(
        new Plan(
            decision,
            evolved.columns(),
            sources(),
            rows,
            new Rejects(checked.get()),
            checked.get().stream().mapToLong(CheckedFile::filtered).sum(),
            checked.get().stream().mapToLong(CheckedFile::roundings).sum()));
  }

  /** Checks files under types that may be a guess, and surveys them in the same reading. */
  private Optional<List<CheckedFile>> check(List<Jobs.Check> jobs) {
    if (!surveys.haveRoomFor(jobs.stream().filter(job -> !job.survey().complete()).count())) {
      // Each would come back with evidence of its own.
      surveyAll();
      return Optional.empty();
    }
    List<Outcome<CheckedFile>> outcomes = checks.run(jobs);
    Map<String, Survey> completed = new HashMap<>();
    for (int index = 0; index < jobs.size(); index++) {
      CheckedFile file = outcomes.get(index).value();
      if (file != null && !jobs.get(index).survey().complete()) {
        completed.put(file.source().name(), file.survey());
      }
    }
    boolean guessed = surveys.areSampled();
    surveys.replace(completed);
    if (guessed && outcomes.stream().anyMatch(outcome -> outcome.refusal() != null)) {
      surveyAll();
      return Optional.empty();
    }
    // A refused file must have no say in the types, so the others are planned again.
    List<CheckedFile> checked = surveys.accepted(outcomes);
    return Optional.of(checked).filter(all -> all.size() == jobs.size() && completed.isEmpty());
  }

  /** Makes the next plan look closer than the one that failed. */
  public void lookCloser(Plan failed, Rows.UnprovedException failure) {
    // Each failure costs a pass over the batch, so the second is the last.
    lookCloser(failed.decision(), toCheck.isEmpty() ? failure.sources : failed.sources());
  }

  private void lookCloser(Decision failed, List<Source> suspects) {
    int before = surveys.all().size();
    Set<String> names = suspects.stream().map(Source::name).collect(toSet());
    if (!surveys.sift(names, rules.withAttributes(failed.attributes()))) {
      surveyAll();
      if (surveys.all().size() == before && decide().attributes().equals(failed.attributes())) {
        toCheck.addAll(names);
      }
    }
  }

  /** Refuses the files whose private values would be shown as names, or be stored with no mask. */
  public void refuseStrangers(List<Attribute> attributes) {
    if (!Rules.hasPrivacy(attributes)) {
      return;
    }
    FieldMatcher matcher = new FieldMatcher(attributes);
    surveys.refuse(evidence -> Mismatch.stranger(matcher, evidence));
    if (!rules.dropsUnknownFields()) {
      refuseRenamings(attributes);
    }
  }

  private void refuseRenamings(List<Attribute> attributes) {
    Function<Evidence, Optional<String>> reason =
        evidence -> Mismatch.renamedPrivate(attributes, evidence);
    if (surveys.all().stream().map(Survey::evidence).map(reason).anyMatch(Optional::isPresent)) {
      // The private field may come after the sample.
      surveyAll();
      surveys.refuse(reason);
    }
  }

  private List<String> fileValues(Source source, Program program) {
    return program.fromFile().stream()
        .map(column -> FileColumns.text(column, requireNonNull(files.get(source.name()))))
        .toList();
  }

  /** Groups the files that DuckDB may scan by their layout, and puts the others in {@code odd}. */
  private List<List<Survey>> groups(List<Survey> odd) {
    Map<Layout, List<Survey>> groups = new LinkedHashMap<>();
    for (Survey survey : surveys.all()) {
      Source source = survey.source();
      Sieve.Parts parts = survey.parts();
      if (parts != null) {
        groups
            .computeIfAbsent(source.layout(), unused -> new ArrayList<>())
            .add(survey.of(parts.plain()));
        odd.add(survey.of(parts.odd()));
      } else if ((survey.complete() && survey.damaged() > 0)
          || source.isPartlyLoaded()
          || ReplayNote.in(source.name()).filter(note -> !note.isEmpty()).isPresent()
          || toCheck.contains(source.name())) {
        odd.add(survey);
      } else {
        groups.computeIfAbsent(source.layout(), unused -> new ArrayList<>()).add(survey);
      }
    }
    return List.copyOf(groups.values());
  }
}
