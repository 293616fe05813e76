package dev.lading.warehouse;

import dev.lading.engine.Scratch;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What a warehouse does for a task: it runs the user's own statements and queries. */
public interface Workbench {
  /**
   * A query as the source of a write.
   *
   * @param target gives the target for the query's columns
   * @param names the tables that it reads, as far as its text shows
   */
  record Selection(
      TableName table, String query, List<TableName> names, Function<List<Column>, Target> target) {
    /** The query as a relation. The line break ends a comment on its last line. */
    public static String relation(String query) {
      return "(" + query + "\n) AS q";
    }
  }

  /** A load that has its rows, and waits for its commit. */
  record Filled(TableLoad load, long rows) {}

  /** Runs a statement that commits by itself. */
  void execute(String sql, String purpose);

  /** Brings a query's result to a local file, for another warehouse or for files. */
  Extract extract(TableName owner, String query, Scratch scratch);

  /**
   * Hands some work a query for the same result on the warehouse's session, and returns its count.
   * Where DuckDB runs the user's query, nothing is stored on the way.
   *
   * @param purpose the work's, as an error would begin: "Cannot " and then this
   */
  long read(
      TableName owner, String query, Scratch scratch, String purpose, ToLongFunction<String> work);

  /** Starts a write whose rows never leave the warehouse, if it can do that. */
  default Optional<Filled> fill(Selection selection) {
    return Optional.empty();
  }
}
