package dev.lading.infer;

import dev.lading.project.Attribute;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where inference starts when a table's YAML is lost, or is to be inferred again. */
public final class Recovery {
  private Recovery() {}

  /**
   * The attributes to evolve from: the live table's columns and types, so that no stored value
   * loses its place, with what inference cannot find out again.
   *
   * @param former the attributes of the YAML that is being replaced, if any
   * @param fresh what the files alone give, which says how they spell each column
   */
  public static List<Attribute> startingPoint(
      List<Column> live, List<Attribute> former, List<Attribute> fresh) {
    List<Attribute> attributes = new ArrayList<>();
    for (Column column : live) {
      if (!column.name().equals(Column.SOURCE_FILE.name()) && !wasRenamed(column, former, fresh)) {
        Attribute attribute = stored(column, former, fresh);
        attributes.add(column.required() ? attribute.withRequired(true) : attribute);
      }
    }
    FieldMatcher stored = new FieldMatcher(attributes);
    FieldMatcher formerly = new FieldMatcher(former);
    for (Attribute attribute : fresh) {
      if (stored.match(attribute.name()) == FieldMatcher.NONE) {
        int match = formerly.match(attribute.name());
        Attribute kept = match == FieldMatcher.NONE ? attribute : former.get(match);
        attributes.add(guards(kept) ? kept : undecided(kept, match != FieldMatcher.NONE));
      }
    }
    FieldMatcher placed = new FieldMatcher(attributes);
    former.stream()
        .filter(attribute -> guards(attribute) && attribute.script() == null)
        .filter(attribute -> placed.match(attribute.name()) == FieldMatcher.NONE)
        .forEach(attributes::add);
    return attributes;
  }

  /** Whether its field has gone to another column since. */
  private static boolean wasRenamed(Column column, List<Attribute> former, List<Attribute> fresh) {
    String field = find(fresh, column.name()).map(Attribute::name).orElse(column.name());
    return find(former, column.name()).isEmpty()
        && former.stream().anyMatch(each -> each.name().equalsIgnoreCase(field));
  }

  private static Attribute stored(Column column, List<Attribute> former, List<Attribute> fresh) {
    Optional<Attribute> before = find(former, column.name());
    if (before.isPresent() && guards(before.get())) {
      return before.get();
    }
    Optional<Attribute> now = find(fresh, column.name());
    Attribute named = before.or(() -> now).orElse(Attribute.of(column.name(), "undecided"));
    // An undecided column is stored as text, and may still be decided.
    if (before.filter(attribute -> attribute.type().equals("undecided")).isPresent()) {
      return named;
    }
    Attribute typed = Types.retype(undecided(named, before.isPresent()), column.type());
    DataType type = column.type() instanceof DataType.Array array ? array.element() : column.type();
    if (type instanceof DataType.Struct struct) {
      return typed.withAttributes(
          startingPoint(
              struct.fields(),
              before.map(Attribute::attributes).orElse(List.of()),
              now.map(Attribute::attributes).orElse(List.of())));
    }
    return now.filter(attribute -> Types.of(attribute).equals(column.type()))
        .map(attribute -> typed.withType(attribute.type()))
        .orElse(typed);
  }

  /** Of a former attribute, all stays but its type and its place in the file. */
  private static Attribute undecided(Attribute attribute, boolean isFormer) {
    return isFormer
        ? attribute.withoutShape()
        : Attribute.of(attribute.name(), "undecided").withRename(attribute.rename());
  }

  /** Whether the attribute hides or computes a value, which must never lapse. */
  private static boolean guards(Attribute attribute) {
    return attribute.privacy() != null
        || attribute.ignore()
        || attribute.script() != null
        || attribute.defaultValue() != null
        || attribute.attributes().stream().anyMatch(Recovery::guards);
  }

  private static Optional<Attribute> find(List<Attribute> attributes, String column) {
    return attributes.stream().filter(each -> each.column().equalsIgnoreCase(column)).findFirst();
  }
}
