package dev.lading.warehouse.sql;

import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The tables in which one attempt's rows wait for its commit. */
final class Stages {
  private final Backend backend;
  private final Supplier<TableName> names;
  private final List<TableName> made = new ArrayList<>();

  Stages(Backend backend, Supplier<TableName> names) {
    this.backend = backend;
    this.names = names;
  }

  /** Within a transaction it is a temporary table, which has no schema. */
  TableName create(List<Column> columns) {
    List<Column> optional =
        columns.stream().map(each -> new Column(each.name(), each.type())).toList();
    if (backend.mode() != Backend.Mode.STAGED) {
      return temporary("(" + backend.dialect().definitions(optional) + ")");
    }
    TableName stage = names.get();
    made.add(stage);
    backend.createStage(stage, optional);
    return stage;
  }

  /** For rows of a table that exists, and whose columns may have types that Lading does not. */
  TableName createLike(TableName table, List<Column> columns, CoarseColumns coarse) {
    Dialect dialect = backend.dialect();
    List<String> select = new ArrayList<>();
    for (Column column : columns) {
      String name = dialect.quote(column.name());
      select.add(
          coarse.contains(column)
              ? dialect.cast(name, column.type(), column.type()) + " AS " + name
              : name);
    }
    return createLike(
        "SELECT %s FROM %s".formatted(String.join(", ", select), dialect.table(table)));
  }

  /** A temporary table for a query's rows. */
  TableName createLike(String query) {
    return temporary(backend.shapedLike(query));
  }

  void dropAllBut(TableName kept) {
    made.stream().filter(stage -> !stage.equals(kept)).forEach(backend::dropStage);
    made.retainAll(List.of(kept));
  }

  /** Temporary tables go before the commit; a rollback takes them by itself. */
  void dropTemporary() {
    if (backend.mode() != Backend.Mode.STAGED) {
      made.forEach(backend::dropStage);
    }
  }

  void dropLasting() {
    staging(false);
    try {
      if (backend.mode() == Backend.Mode.STAGED) {
        made.forEach(backend::dropStage);
      }
    } catch (LadingException e) {
      // The run after the target's next commit sweeps up what is left.
    }
    made.clear();
  }

  private TableName temporary(String definition) {
    TableName stage = new TableName("", names.get().table());
    made.add(stage);
    staging(true);
    backend.execute(
        "CREATE TEMPORARY TABLE " + backend.dialect().table(stage) + " " + definition,
        "create a temporary table");
    return stage;
  }

  private void staging(boolean stages) {
    if (backend.mode() == Backend.Mode.EXCLUSIVE) {
      backend.session().memoryLimit().staging(stages);
    }
  }
}
