package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Rivals;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Edits.Match;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The write strategies, as the edits of one transaction. */
public final class Strategies {
  private final Dialect dialect;
  private final Target target;
  private final WriteStrategy strategy;
  private final List<Column> columns;
  private final boolean replacesRows;

  /**
   * Prepares to write to a table that has the target's {@link Target#tableColumns}.
   *
   * @param replacesRows whether an upsert deletes and inserts a row. It then must fill every column
   */
  public Strategies(Dialect dialect, Target target, boolean replacesRows) {
    this.replacesRows = replacesRows;
    this.dialect = dialect;
    this.target = target;
    this.strategy = target.strategy();
    this.columns = target.tableColumns();
  }

  /** For the rows of unfinished records. They come before {@link #clear}. */
  public List<Retraction> retractions() {
    return target.replaced().rows().stream()
        .map(row -> new Retraction(dialect, target, row))
        .toList();
  }

  /** Takes out the rows that go whatever the batch holds. It comes before {@link #write}. */
  public void clear(Edits table) {
    if (strategy.type() == WriteStrategy.Type.OVERWRITE) {
      table.delete(everyRow());
    } else if (!target.replaced().files().isEmpty()) {
      String paths = each(target.replaced().files(), dialect::text, ", ");
      table.delete(
          "%s AND t.%s IN (%s)".formatted(everyRow(), name(Column.SOURCE_FILE.name()), paths));
    }
  }

  /**
   * Applies a batch that {@link Winners} has reduced.
   *
   * @param source a table's name or a query in brackets, with the target's columns
   */
  public void write(Edits table, String source) {
    Rivals rivals = target.replaced().rivals();
    if (rivals != null) {
      mend(table, source, rivals);
      return;
    }
    switch (strategy.type()) {
      case APPEND, OVERWRITE -> insert(table, source, "TRUE");
      case OVERWRITE_BY_PARTITION -> replace(table, anyPartition(source), source);
      case DELETE_THEN_INSERT -> replace(table, anyKey(source), source);
      case UPSERT_BY_KEY -> upsert(table, source, "");
      case UPSERT_BY_KEY_AND_TIMESTAMP -> upsert(table, source, " AND " + isNewer());
      case SCD2 -> {
        Instant now = Instant.now();
        openVersions(table, source, now);
        closeVersions(table, source, now);
      }
    }
  }

  /** A missing time is older than any other. The condition is never NULL. */
  static String isNewer(String one, String other) {
    return "(%1$s IS NOT NULL AND (%2$s IS NULL OR %1$s > %2$s))".formatted(one, other);
  }

  private void insert(Edits table, String source, String condition) {
    List<String> names = names(target.columns());
    table.insert(names, each(names, name -> "lading_s." + name, ", "), source, condition);
  }

  /** Gives the table that it would be if the rows had been good in their own file. */
  private void mend(Edits table, String source, Rivals rivals) {
    String isNewer = rivals.equals(Rivals.UNKNOWN) ? "TRUE" : isFrom(rivals.newer());
    if (strategy.type() == WriteStrategy.Type.UPSERT_BY_KEY) {
      upsert(table, source, " AND NOT " + isNewer);
      return;
    }
    boolean byKey = strategy.type() == WriteStrategy.Type.DELETE_THEN_INSERT;
    Match any = byKey ? anyKey(source) : anyPartition(source);
    String isOlder = " AND NOT %s AND NOT %s".formatted(isFrom(rivals.own()), isNewer);
    table.delete(new Match(any.source(), any.on(), isOlder));
    String same =
        byKey ? sameKey() : samePartition(index -> partitionOf("lading_s", partition().get(index)));
    insert(
        table,
        source,
        rivals.newer().isEmpty()
            ? "TRUE"
            : table.isUnmatched(new Match(source, same, " AND " + isNewer)));
  }

  /** The condition is never NULL. */
  private String isFrom(List<String> files) {
    return files.isEmpty()
        ? "FALSE"
        : "COALESCE(t.%s IN (%s), FALSE)"
            .formatted(name(Column.SOURCE_FILE.name()), each(files, dialect::text, ", "));
  }

  private void replace(Edits table, Match match, String source) {
    table.delete(match);
    insert(table, source, "TRUE");
  }

  private Match anyKey(String source) {
    String keys = "(SELECT DISTINCT %s FROM %s AS b)".formatted(String.join(", ", keys()), source);
    return new Match(keys, sameKey(), "");
  }

