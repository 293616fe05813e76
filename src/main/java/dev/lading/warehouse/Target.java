package dev.lading.warehouse;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.LongRows;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a batch goes.
 *
 * @param columns those of the batch's rows. With none, the load only writes to the ledger and the
 *     audit tables
 * @param strategy with the columns that it needs all named. The rows are already reduced for it: an
 *     upsert gets one row for each key, and SCD2 one for each key and timestamp
 * @param replaced the earlier rows that the batch takes the place of
 * @param groupRows how many of its rows may be held in memory together
 * @param sequence that of the history from which the batch's files were chosen
 */
public record Target(
    TableName table,
    List<Column> columns,
    WriteStrategy strategy,
    TableDesign design,
    Hooks hooks,
    Replaced replaced,
    int groupRows,
    long sequence) {

  /** Adds rows to a table that has no design and no hooks. */
  public static Target appending(TableName table, List<Column> columns, long sequence) {
    WriteStrategy append = WriteStrategy.of(WriteStrategy.Type.APPEND);
    return new Target(
        table,
        columns,
        append,
        TableDesign.NONE,
        Hooks.NONE,
        Replaced.NOTHING,
        LongRows.GROUP_ROWS,
        sequence);
  }

  /** What the table is made or widened to hold: the batch's columns, and those that SCD2 fills. */
  public List<Column> tableColumns() {
    List<Column> all = new ArrayList<>(columns);
    if (strategy.type() == WriteStrategy.Type.SCD2 && !columns.isEmpty()) {
      Stream.of(requireNonNull(strategy.startTs()), requireNonNull(strategy.endTs()))
          .filter(name -> Column.find(columns, name).isEmpty())
          .forEach(name -> all.add(new Column(name, Scalar.TIMESTAMP)));
    }
    return all;
  }

  /**
   * The same target as a table stores it.
   *
   * @param names gives the columns that hold one of this target's, of which the last is complete
   */
  public Target renamed(List<Column> stored, Function<String, List<String>> names) {
    UnaryOperator<String> complete = name -> names.apply(name).get(names.apply(name).size() - 1);
    return new Target(
        table,
        stored,
        strategy.renamed(complete),
        design.renamed(names),
        hooks,
        replaced.renamed(complete),
        groupRows,
        sequence);
  }

  public Target withStrategy(WriteStrategy other) {
    return new Target(table, columns, other, design, hooks, replaced, groupRows, sequence);
  }

  public Target withGroupRows(int rows) {
    return new Target(table, columns, strategy, design, hooks, replaced, rows, sequence);
  }

  /** Whether the strategy compares no rows, so that they may go straight into the table. */
  public boolean onlyInserts() {
    return strategy.type() == WriteStrategy.Type.APPEND
        || strategy.type() == WriteStrategy.Type.OVERWRITE;
  }
}
