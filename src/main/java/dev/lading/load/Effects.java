package dev.lading.load;

import dev.lading.engine.Rejects;
import dev.lading.project.WriteStrategy;
import dev.lading.warehouse.LedgerEntry.Effect;
import dev.lading.warehouse.LedgerEntry.Reach;
import dev.lading.warehouse.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what a commit does with each of its files, for the ledger. */
final class Effects {
  private final Definition definition;
  private final boolean grouped;
  private final boolean overwrites;
  private final Set<String> replaced;
  private final Map<String, String> replays = new HashMap<>();
  private final @Nullable String traits;
  private final long rows;

  /**
   * Those of one attempt.
   *
   * @param rejects by the ids of their replay files
   * @param traits null if the commit has no rows
   */
  Effects(
      Definition definition,
      Lot lot,
      Target target,
      Map<String, Rejects.Replay> rejects,
      @Nullable String traits,
      long rows) {
    this.definition = definition;
    this.grouped = lot.grouped();
    this.overwrites =
        target.strategy().type() == WriteStrategy.Type.OVERWRITE && !target.columns().isEmpty();
    this.replaced = new HashSet<>(target.replaced().files());
    this.traits = traits;
    this.rows = rows;
    rejects.forEach((id, replay) -> replay.sources().forEach(name -> replays.put(name, id)));
  }

  Effect of(String file, boolean first, boolean empty) {
    boolean takesTable = overwrites && (grouped ? first : !empty || definition.mayEmpty());
    return new Effect(
        takesTable ? Reach.TABLE : replaced.contains(file) ? Reach.FILE : Reach.NOTHING,
        definition.namesSource(),
        replays.get(file),
        first ? traits : null,
        first ? rows : 0);
  }
}
