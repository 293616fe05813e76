package dev.lading.engine;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The rows of some files, as a query on the engine's session with the table's columns in order. */
public final class Rows {
  /** The last column of {@link Stored} rows, which tells each from all the others. */
  public static final String NUMBER = Sql.ownColumn("row");

  private final String query;
  private final List<Source> sources;
  private final Supplier<Audit> audit;
  private final boolean checked;
  private Optional<Stored> stored = Optional.empty();
  private long filtered;

  /**
   * What a second reading of the files has found.
   *
   * @param faithful whether the query's reading loses nothing
   * @param records how many there are before the filter, or -1 if they were not counted
   * @param filters whether the query may leave some of them out
   */
  record Audit(boolean faithful, long records, boolean filters) {
    static final Audit FAITHFUL = new Audit(true, -1, false);
    static final Audit FAILED = new Audit(false, -1, false);

    static Audit of(OptionalLong plainRecords) {
      return new Audit(plainRecords.isPresent(), plainRecords.orElse(-1), false);
    }

    /** Where DuckDB splits a file in another way, it may well lose rows with no error. */
    boolean agreesWith(long rows) {
      return faithful && (records < 0 || filters || records == rows);
    }
  }

  /**
   * Rows that wait in files, which are as quick to read again as a copy would be.
   *
   * @param isLarge whether comparing them in memory would take much of it
   */
  public record Stored(long count, boolean isLarge) {}

  /** A value was not proved as it loaded. What was written must be discarded. */
  public static final class UnprovedException extends Exception {
    private static final long serialVersionUID = 1L;

    final transient List<Source> sources;

    private UnprovedException(List<Source> sources) {
      super(null, null, false, false);
      this.sources = sources;
    }
  }

  private Rows(String query, List<Source> sources, Supplier<Audit> audit, boolean checked) {
    this.query = query;
    this.sources = sources;
    this.audit = audit;
    this.checked = checked;
  }

  static Rows toProve(String query, List<Source> sources, Supplier<Audit> audit) {
    return new Rows(query, sources, audit, false);
  }

  static Rows checked(String query, List<Source> sources) {
    return new Rows(query, sources, () -> Audit.FAITHFUL, true);
  }

  /** Rows that were proved before, and now wait in a table of the session. */
  public static Rows of(String query) {
    return checked(query, List.of());
  }

  public static Rows stored(String query, Stored stored) {
    Rows rows = of(query);
    rows.stored = Optional.of(stored);
    return rows;
  }

  public Optional<Stored> stored() {
    return stored;
  }

  /** The names of the files that the rows come from. */
  public List<String> files() {
    return sources.stream().map(Source::name).toList();
  }

  /** Has the writer run the query once, reading every column, and returns its count of rows. */
  public long writeWith(ToLongFunction<String> writer) throws UnprovedException {
    AtomicBoolean failed = new AtomicBoolean();
    Future<Audit> running =
        Workers.start(
            () -> {
              Audit found = audit.get();
              failed.set(!found.faithful());
              return found;
            });
    try {
      long rows = StatementWatch.unless(failed::get, () -> writer.applyAsLong(query));
      Audit found = Workers.await(running);
      if (!found.agreesWith(rows)) {
        throw new UnprovedException(sources);
      }
      filtered = found.records() < 0 ? 0 : found.records() - rows;
      return rows;
    } catch (StatementException e) {
      // A true failure, such as a full disk, comes again when the checked rows are written.
      if (checked) {
        throw e;
      }
      throw new UnprovedException(sources);
    } catch (LadingException e) {
      // A warehouse may refuse a row that checking would never have sent.
      if (e.fault() == Fault.REFUSED_FILE && !Workers.await(running).faithful()) {
        throw new UnprovedException(sources);
      }
      throw e;
    } finally {
      running.cancel(true);
    }
  }

  /** How many rows the query's filter left out, once it has been written. */
  long filtered() {
    return filtered;
  }
}
