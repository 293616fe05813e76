package dev.lading.load;

import dev.lading.engine.Plan;
import dev.lading.engine.Rejects;
import dev.lading.engine.Source;
import dev.lading.infer.Decision;
import dev.lading.infer.Reason;
import dev.lading.infer.Types;
import dev.lading.report.FileReport;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.TableReport;
import dev.lading.schema.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what a run does to one table, batch by batch, for the report. */
final class TableTally {
  private final Map<String, FileReport> files = new HashMap<>();
  private final Map<String, String> layouts = new HashMap<>();
  private final Map<String, Reason> reasons = new HashMap<>();
  private final List<String> changes = new ArrayList<>();
  private final List<TableReport.Reject> rejects = new ArrayList<>();
  private final List<String> replays = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private long loaded;
  private long rejected;
  private long filtered;
  private long removed;
  private long roundings;

  void file(String name, Outcome outcome, @Nullable String reason) {
    String decided = outcome == Outcome.LOADED ? layouts.getOrDefault(name, "") : "";
    String whole = decided.isEmpty() ? reason : reason == null ? decided : reason + "; " + decided;
    files.put(name, new FileReport(name, outcome, whole));
  }

  /** Notes how some files were read, for when they are reported as loaded. */
  void read(List<Source> sources) {
    sources.forEach(source -> layouts.put(source.name(), source.decisions()));
  }

  boolean isHeldUp() {
    return files.values().stream()
        .anyMatch(file -> file.outcome() == Outcome.REFUSED || file.outcome() == Outcome.WAITING);
  }

  void decided(Decision decision, boolean inferred) {
    if (inferred) {
      changes.add("inferred " + Types.columns(decision.attributes()).size() + " columns");
    }
    decision.changes().stream()
        .filter(change -> !inferred || !change.startsWith("decided"))
        .forEach(changes::add);
    reasons.putAll(decision.reasons());
    warnings.addAll(decision.warnings());
  }

  void committed(Plan plan, long rowsLoaded, long rowsRemoved) {
    read(plan.sources());
    loaded += rowsLoaded;
    removed += rowsRemoved;
    rejected += plan.rejects().count();
    filtered += plan.filtered();
    roundings += plan.roundings();
    plan.rejects().first().stream()
        .limit((long) Rejects.SHOWN - rejects.size())
        .forEach(rejects::add);
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  void replays(List<String> paths) {
    replays.addAll(paths);
  }

  TableReport report(String domain, String name, Definition definition, List<String> fileOrder) {
    if (roundings > 0) {
      warnings.add("Values rounded to the scale of their declared decimal: " + roundings + ".");
    }
    return new TableReport(
        domain,
        name,
        definition.loader().name().toLowerCase(Locale.ROOT),
        loaded,
        rejected,
        filtered,
        removed,
        definition.columns().stream().map(this::describe).toList(),
        changes,
        fileOrder.stream().map(files::get).filter(Objects::nonNull).toList(),
        rejects,
        replays,
        List.copyOf(warnings));
  }

  private TableReport.Column describe(Column column) {
    Reason reason = reasons.get(column.name());
    return new TableReport.Column(
        column.name(),
        column.type().toString(),
        reason == null ? null : reason.text(),
        reason != null && reason.notable());
  }
}
