package dev.lading.load;

import dev.lading.engine.LongRows;
import dev.lading.engine.NativeRules;
import dev.lading.engine.Overrides;
import dev.lading.engine.Plan;
import dev.lading.engine.Rows;
import dev.lading.engine.Rules;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Shaping;
import dev.lading.error.LadingException;
import dev.lading.infer.Decision;
import dev.lading.load.Intake.Accepted;
import dev.lading.project.Loader;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Recipe;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.TableLoad.Kept;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Winners;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings a lot's rows to a load. Where a later row can supersede an earlier one, or the load would
 * hold them in memory, they meet first in {@link LotRows}, and only the winners go on. Under the
 * native loader a remote warehouse gets the files themselves if it can read them, and runs the
 * table's expressions either way.
 */
final class Delivery {
  private final Context context;
  private final Destination destination;
  private final List<Accepted> files;
  private final Scratch scratch;

  /** Which rows are left standing. A reload overwrites the table with what its own would leave. */
  private final WriteStrategy strategy;

  /** Whether the rows of different files must be told apart. */
  private final boolean byFile;

  private final boolean inTurns;
  private final @Nullable NativeRules deferred;
  private final boolean masked;
  private boolean handsOver;

  /**
   * What was delivered.
   *
   * @param plan as the table's own rules have it
   * @param superseded those of the rows that others of the lot took the place of
   */
  record Delivered(Plan plan, long rows, long superseded) {}

  @FunctionalInterface
  private interface Writer {
    long write(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException;
  }

  Delivery(
      Context context, Destination destination, Lot lot, List<Accepted> files, Scratch scratch) {
    Definition definition = destination.definition;
    boolean reloads = context.request().origin().reloads();
    boolean grouped = lot.grouped() && !reloads;
    boolean isNative =
        definition.loader() == Loader.NATIVE && destination.warehouse.readsOriginals();
    this.context = context;
    this.destination = destination;
    this.files = files;
    this.scratch = scratch;
    this.strategy = reloads ? definition.strategy() : lot.strategy();
    this.byFile =
        files.size() > 1
            && strategy.type() != WriteStrategy.Type.APPEND
            && (!grouped || Winners.keepsOnePerKey(strategy));
    this.inTurns = byFile && !grouped;
    this.deferred = isNative ? deferred(definition) : null;
    this.masked = isNative && definition.rules().hasSqlPrivacy();
    this.handsOver = masked || (isNative && !context.request().dryRun());
  }

  /**
   * Then the engine's rows would have private values in clear, and may serve only for its checks.
   */
  boolean isMaskedByWarehouse() {
    return masked;
  }

  /** Those by which the engine reads the files. */
  Rules rules() {
    Rules rules = deferred == null ? destination.definition.rules() : deferred.forEngine();
    return byFile ? rules.withSourceFile() : rules;
  }

  List<Column> storedColumns(Plan plan) {
    return deferred == null
        ? inputs(plan)
        : Shaping.excluding(
                deferred.declared().withAttributes(deferred.restored(plan.decision().attributes())))
            .columns();
  }

  Delivered deliver(Plan plan, LongRows longRows, Target target, TableLoad load)
      throws Rows.UnprovedException, Originals.UnfitException {
    if (plan.rows().isEmpty()) {
      return delivered(plan, 0, 0);
    }
    Recipe recipe =
        new Recipe(
            inputs(plan),
            deferred == null ? List.of() : deferred.steps(),
            target.withStrategy(strategy),
            inTurns);
    if (handsOver) {
      // After a failure the engine reads them, and widens a type or names the line at fault.
      handsOver = false;
      if (inTurns) {
        throw new Originals.UnfitException(
            "their order matters, and the warehouse does not keep it.");
      }
      Originals originals = NativeFiles.of(plan, destination.definition.rules(), files);
      Kept kept = load.handOver(originals, recipe);
      return delivered(plan, kept.read(), kept.rows());
    }
    Session session = destination.warehouse.session();
    if (deferred == null
        && !byFile
        && !Winners.keepsOnePerKey(strategy)
        && !load.wantsStoredRows()) {
      try (Overrides unused = longRows.giveUpOrder(session)) {
        return new Delivered(plan, write(plan, load::add), 0);
      }
    }
    LotRows lot =
        new LotRows(
            session,
            scratch,
            recipe.inputs(),
            plan.columns().size() > recipe.inputs().size(),
            byFile ? files.stream().map(file -> file.arrival().name()).toList() : List.of());
    long rows;
    try (Overrides unused = longRows.keepOrder(session)) {
      rows = write(plan, lot::add);
    }
    if (deferred == null) {
      Rows winners = lot.winners(recipe);
      try (Overrides unused = longRows.giveUpOrder(session)) {
        return new Delivered(plan, rows, rows - load.add(winners, share -> {}));
      }
    }
    long kept = load.compute(lot.inputs(recipe), recipe);
    // A dry run only prints the filter.
    return delivered(plan, rows, context.request().dryRun() ? rows : kept);
  }

  /** The plan's columns, less one that only {@link #rules} added. */
  private List<Column> inputs(Plan plan) {
    boolean added = byFile && !destination.definition.namesSource();
    return plan.columns().subList(0, plan.columns().size() - (added ? 1 : 0));
  }

  private Delivered delivered(Plan plan, long read, long kept) {
    if (deferred == null) {
      return new Delivered(plan, kept, 0);
    }
    Decision engines = plan.decision();
    Decision decision =
        new Decision(
            deferred.restored(engines.attributes()),
            engines.changes(),
            engines.reasons(),
            engines.warnings(),
            engines.unsettled());
    long filtered = plan.filteredByChecks() + read - kept;
    return new Delivered(
        new Plan(
            decision,
            storedColumns(plan),
            plan.sources(),
            plan.rows(),
            plan.rejects(),
            filtered,
            plan.roundings()),
        kept,
        0);
  }

  private static @Nullable NativeRules deferred(Definition definition) {
    NativeRules deferred =
        new NativeRules(
            definition
                .rules()
                .withAttributes(definition.table().map(Table::attributes).orElse(List.of())));
    if (deferred.steps().isEmpty()) {
      return null;
    }
    if (definition.isToInfer()) {
      throw LadingException.configuration(
          "A native table with a script, a filter or SQL: privacy cannot be inferred again. Leave out --clean.");
    }
    return deferred;
  }

  private long write(Plan plan, Writer writer) throws Rows.UnprovedException {
    long bytes = files.stream().mapToLong(file -> file.arrival().file().size()).sum();
    String label = destination.definition.target().toString();
    int parts = plan.rows().size();
    long rows = 0;
    for (int part = 0; part < parts; part++) {
      int done = part;
      rows +=
          writer.write(
              plan.rows().get(part),
              share ->
                  context
                      .progress()
                      .advance(label, (long) ((done + share) / parts * bytes), bytes));
    }
    context.progress().advance(label, bytes, bytes);
    return rows;
  }
}
