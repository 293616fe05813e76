package dev.lading.infer;

import dev.lading.project.DecimalMark;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of one record prove of their decimal mark. One is agreed if some prove it and
 * none proves another. A column with a few words among its numbers is enough to raise a doubt, but
 * not to settle one.
 *
 * @param mark by the columns that have no words
 * @param likelyMark by those too
 * @param hasDecimalCommas whether any has, whatever the others have
 */
record Agreement(
    @Nullable DecimalMark mark, @Nullable DecimalMark likelyMark, boolean hasDecimalCommas) {
  static final Agreement NONE = new Agreement(null, null, false);

  static Agreement of(Collection<Evidence> fields) {
    List<ScalarEvidence> mostlyTyped =
        fields.stream()
            .map(field -> field.scalars)
            .filter(each -> 2 * each.texts <= each.values)
            .toList();
    DecimalMark mark = agreed(mostlyTyped.stream().filter(each -> each.texts == 0).toList());
    return new Agreement(
        mark,
        mark == null ? agreed(mostlyTyped) : mark,
        mostlyTyped.stream().anyMatch(ScalarEvidence::provesComma));
  }

  private static @Nullable DecimalMark agreed(List<ScalarEvidence> columns) {
    List<DecimalMark> proved =
        columns.stream()
            .filter(column -> column.underPoint.identifier == null)
            .map(ScalarEvidence::provedMark)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return proved.size() == 1 ? proved.get(0) : null;
  }
}
