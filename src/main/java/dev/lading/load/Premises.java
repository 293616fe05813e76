package dev.lading.load;

import dev.lading.engine.Scratch;
import dev.lading.project.Connection;
import dev.lading.project.Project;
import dev.lading.storage.Storage;
import dev.lading.warehouse.Warehouse;
import java.time.Instant;
import java.util.List;

/** What a run opens, lent to work other than a load: the project, its files and its warehouses. */
public final class Premises {
  private final Context context;

  Premises(Context context) {
    this.context = context;
  }

  public String runId() {
    return context.runId();
  }

  public Instant startedAt() {
    return context.startedAt();
  }

  public LoadRequest request() {
    return context.request();
  }

  public Project project() {
    return context.project();
  }

  public Storage storage() {
    return context.storage();
  }

  public Scratch scratch() {
    return context.scratch();
  }

  /** Those of tasks, whose notes lie beside the domains' folders. */
  public OwedAudits owedAudits() {
    return new OwedAudits(context, context.project().area("replay"));
  }

  /**
   * Ends a piece of work that ran a user's statements, so that the next meets no setting of theirs.
   */
  public void endWork(String script) {
    context.warehouses().endWork(List.of(script));
  }

  /** It stays open for this piece of work. In a dry run it only reads. */
  public Warehouse warehouse(Connection connection) {
    return context.warehouses().of(connection);
  }
}
