package dev.lading.infer;

import dev.lading.project.Attribute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds where a file's fields and a private table's attributes do not meet, at any depth. */
public final class Mismatch {
  private final List<String> lacked = new ArrayList<>();
  private final List<String> unknown = new ArrayList<>();

  private Mismatch() {}

  /** Why a file's names may be private values, if they may: it may have no header. */
  public static Optional<String> stranger(FieldMatcher table, Evidence file) {
    List<String> names = file.names();
    return names.isEmpty()
            || Arrays.stream(table.match(names)).anyMatch(match -> match != FieldMatcher.NONE)
        ? Optional.empty()
        : Optional.of(
            "it names none of the table's attributes; check its header and its separator, and leave out --clean for a file that has no header");
  }

  /** Why a new field may be a private one under another name, if one may. */
  public static Optional<String> renamedPrivate(List<Attribute> attributes, Evidence file) {
    Mismatch found = new Mismatch();
    found.compare(attributes, List.of(file), "");
    return found.lacked.isEmpty() || found.unknown.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "it lacks the private field %s and has the new field %s, which may be that one renamed. Add the new fields to the YAML, with privacy where they need it"
                .formatted(found.lacked.get(0), found.unknown.get(0)));
  }

  private void compare(List<Attribute> attributes, List<Evidence> objects, String path) {
    FieldMatcher matcher = new FieldMatcher(attributes);
    List<List<Evidence>> seen = new ArrayList<>();
    attributes.forEach(unused -> seen.add(new ArrayList<>()));
    for (Evidence object : objects) {
      for (String name : object.names()) {
        int match = matcher.match(name);
        if (match == FieldMatcher.NONE) {
          unknown.add(path + name);
        } else {
          seen.get(match).addAll(List.of(object.field(name), object.field(name).element()));
        }
      }
    }
    for (int index = 0; index < attributes.size(); index++) {
      Attribute attribute = attributes.get(index);
      if (!attribute.attributes().isEmpty()) {
        compare(attribute.attributes(), seen.get(index), path + attribute.name() + ".");
      } else if (attribute.isPrivateField() && seen.get(index).isEmpty()) {
        lacked.add(path + attribute.name());
      }
    }
  }
}
