package dev.lading.workbook;

import dev.lading.format.BrokenFileException;
import dev.lading.storage.Sealed;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.poifs.filesystem.FileMagic;
import org.jspecify.annotations.Nullable;

/** An open workbook of either format, whose cells read as {@link CellText} spells them. */
interface Book extends Closeable {
  record Tab(String name, boolean visible) {}

  /**
   * A row that has a value: its number from 1, and its cells from column A to its last value.
   *
   * @param numbers the columns whose cells are no text
   */
  record Line(int number, List<String> cells, BitSet numbers) {}

  /** One pass over a sheet. */
  interface Cursor extends AutoCloseable {
    @Nullable Line next() throws IOException;

    /** A width that the sheet says no row exceeds, once a row has been read. */
    default int declaredWidth() {
      return Integer.MAX_VALUE;
    }

    @Override
    default void close() throws IOException {}
  }

  List<Tab> tabs();

  Cursor rows(String sheet) throws IOException;

  /** Tells the format by the content. */
  static Book open(Path file) throws IOException {
    byte[] head;
    try (InputStream in = Sealed.read(file)) {
      head = in.readNBytes(64);
    }
    try {
      return switch (FileMagic.valueOf(head)) {
        case OOXML -> StreamedBook.open(file);
        case OLE2 -> LoadedBook.open(file);
        default -> throw new BrokenFileException("it is not an Excel workbook (.xlsx or .xls)");
      };
    } catch (EncryptedDocumentException e) {
      throw new BrokenFileException("the workbook is encrypted; save it without a password");
    } catch (IOException | RuntimeException e) {
      // POI reports a malformed file with unchecked exceptions of many kinds.
      throw damaged(e);
    }
  }

  static BrokenFileException damaged(Exception cause) {
    if (cause instanceof BrokenFileException broken) {
      return broken;
    }
    String reason = String.valueOf(cause.getMessage()).replaceAll("\\s+", " ");
    BrokenFileException broken =
        new BrokenFileException(
            "it is truncated, damaged or not an Excel workbook (" + reason + ")");
    broken.initCause(cause);
    return broken;
  }

  /** Sets a cell of a row that is read from left to right, unless it is empty. */
  static void put(List<String> cells, int column, String text) {
    if (!text.isEmpty()) {
      while (cells.size() <= column) {
        cells.add("");
      }
      cells.set(column, text);
    }
  }
}
