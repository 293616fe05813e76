package dev.lading.warehouse.sql;

import dev.lading.warehouse.sql.Step.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Edits to a table of the engine's own database, in statements that join nothing large.
 *
 * @param marksTable whether the table's rows are marked too. That takes a scan of all their
 *     numbers, where a join with a small batch reads only the range of its keys
 * @param reinsertion null where rows are to be updated in place
 */
record MarkedStatements(
    Statements plain, Marker marker, boolean marksTable, @Nullable Reinsertion reinsertion)
    implements Edits {

  @Override
  public void delete(String condition) {
    plain.delete(condition);
  }

  @Override
  public void delete(Match match) {
    if (marksTable) {
      plain.delete(isMatched(match));
    } else {
      plain.delete(match);
    }
  }

  @Override
  public void set(Match match, String column, String value) {
    if (marksTable) {
      plain.run(
          Kind.PLAIN,
          "UPDATE %s AS t SET %s = %s WHERE %s"
              .formatted(plain.table(), column, value, isMatched(match)));
    } else {
      plain.set(match, column, value);
    }
  }

  @Override
  public void copy(Match match, List<String> columns) {
    if (reinsertion == null) {
      plain.copy(match, columns);
    } else {
      reinsertion.copy(match, columns, this);
    }
  }

  @Override
  public void insert(List<String> columns, String values, String source, String condition) {
    plain.insert(columns, values, source, condition);
  }

  @Override
  public String isUnmatched(Match match) {
    return marker.isUnmatched(plain.table(), match);
  }

  @Override
  public String ranking(String source, String condition) {
    return marker.ranking(source, condition);
  }

  private String isMatched(Match match) {
    return marker.isMatched(plain.table(), match, "t." + DuckDbDialect.ROW_NUMBER);
  }
}
