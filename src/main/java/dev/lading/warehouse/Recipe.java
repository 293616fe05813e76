package dev.lading.warehouse;

import dev.lading.engine.Program;
import dev.lading.engine.Rows;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import java.util.List;

/**
 * How a warehouse makes a target's rows from those of files, under the native loader.
 *
 * @param inputs the columns of the files' rows
 * @param steps in the warehouse's own SQL
 * @param reduced the target with the strategy that says which of the rows are left standing
 * @param inTurns whether each file has its turn, or all count as one
 */
public record Recipe(
    List<Column> inputs, List<Program.Step> steps, Target reduced, boolean inTurns) {
  /** The place of a row's file, and of the row, where the engine has read them. */
  public static final List<Column> ORDER =
      List.of(new Column("lading_turn", Scalar.LONG), new Column(Rows.NUMBER, Scalar.LONG));
}
