package dev.lading.warehouse.iceberg;

import dev.lading.engine.Scratch;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Extract;
import dev.lading.warehouse.Workbench;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Runs a task's SQL on DuckDB, over views of the lake's tables. */
record IcebergWorkbench(Lake lake, Scratch scratch, Failures failures) implements Workbench {
  /** Any other statement would change only the session, and so be lost without a word. */
  private static final Pattern FOR_THE_SESSION =
      Pattern.compile("(?is)SET\\s.*|CREATE\\s+(OR\\s+REPLACE\\s+)?TEMP(ORARY)?\\s.*");

  @Override
  public void execute(String sql, String purpose) {
    if (!FOR_THE_SESSION.matcher(sql).matches()) {
      throw LadingException.configuration(
          "Cannot %s: on Iceberg a task's statements may only SET, CREATE TEMPORARY, or change the rows of its own table."
              .formatted(purpose));
    }
    String query = sql.replaceFirst("(?is).*?\\sAS\\b", "");
    over(query, purpose, () -> lake.session().update(sql));
  }

  @Override
  public Extract extract(TableName owner, String query, Scratch into) {
    return over(query, "run the query", () -> Extract.of(lake.session(), query, into));
  }

  @Override
  public long read(
      TableName owner, String query, Scratch into, String purpose, ToLongFunction<String> work) {
    return over(query, purpose, () -> work.applyAsLong(Extract.exact(lake.session(), query)));
  }

  private <T> T over(String query, String purpose, Supplier<T> work) {
    try (Views views = new Views(lake, scratch)) {
      failures.run(() -> views.showTablesOf(query));
      return work.get();
    } catch (StatementException e) {
      throw failures.ofUsersSql(purpose, e);
    }
  }
}
