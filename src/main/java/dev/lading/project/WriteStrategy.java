package dev.lading.project;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a batch meets the rows that a table already has.
 *
 * @param types a condition for each strategy, which chooses for each file in place of {@code type}
 */
public record WriteStrategy(
    Type type,
    Map<Type, String> types,
    List<String> key,
    @Nullable String timestamp,
    @Nullable MergeOn on,
    @Nullable String startTs,
    @Nullable String endTs,
    @Nullable String queryFilter) {

  private static final String KEY = "writeStrategy.key";
  private static final String TIMESTAMP = "writeStrategy.timestamp";
  private static final String PARTITION = "sink.partition";

  /** The strategies. */
  public enum Type {
    APPEND,
    OVERWRITE,
    OVERWRITE_BY_PARTITION,
    UPSERT_BY_KEY,
    UPSERT_BY_KEY_AND_TIMESTAMP,
    DELETE_THEN_INSERT,
    SCD2;

    /** The keys of the YAML without which it cannot run. */
    public List<String> needs() {
      return switch (this) {
        case APPEND, OVERWRITE -> List.of();
        case OVERWRITE_BY_PARTITION -> List.of(PARTITION);
        case UPSERT_BY_KEY, DELETE_THEN_INSERT -> List.of(KEY);
        case UPSERT_BY_KEY_AND_TIMESTAMP, SCD2 -> List.of(KEY, TIMESTAMP);
      };
    }
  }

  /** Whether the batch, too, is first reduced to one row for each key. */
  public enum MergeOn {
    TARGET,
    SOURCE_AND_TARGET
  }

  public WriteStrategy {
    type = requireNonNullElse(type, Type.APPEND);
    types = Records.map(types);
    key = Records.list(key);
  }

  public static WriteStrategy of(Type type) {
    return Records.blank(WriteStrategy.class).withType(type);
  }

  /** The columns that one of {@link Type#needs} names. */
  List<String> columns(String needed, Sink sink) {
    return switch (needed) {
      case KEY -> key;
      case TIMESTAMP -> Stream.ofNullable(timestamp).toList();
      default -> sink.partition();
    };
  }

  /** Those of {@link Type#needs} that the YAML leaves out. */
  public List<String> missingKeys(Sink sink) {
    return type.needs().stream().filter(needed -> columns(needed, sink).isEmpty()).toList();
  }

  /** Whether the same files in another order may give another table. */
  public boolean dependsOnOrder() {
    return type != Type.APPEND || !types.isEmpty();
  }

  public WriteStrategy withType(Type type) {
    return Records.with(this, "type", type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WriteStrategy that && Records.values(this).equals(Records.values(that));
  }

  @Override
  public int hashCode() {
    return Records.values(this).hashCode();
  }

  public WriteStrategy withPeriod(String start, String end) {
    return new WriteStrategy(type, types, key, timestamp, on, start, end, queryFilter);
  }

  /** The same strategy, with another name for each column that it mentions. */
  public WriteStrategy renamed(UnaryOperator<String> name) {
    return new WriteStrategy(
        type,
        types,
        key.stream().map(name).toList(),
        timestamp == null ? null : name.apply(timestamp),
        on,
        startTs == null ? null : name.apply(startTs),
        endTs == null ? null : name.apply(endTs),
        queryFilter);
  }
}
