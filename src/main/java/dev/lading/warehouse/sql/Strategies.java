package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.Step.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The write strategies, as statements for one transaction. Each statement only adds, only removes
 * or only updates, so that their counts say how the table grew.
 */
public final class Strategies {
  private final Dialect dialect;
  private final String table;
  private final Target target;
  private final WriteStrategy strategy;
  private final List<Column> columns;
  private final boolean replacesRows;

  /**
   * Prepares to write to a table that has the target's {@link Target#tableColumns}.
   *
   * @param table its name, in SQL
   */
  public Strategies(Dialect dialect, String table, Target target) {
    this(dialect, table, target, false);
  }

  /** An upsert that replaces rows deletes and inserts them, so the batch must have every column. */
  Strategies(Dialect dialect, String table, Target target, boolean replacesRows) {
    this.replacesRows = replacesRows;
    this.dialect = dialect;
    this.table = table;
    this.target = target;
    this.strategy = target.strategy();
    this.columns = target.tableColumns();
  }

  /** For the rows of unfinished records. They come before {@link #clearing}. */
  public List<Retraction> retractions() {
    return target.replaced().rows().stream()
        .map(row -> new Retraction(dialect, table, target, row))
        .toList();
  }

  /** Takes out the rows that go whatever the batch holds. It comes before {@link #writing}. */
  public List<Step> clearing() {
    String delete = "DELETE FROM " + table + " AS t WHERE " + everyRow();
    if (strategy.type() == WriteStrategy.Type.OVERWRITE) {
      return List.of(step(Kind.REMOVES, delete));
    }
    if (target.replaced().files().isEmpty()) {
      return List.of();
    }
    String paths = target.replaced().files().stream().map(dialect::text).collect(joining(", "));
    String file = name(Column.SOURCE_FILE.name());
    return List.of(step(Kind.REMOVES, "%s AND t.%s IN (%s)".formatted(delete, file, paths)));
  }

  /**
   * Applies a batch that {@link Winners} has reduced.
   *
   * @param source a table's name or a query in brackets, with the target's columns
   */
  public List<Step> writing(String source, Instant now) {
    return switch (strategy.type()) {
      case APPEND, OVERWRITE -> List.of(insert(source, ""));
      case OVERWRITE_BY_PARTITION -> List.of(deletePartitions(source), insert(source, ""));
      case DELETE_THEN_INSERT -> List.of(deleteKeys(source), insert(source, ""));
      case UPSERT_BY_KEY -> upsert(source, "");
      case UPSERT_BY_KEY_AND_TIMESTAMP -> upsert(source, " AND " + isNewer());
      case SCD2 -> List.of(openVersions(source, now), closeVersions(source, now));
    };
  }

  /** A missing time is older than any other. The condition is never NULL. */
  static String isNewer(String one, String other) {
    return "(%1$s IS NOT NULL AND (%2$s IS NULL OR %1$s > %2$s))".formatted(one, other);
  }

  private Step insert(String source, String condition) {
    List<String> names = names(target.columns());
    return insert(names, each(names, name -> "lading_s." + name, ", "), source, condition);
  }

  private Step insert(List<String> names, String values, String source, String condition) {
    return step(
        Kind.ADDS,
        "INSERT INTO %s (%s) SELECT %s FROM %s AS lading_s%s"
            .formatted(table, String.join(", ", names), values, source, condition));
  }

  private Step deleteKeys(String source) {
    String keys = "(SELECT DISTINCT %s FROM %s AS b)".formatted(String.join(", ", keys()), source);
    return merge(Kind.REMOVES, keys, sameKey(), " THEN DELETE");
  }

  /** Rows with a NULL are a partition too. */
  private Step deletePartitions(String source) {
    List<Column> by = target.design().sink().partition().stream().map(this::column).toList();
    String partitions =
        IntStream.range(0, by.size())
            .mapToObj(index -> partitionOf("b", by.get(index)) + " AS p" + index)
            .collect(joining(", ", "(SELECT DISTINCT ", " FROM " + source + " AS b)"));
    String same =
        IntStream.range(0, by.size())
            .mapToObj(
                index ->
                    dialect.same(
                        partitionOf("t", by.get(index)),
                        "lading_s.p" + index,
                        by.get(index).type()))
            .collect(joining(" AND "));
    return merge(Kind.REMOVES, partitions, same + " AND " + everyRow(), " THEN DELETE");
  }

  /** An update keeps what else belongs to a row: other columns, and rows that refer to it. */
  private List<Step> upsert(String source, String condition) {
    List<String> values = new ArrayList<>(names(target.columns()));
    values.removeAll(keys());
    Step insert = insert(source, unless(sameKey()));
    if (values.isEmpty()) {
      return List.of(insert);
    }
    if (replacesRows) {
      return List.of(
          merge(Kind.REMOVES, source, sameKey(), condition + " THEN DELETE"),
          condition.isEmpty() ? insert(source, "") : insert);
    }
    String update = " THEN UPDATE SET " + each(values, name -> name + " = lading_s." + name, ", ");
    return List.of(merge(Kind.PLAIN, source, sameKey(), condition + update), insert);
  }

  /** Of several versions of a key, all but the newest are closed from the start. */
  private Step openVersions(String source, Instant now) {
    List<String> period = List.of(start(), end());
    List<String> values = new ArrayList<>(names(target.columns()));
    values.removeAll(period);
    String isNewest =
        "ROW_NUMBER() OVER (PARTITION BY %s ORDER BY lading_s.%s DESC NULLS LAST) = 1 OR %s"
            .formatted(
                each(keys(), key -> "lading_s." + key, ", "),
                timestamp(),
                each(keys(), key -> "lading_s." + key + " IS NULL", " OR "));
    return insert(
        Stream.concat(values.stream(), period.stream()).toList(),
        "%1$s, %2$s, CASE WHEN %3$s THEN NULL ELSE %2$s END"
            .formatted(
                each(values, name -> "lading_s." + name, ", "), dialect.instant(now), isNewest),
        source,
        unless("%s AND t.%s IS NULL AND NOT %s".formatted(sameKey(), end(), isNewer())));
  }

  /** It spares the version that was just opened, since the batch has none that is newer. */
  private Step closeVersions(String source, Instant now) {
    return merge(
        Kind.PLAIN,
        "(SELECT %1$s, MAX(%2$s) AS %2$s FROM %3$s AS b GROUP BY %1$s)"
            .formatted(String.join(", ", keys()), timestamp(), source),
        "%s AND t.%s IS NULL".formatted(sameKey(), end()),
        " AND %s THEN UPDATE SET %s = %s".formatted(isNewer(), end(), dialect.instant(now)));
  }

  /** MERGE is the one way to join in an update or a delete that all the warehouses have. */
  private Step merge(Kind kind, String source, String match, String action) {
    return step(
        kind,
        "MERGE INTO %s AS t USING %s AS lading_s ON %s WHEN MATCHED%s"
            .formatted(table, source, match, action));
  }

  private String unless(String match) {
    return " WHERE NOT EXISTS (SELECT 1 FROM %s AS t WHERE %s)".formatted(table, match);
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

  private Step step(Kind kind, String sql) {
    return new Step(kind, sql, "write to " + target.table());
  }

  private static String each(List<String> names, UnaryOperator<String> phrase, String between) {
    return names.stream().map(phrase).collect(joining(between));
  }
}
