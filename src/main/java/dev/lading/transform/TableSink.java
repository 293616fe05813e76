package dev.lading.transform;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.Rows;
import dev.lading.engine.Scratch;
import dev.lading.error.LadingException;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Settings;
import dev.lading.project.Task;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.warehouse.ColumnChange;
import dev.lading.warehouse.Expectations;
import dev.lading.warehouse.Extract;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Replaced;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.TableLoad;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.Workbench.Filled;
import dev.lading.warehouse.Workbench.Selection;
import dev.lading.warehouse.Writing;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.QueryRows;
import java.util.List;
import java.util.Optional;

/**
 * Brings a task's rows to its table, by the path of a load's rows from the write strategy on.
 *
 * @param source where the query runs
 * @param home where the table is
 */
record TableSink(Compiled task, Warehouse source, Warehouse home, Writing writing) {
  static TableSink of(
      Compiled task,
      Warehouse source,
      Warehouse home,
      Expectations expectations,
      Settings settings) {
    DeclaredTask declared = task.declared();
    Task keys = declared.task();
    TableDesign design =
        TableDesign.of(
            declared.sink(),
            keys.comment(),
            keys.tags(),
            keys.attributes(),
            keys.acl(),
            keys.rls());
    Hooks hooks = new Hooks(task.presql(), task.postsql(), expectations.binding());
    return new TableSink(
        task, source, home, Writing.of(task.table(), declared.strategy(), design, hooks, settings));
  }

  /** Fails if the strategy names a column that is not among these. */
  void check(List<String> names) {
    writing.target(
        names.stream().map(name -> new Column(name, DataType.Scalar.STRING)).toList(),
        Replaced.NOTHING,
        0);
  }

  /** Runs the query into a load, which follows the table's commit of that number. */
  Filled fill(long sequence, Scratch scratch) {
    Selection selection =
        new Selection(
            task.table(),
            requireNonNull(task.query()),
            task.queryReads(),
            columns -> writing.target(fitting(columns), Replaced.NOTHING, sequence));
    return (home.equals(source) ? source.workbench().fill(selection) : Optional.<Filled>empty())
        .orElseGet(() -> carry(selection, scratch));
  }

  /** Takes the rows through this machine. */
  private Filled carry(Selection selection, Scratch scratch) {
    Extract extract = source.workbench().extract(task.table(), selection.query(), scratch);
    Target target = selection.target().apply(extract.columns());
    String rows =
        "SELECT %s, %s FROM (%s)"
            .formatted(
                DuckDbDialect.TEMPORARY.list(target.columns()), Rows.NUMBER, extract.typed());
    QueryRows winners = QueryRows.winning(home.session(), target, rows, extract.count());
    TableLoad load = home.begin(target);
    try {
      return new Filled(
          load, load.add(Rows.stored(winners.query(), winners.stored()), share -> {}));
    } catch (Rows.UnprovedException e) {
      throw new IllegalStateException("Rows of a query need no proof", e);
    } catch (RuntimeException e) {
      load.close();
      throw e;
    }
  }

  private List<Column> fitting(List<Column> columns) {
    List<Column> live = home.columns(task.table()).orElse(List.of());
    for (Column column : columns) {
      try {
        ColumnChange.between(task.table(), live, List.of(column));
      } catch (LadingException misfit) {
        throw LadingException.configuration(
            "The query gives %s as %s, which that column of %s cannot become. Cast it, or drop the table."
                .formatted(column.name(), column.type(), task.table()));
      }
    }
    return columns;
  }
}
