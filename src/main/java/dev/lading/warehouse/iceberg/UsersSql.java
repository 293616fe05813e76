package dev.lading.warehouse.iceberg;

import dev.lading.engine.Scratch;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Target;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs a table's hooks on DuckDB, since a catalog runs no SQL. */
record UsersSql(Lake lake, Scratch scratch, Failures failures, Target target) {
  boolean changesRows() {
    return target.hooks().hasStatements();
  }

  /**
   * Runs {@code presql} and {@code postsql} on a copy of all the table's rows.
   *
   * @param write applies the batch to the copy, which has the table's name in {@link Views#MEMORY}
   * @param keep takes a query for what is left
   */
  void around(String rows, Runnable write, Consumer<String> keep) {
    lake.session().memoryLimit().filling(target.tableColumns());
    try (Views views = new Views(lake, scratch)) {
      keep.accept(Confinement.when(true, lake.session(), () -> edited(views, rows, write)));
    }
  }

  private String edited(Views views, String rows, Runnable write) {
    views.copy(target.table(), rows);
    run(views, "presql", target.hooks().presql());
    write.run();
    run(views, "postsql", target.hooks().postsql());
    return "FROM " + Views.MEMORY.table(target.table());
  }

  /** Holds the rows that the table would have to its expectations. */
  void check(Supplier<String> rows) {
    if (target.hooks().checks().isEmpty()) {
      return;
    }
    try (Views views = new Views(lake, scratch)) {
      views.show(target.table(), rows.get());
      for (Hooks.Check check : target.hooks().checks()) {
        views.showTablesOf(check.sql());
        long count = count(check);
        if (count != 0) {
          throw new Hooks.UnmetException(check, count);
        }
      }
    }
  }

  private void run(Views views, String key, List<String> statements) {
    for (int index = 0; index < statements.size(); index++) {
      String purpose = "run %s %s of %s".formatted(key, index + 1, target.table());
      views.showTablesOf(statements.get(index));
      List<String> before = definitions();
      try {
        lake.session().execute(statements.get(index));
      } catch (StatementException e) {
        throw e.mayLackRoom() && lake.session().memoryLimit().isLowered()
            ? e
            : failures.ofUsersSql(purpose, e);
      }
      if (!definitions().equals(before)) {
        throw LadingException.configuration(
            "Cannot " + purpose + ": on Iceberg it may only change the rows of that table.");
      }
    }
  }

  /** What a statement does to these would not reach the lake. */
  private List<String> definitions() {
    return lake.session()
        .query(
            """
            SELECT sql FROM duckdb_tables() WHERE NOT temporary
            UNION ALL SELECT sql FROM duckdb_views() WHERE NOT temporary AND NOT internal ORDER BY 1""",
            row -> row.getString(1));
  }

  private long count(Hooks.Check check) {
    try {
      return lake.session().query(check.sql(), row -> Hooks.Check.count(row.getString(1))).get(0);
    } catch (StatementException e) {
      throw failures.ofUsersSql("check " + check.call() + " of " + target.table(), e);
    }
  }
}
