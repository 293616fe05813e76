package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.format.DelimitedReader;
import dev.lading.format.DelimitedShape;
import dev.lading.infer.LaterHeader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses delimited text whose columns change places part of the way down. */
final class HeaderGuard extends ForwardingReader {
  private final DelimitedReader rows;
  private final LaterHeader header;
  private final @Nullable String secondTable;
  private List<String> previous = List.of();
  private long previousLine;
  private boolean belowTable;

  /** It is 0 unless the previous row was of names. */
  private long lineAfterNames;

  /** Watches as far as the text of a second table's header, below which nothing loads. */
  HeaderGuard(DelimitedReader rows, DelimitedShape shape, @Nullable String secondTable) {
    super(rows);
    this.rows = rows;
    this.header = new LaterHeader(shape.names());
    this.secondTable = secondTable;
    this.previousLine = shape.titleRows() + (shape.header() ? 1L : 0L);
  }

  @Override
  public boolean next() throws IOException {
    if (!super.next()) {
      refuseIfBelowNames(line() > lineAfterNames);
      return false;
    }
    belowTable = belowTable || (secondTable != null && secondTable.equals(text()));
    boolean names = !belowTable && header.isIn(rows.cells(), previous, line() > previousLine + 1);
    refuseIfBelowNames(line() > lineAfterNames || !names);
    lineAfterNames = names ? line() + text().lines().count() : 0;
    previous = rows.cells();
    previousLine = line();
    return true;
  }

  /**
   * Names with no record below them are values, as in a ranking. A blank line counts as a record,
   * since it stands for one in a file that {@link Sieve} has parted.
   */
  private void refuseIfBelowNames(boolean record) throws BrokenFileException {
    if (record && lineAfterNames > 0) {
      throw new BrokenFileException(
          "line %s is a header with the columns in another order, so the rows below it would load into the wrong ones; give them a file of their own"
              .formatted(previousLine));
    }
  }
}
