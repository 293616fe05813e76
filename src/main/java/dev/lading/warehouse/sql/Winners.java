package dev.lading.warehouse.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.project.WriteStrategy;
import dev.lading.project.WriteStrategy.MergeOn;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.warehouse.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a batch to the rows that its strategy would leave standing. A batch may come in turns,
 * such as files, and then one write of the winners does what a write for each turn would.
 */
public record Winners(Dialect dialect, Target target) {
  /** Whether a key that comes twice in one turn keeps only one of its rows. */
  public static boolean keepsOnePerKey(WriteStrategy strategy) {
    return switch (strategy.type()) {
      case APPEND, OVERWRITE, OVERWRITE_BY_PARTITION -> false;
      case DELETE_THEN_INSERT -> strategy.on() == MergeOn.SOURCE_AND_TARGET;
      case UPSERT_BY_KEY, UPSERT_BY_KEY_AND_TIMESTAMP, SCD2 -> true;
    };
  }

  /**
   * A query for the winners, with all the source's columns and perhaps more.
   *
   * @param source a table's name or a query in brackets
   * @param turn the source's column that numbers the turns, or null if there is only one
   * @param preference an ORDER BY list that puts first the row that wins a tie within a turn
   */
  public String query(String source, @Nullable String turn, String preference) {
    String rows = source;
    for (Test test : tests(turn, preference)) {
      rows = test.filter(rows, "");
    }
    return "SELECT * FROM %s AS w".formatted(rows);
  }

  /** A query for one column of all the other rows. */
  public String losers(String column, String source, @Nullable String turn, String preference) {
    List<String> losers = new ArrayList<>();
    String rows = source;
    for (Test test : tests(turn, preference)) {
      losers.add("SELECT %s FROM %s AS w".formatted(column, test.filter(rows, "NOT ")));
      rows = test.filter(rows, "");
    }
    return losers.isEmpty()
        ? "SELECT %s FROM %s AS w WHERE FALSE".formatted(column, source)
        : String.join(" UNION ALL ", losers);
  }

  /** A condition, never NULL, that a row must meet among those that met the ones before. */
  private record Test(String condition, String flag) {
    String filter(String rows, String negation) {
      return "(SELECT * FROM (SELECT *, (%1$s) AS %2$s FROM %3$s AS w) AS w WHERE %4$s%2$s)"
          .formatted(condition, flag, rows, negation);
    }
  }

  private List<Test> tests(@Nullable String turn, String preference) {
    List<Test> tests = new ArrayList<>();
    if (keepsOnePerKey(target.strategy())) {
      String newest = target.strategy().timestamp() == null ? "" : newestFirst() + ", ";
      String isFirst =
          "ROW_NUMBER() OVER (PARTITION BY %s%s ORDER BY %s%s) = 1"
              .formatted(keys(), turn == null ? "" : ", " + turn, newest, preference);
      tests.add(new Test(orKeyless(isFirst), "lading_first"));
    }
    Optional.ofNullable(turn)
        .flatMap(this::outlastsLaterTurns)
        .ifPresent(lasts -> tests.add(new Test(lasts, "lading_lasts")));
    return tests;
  }

  /** For rows that come in no order, as a query's do. Their values settle a tie. */
  public String of(String source) {
    return query(source, null, byValue());
  }

  /** A query for one column of the rows that {@link #of} leaves out. It sorts only rivals. */
  String losers(String column, String source) {
    String rivals =
        "(SELECT * FROM %1$s AS w SEMI JOIN (SELECT %2$s FROM %1$s AS w GROUP BY %2$s HAVING COUNT(*) > 1) AS shared USING (%2$s))";
    return losers(column, rivals.formatted(source, keys()), null, byValue());
  }

  private String byValue() {
    return list(
        target.columns().stream()
            .filter(
                column ->
                    column.type() instanceof DataType.Decimal
                        || (column.type() instanceof DataType.Scalar
                            && column.type() != DataType.Scalar.VARIANT))
            .map(Column::name)
            .toList());
  }

  private Optional<String> outlastsLaterTurns(String turn) {
    String isLast = turn + " = MAX(" + turn + ") OVER (%s)";
    String byKey = "PARTITION BY " + keys();
    return Optional.ofNullable(
        switch (target.strategy().type()) {
          case APPEND -> null;
          case OVERWRITE -> isLast.formatted("");
          case OVERWRITE_BY_PARTITION ->
              isLast.formatted("PARTITION BY " + list(target.design().sink().partition()));
          case UPSERT_BY_KEY, DELETE_THEN_INSERT -> orKeyless(isLast.formatted(byKey));
          case UPSERT_BY_KEY_AND_TIMESTAMP ->
              orKeyless(
                  "ROW_NUMBER() OVER (%s ORDER BY %s, %s) = 1"
                      .formatted(byKey, newestFirst(), turn));
          case SCD2 -> orKeyless(isNewVersion(byKey + " ORDER BY " + turn));
        });
  }

  private String isNewVersion(String window) {
    String before =
        "MAX(%s) OVER (%s ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
            .formatted(timestamp(), window);
    return "ROW_NUMBER() OVER (%s) = 1 OR %s"
        .formatted(window, Strategies.isNewer(timestamp(), before));
  }

  /** A NULL in a key matches nothing, so its row has no rival. */
  private String orKeyless(String condition) {
    return target.strategy().key().stream()
        .map(key -> " OR " + name(key) + " IS NULL")
        .collect(joining("", condition, ""));
  }

  private String newestFirst() {
    return timestamp() + " DESC NULLS LAST";
  }

  private String timestamp() {
    return name(requireNonNull(target.strategy().timestamp()));
  }

  private String keys() {
    return list(target.strategy().key());
  }

  private String list(List<String> names) {
    return names.stream().map(this::name).collect(joining(", "));
  }

  private String name(String column) {
    return dialect.quote(Column.find(target.columns(), column).map(Column::name).orElse(column));
  }
}
