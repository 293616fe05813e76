package dev.lading.load;

import dev.lading.engine.Batch;
import dev.lading.engine.Plan;
import dev.lading.engine.Rows;
import dev.lading.engine.Rules;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Source;
import dev.lading.engine.Sql;
import dev.lading.load.Intake.Accepted;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Replaced.Cell;
import dev.lading.warehouse.Replaced.CutRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out again which rows an earlier load made of the records that a writer had not finished.
 * Mostly there are none, since such a record is a reject unless it was cut in its last field.
 */
record CutRecords(Definition definition, Rules rules, Session session, Scratch scratch) {
  /** Their values in the {@code stored} columns, which a warehouse's own scripts may add to. */
  List<CutRow> rowsOf(Accepted file, List<Column> stored) {
    Source cut = file.cut();
    if (cut == null) {
      return List.of();
    }
    // That load has widened what it would. On its own, one of its strays would widen more.
    Batch batch =
        definition.batch(List.of(file.withSource(cut)), rules.withoutEvolution(), scratch);
    while (true) {
      Plan plan = batch.plan();
      try {
        List<CutRow> found = new ArrayList<>();
        for (Rows rows : plan.rows()) {
          rows.writeWith(query -> read(query, plan.columns(), stored, found));
        }
        return found;
      } catch (Rows.UnprovedException e) {
        batch.lookCloser(plan, e);
      }
    }
  }

  private long read(String query, List<Column> columns, List<Column> stored, List<CutRow> found) {
    List<Column> telling =
        columns.stream()
            .filter(column -> isTelling(column) && Column.find(stored, column.name()).isPresent())
            .toList();
    List<String> select = new ArrayList<>();
    for (Column column : telling) {
      select.add(Sql.name(column.name()) + (column.type() == Scalar.TIMESTAMP ? "" : "::VARCHAR"));
    }
    select.add("NULL");
    List<CutRow> rows =
        session.query(
            "SELECT %s FROM (%s)"
                .formatted(String.join(", ", select), Local.renamed(query, columns)),
            row -> new CutRow(cells(row, telling), telling.size() == stored.size()));
    found.addAll(rows);
    return rows.size();
  }

  private static List<Cell> cells(ResultSet row, List<Column> columns) throws SQLException {
    List<Cell> cells = new ArrayList<>();
    for (Column column : columns) {
      int place = cells.size() + 1;
      boolean instant = column.type() == Scalar.TIMESTAMP && row.getObject(place) != null;
      cells.add(
          new Cell(
              column,
              instant
                  ? row.getObject(place, OffsetDateTime.class).toInstant().toString()
                  : row.getString(place)));
    }
    return cells;
  }

  /** A script or a mask may give another value each time, and nested values cannot be compared. */
  private boolean isTelling(Column column) {
    boolean plain =
        column.type() instanceof Decimal
            || (column.type() instanceof Scalar type
                && type != Scalar.VARIANT
                && type != Scalar.BYTES);
    return plain
        && definition.rules().attributes().stream()
            .filter(attribute -> attribute.column().equalsIgnoreCase(column.name()))
            .allMatch(attribute -> attribute.script() == null && attribute.privacy() == null);
  }
}
