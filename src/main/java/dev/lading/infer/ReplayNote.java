package dev.lading.infer;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The end of a replay file's name, such as {@code -mdy-point}. It tells how the rows' own file was
 * spelled, if not as its table has recorded.
 */
public record ReplayNote(Set<DateOrder> orders, Set<DecimalMark> marks) {
  public static final ReplayNote NONE = new ReplayNote(Set.of(), Set.of());

  private static final Pattern IN_NAME =
      Pattern.compile("((?:-(?:dmy|mdy|point|comma)){0,4})\\.replay$");

  /** Empty unless it is a replay file. */
  public static Optional<ReplayNote> in(String fileName) {
    return IN_NAME
        .matcher(fileName)
        .results()
        .findFirst()
        .map(found -> found.group(1))
        .map(
            words ->
                new ReplayNote(
                    named(DateOrder.values(), words), named(DecimalMark.values(), words)));
  }

  public boolean isEmpty() {
    return orders.isEmpty() && marks.isEmpty();
  }

  public String suffix() {
    return Stream.<Enum<?>>concat(orders.stream().sorted(), marks.stream().sorted())
        .map(ReplayNote::word)
        .collect(joining());
  }

  @Nullable DateOrder orderOr(@Nullable DateOrder otherwise) {
    return only(orders, otherwise);
  }

  @Nullable DecimalMark markOr(@Nullable DecimalMark otherwise) {
    return only(marks, otherwise);
  }

  /** If the file had both ways, neither can be assumed. */
  private static <T> @Nullable T only(Set<T> noted, @Nullable T otherwise) {
    return noted.isEmpty() ? otherwise : noted.size() == 1 ? noted.iterator().next() : null;
  }

  private static <T extends Enum<T>> Set<T> named(T[] spellings, String words) {
    return Stream.of(spellings).filter(each -> words.contains(word(each))).collect(toSet());
  }

  private static String word(Enum<?> spelling) {
    return "-" + spelling.name().toLowerCase(Locale.ROOT);
  }
}
