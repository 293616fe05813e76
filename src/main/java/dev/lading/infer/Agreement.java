package dev.lading.infer;

import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of one record prove together. A spelling is agreed if some prove it and none
 * proves another.
 *
 * @param hasDecimalCommas whether any does, whatever the others have
 */
record Agreement(@Nullable DateOrder order, @Nullable DecimalMark mark, boolean hasDecimalCommas) {
  static final Agreement NONE = new Agreement(null, null, false);

  static Agreement of(Collection<Evidence> fields) {
    List<ScalarEvidence> typed =
        fields.stream().map(field -> field.scalars).filter(each -> each.firstText == null).toList();
    return new Agreement(
        agreed(typed, ScalarEvidence::provedOrder),
        agreed(typed, ScalarEvidence::provedMark),
        typed.stream().anyMatch(ScalarEvidence::provesComma));
  }

  private static <T> @Nullable T agreed(
      List<ScalarEvidence> columns, Function<ScalarEvidence, @Nullable T> proof) {
    List<T> proved =
        columns.stream()
            .filter(column -> column.underPoint.identifier == null)
            .map(proof)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return proved.size() == 1 ? proved.get(0) : null;
  }
}
