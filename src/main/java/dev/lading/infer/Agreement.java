package dev.lading.infer;

import dev.lading.project.DecimalMark;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of one record prove together. A mark is agreed if some prove it and none proves
 * another.
 *
 * @param hasDecimalCommas whether any does, whatever the others have
 */
record Agreement(@Nullable DecimalMark mark, boolean hasDecimalCommas) {
  static final Agreement NONE = new Agreement(null, false);

  static Agreement of(Collection<Evidence> fields) {
    List<ScalarEvidence> typed =
        fields.stream().map(field -> field.scalars).filter(each -> each.firstText == null).toList();
    List<DecimalMark> proved =
        typed.stream()
            .filter(column -> column.underPoint.identifier == null)
            .map(ScalarEvidence::provedMark)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return new Agreement(
        proved.size() == 1 ? proved.get(0) : null,
        typed.stream().anyMatch(ScalarEvidence::provesComma));
  }
}
