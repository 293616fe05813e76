package dev.lading.project;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What evolution decided for a table whose file cannot be edited. It holds the attributes as they
 * were declared too, so that it can tell what a person has changed since, and yield.
 */
record Overlay(List<Attribute> declared, List<Attribute> evolved) {
  Overlay {
    declared = Records.list(declared);
    evolved = Records.list(evolved);
  }

  /** Keeps only what evolution decides, since other keys may hold the values of variables. */
  static Overlay between(List<Attribute> declared, List<Attribute> evolved) {
    return new Overlay(shapes(declared), shapes(evolved));
  }

  /** Makes the same changes to attributes that may have been edited since. */
  List<Attribute> applyTo(List<Attribute> current) {
    Map<String, Attribute> before = byName(declared);
    Map<String, Attribute> after = byName(evolved);
    Map<String, Attribute> now = byName(current);
    Set<String> spellings = new HashSet<>();
    current.stream()
        .filter(attribute -> !after.containsKey(attribute.name()))
        .forEach(attribute -> spellings.add(folded(attribute)));

    List<Attribute> result = new ArrayList<>();
    Map<String, List<Attribute>> addedAfter = new HashMap<>();
    List<Attribute> added = result;
    for (Attribute attribute : evolved) {
      if (now.containsKey(attribute.name())) {
        added = addedAfter.computeIfAbsent(attribute.name(), name -> new ArrayList<>());
      } else if (!before.containsKey(attribute.name()) && !spellings.contains(folded(attribute))) {
        added.add(attribute);
      }
    }
    for (Attribute attribute : current) {
      Attribute decided = after.get(attribute.name());
      result.add(
          decided == null ? attribute : merge(attribute, before.get(attribute.name()), decided));
      result.addAll(requireNonNullElse(addedAfter.remove(attribute.name()), List.of()));
    }
    return result;
  }

  static Map<String, Attribute> byName(List<Attribute> attributes) {
    Map<String, Attribute> named = new HashMap<>();
    attributes.forEach(attribute -> named.putIfAbsent(attribute.name(), attribute));
    return named;
  }

  private static Attribute merge(Attribute now, @Nullable Attribute before, Attribute after) {
    if (before == null || !now.type().equals(before.type()) || now.array() != before.array()) {
      // The person has declared the type since. Only a struct can still gain fields.
      return now.type().equals("struct") && after.type().equals("struct")
          ? now.withAttributes(
              new Overlay(before == null ? List.of() : before.attributes(), after.attributes())
                  .applyTo(now.attributes()))
          : now;
    }
    boolean flattened = !after.type().equals(before.type()) && after.attributes().isEmpty();
    return now.withType(after.type())
        .withArray(after.array())
        .withRename(Objects.equals(now.rename(), before.rename()) ? after.rename() : now.rename())
        .withDateOrder(now.dateOrder() == before.dateOrder() ? after.dateOrder() : now.dateOrder())
        .withDecimalMark(
            now.decimalMark() == before.decimalMark() ? after.decimalMark() : now.decimalMark())
        .withAttributes(
            flattened
                ? List.of()
                : new Overlay(before.attributes(), after.attributes()).applyTo(now.attributes()));
  }

  private static String folded(Attribute attribute) {
    return attribute.name().strip().toLowerCase(Locale.ROOT);
  }

  private static List<Attribute> shapes(List<Attribute> attributes) {
    return attributes.stream()
        .map(attribute -> attribute.shape().withAttributes(shapes(attribute.attributes())))
        .toList();
  }
}
