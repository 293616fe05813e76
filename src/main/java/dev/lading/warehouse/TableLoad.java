package dev.lading.warehouse;

import dev.lading.engine.Rows;
import java.util.List;
import java.util.function.DoubleConsumer;

/** One attempt to load a batch. Closing it before the commit leaves no row behind. */
public interface TableLoad extends AutoCloseable {
  /** How many rows some files had, and how many of them a recipe's filter left. */
  record Kept(long read, long rows) {}

  /** Stages rows, and returns their count. After a failure the load can only be closed. */
  long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException;

  /**
   * Whether the rows must come all at once, as {@link Rows.Stored}, so that it need not hold them.
   */
  default boolean wantsStoredRows() {
    return false;
  }

  /**
   * In place of {@link #add}, where {@link Warehouse#readsOriginals}: has the warehouse read the
   * files by itself.
   */
  default Kept handOver(Originals originals, Recipe recipe) throws Originals.UnfitException {
    throw new Originals.UnfitException("the warehouse does not read files by itself.");
  }

  /** Takes rows with a recipe's inputs and {@link Recipe#ORDER}, and counts those that it keeps. */
  default long compute(Rows rows, Recipe recipe) throws Rows.UnprovedException {
    throw new UnsupportedOperationException();
  }

  /**
   * Does ahead of the commit as much of it as can still be undone, so that a batch that fails a
   * check does so before its YAML is saved. A caller may leave it out.
   *
   * @throws Hooks.UnmetException if a check fails
   */
  default void apply() {}

  /**
   * Applies the rows and writes the receipt, all or nothing. If another batch has been committed to
   * the table since the target's sequence, it fails with {@link Retries#conflict}, so that no file
   * can be loaded twice. A receipt with no files and no rows is written once, however often it
   * comes.
   *
   * @return the rows that the table had, plus those added to the load, less those that it now has
   * @throws Hooks.UnmetException if a check fails
   */
  long commit(Receipt receipt);

  /** What the report should say of a load that was committed. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  void close();
}