  private Match anyPartition(String source) {
    List<Column> by = partition();
    String partitions =
        IntStream.range(0, by.size())
            .mapToObj(index -> partitionOf("b", by.get(index)) + " AS p" + index)
            .collect(joining(", ", "(SELECT DISTINCT ", " FROM " + source + " AS b)"));
    return new Match(partitions, samePartition(index -> "lading_s.p" + index), "");
  }

  /** Rows with a NULL are a partition too. */
  private String samePartition(IntFunction<String> other) {
    List<Column> by = partition();
    return IntStream.range(0, by.size())
        .mapToObj(
            index ->
                dialect.same(
                    partitionOf("t", by.get(index)), other.apply(index), by.get(index).type()))
        .collect(joining(" AND ", "", " AND " + everyRow()));
  }

  private List<Column> partition() {
    return target.design().sink().partition().stream().map(this::column).toList();
  }

  /** An update keeps what else belongs to a row: other columns, and rows that refer to it. */
  private void upsert(Edits table, String source, String condition) {
    List<String> values = new ArrayList<>(names(target.columns()));
    values.removeAll(keys());
    Match match = new Match(source, sameKey(), condition);
    boolean replaces = replacesRows && !values.isEmpty();
    if (replaces) {
      table.delete(match);
    } else if (!values.isEmpty()) {
      table.copy(match, values);
    }
    boolean leavesNoMatch = replaces && condition.isEmpty();
    insert(
        table,
        source,
        leavesNoMatch ? "TRUE" : table.isUnmatched(new Match(source, sameKey(), "")));
  }

  /** Of several versions of a key, all but the newest are closed from the start. */
  private void openVersions(Edits table, String source, Instant now) {
    List<String> period = List.of(start(), end());
    List<String> values = new ArrayList<>(names(target.columns()));
    values.removeAll(period);
    String isNewest =
        "ROW_NUMBER() OVER (PARTITION BY %s ORDER BY lading_s.%s DESC NULLS LAST) = 1 OR %s"
            .formatted(
                each(keys(), key -> "lading_s." + key, ", "),
                timestamp(),
                each(keys(), key -> "lading_s." + key + " IS NULL", " OR "));
    String isCurrent = "%s AND t.%s IS NULL AND NOT %s".formatted(sameKey(), end(), isNewer());
    table.insert(
        Stream.concat(values.stream(), period.stream()).toList(),
        "%1$s, %2$s, CASE WHEN %3$s THEN NULL ELSE %2$s END"
            .formatted(
                each(values, name -> "lading_s." + name, ", "),
                dialect.instant(now),
                table.ranking(source, isNewest)),
        source,
        table.isUnmatched(new Match(source, isCurrent, "")));
  }

  /** It spares the version that was just opened, since the batch has none that is newer. */
  private void closeVersions(Edits table, String source, Instant now) {
    Match older =
        new Match(
            "(SELECT %1$s, MAX(%2$s) AS %2$s FROM %3$s AS b GROUP BY %1$s)"
                .formatted(String.join(", ", keys()), timestamp(), source),
            "%s AND t.%s IS NULL".formatted(sameKey(), end()),
            " AND " + isNewer());
    table.set(older, end(), dialect.instant(now));
  }

  private String sameKey() {
    return each(keys(), key -> "t." + key + " = lading_s." + key, " AND ") + " AND " + everyRow();
  }

  private String isNewer() {
    return isNewer("lading_s." + timestamp(), "t." + timestamp());
  }

  private String everyRow() {
    return dialect.everyRow("t", columns, target.design());
  }

  private String partitionOf(String alias, Column column) {
    return dialect.partitionOf(alias + "." + dialect.quote(column.name()), column.type());
  }

  private List<String> keys() {
    return strategy.key().stream().map(this::name).toList();
  }

  private String timestamp() {
    return name(requireNonNull(strategy.timestamp()));
  }

  private String start() {
    return name(requireNonNull(strategy.startTs()));
  }

  private String end() {
    return name(requireNonNull(strategy.endTs()));
  }

  private List<String> names(List<Column> some) {
    return some.stream().map(column -> dialect.quote(column.name())).toList();
  }

  private String name(String column) {
    return dialect.quote(column(column).name());
  }

  private Column column(String name) {
    return Column.find(columns, name).orElseThrow();
  }

  private static String each(List<String> names, UnaryOperator<String> phrase, String between) {
    return names.stream().map(phrase).collect(joining(between));
  }
}
