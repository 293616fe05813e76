package dev.lading.infer;

import dev.lading.infer.Profile.Choice;
import dev.lading.project.Attribute;
import dev.lading.project.DecimalMark;
import dev.lading.project.Evolution;
import dev.lading.project.Metadata;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Decides what a table's attributes become when it meets some files. Inference is the same thing
 * for a table that has no attributes yet.
 */
public final class Evolver {
  private final Metadata metadata;
  private final Evolution policy;
  private final boolean followsLoads;
  private final List<String> changes = new ArrayList<>();
  private final Map<String, Reason> reasons = new LinkedHashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private boolean unsettled;

  private Evolver(Metadata metadata, boolean followsLoads) {
    this.followsLoads = followsLoads;
    this.metadata = metadata;
    this.policy = Objects.requireNonNullElse(metadata.evolution(), Evolution.STRICT);
  }

  /**
   * Decides by the files in their order.
   *
   * @param followsLoads whether the known attributes have had other files
   */
  public static Decision evolve(
      List<Attribute> known, Metadata metadata, List<Evidence> files, boolean followsLoads) {
    Evolver evolver = new Evolver(metadata, followsLoads);
    List<Attribute> attributes = evolver.fields(known, files, "", known.isEmpty());
    return new Decision(
        attributes,
        evolver.changes,
        evolver.reasons,
        List.copyOf(evolver.warnings),
        evolver.unsettled);
  }

  /** Evolves the fields of a record or a struct. If it is {@code fresh}, all of them are new. */
  private List<Attribute> fields(
      List<Attribute> known, List<Evidence> objects, String path, boolean fresh) {
    List<Attribute> attributes = new ArrayList<>(known);
    List<List<Evidence>> seen = new ArrayList<>();
    known.forEach(unused -> seen.add(new ArrayList<>()));
    FieldMatcher matcher = new FieldMatcher(known);
    ColumnNames columns = new ColumnNames(known.stream().map(Attribute::column).toList());
    for (Evidence object : objects) {
      List<String> names = object.names();
      int[] matches = matcher.match(names);
      for (int index = 0; index < matches.length; index++) {
        String name = names.get(index);
        int match = matches[index];
        if (match == FieldMatcher.NONE && !object.twins.contains(FieldMatcher.fold(name))) {
          match = matcher.match(name);
        }
        if (match == FieldMatcher.NONE
            && isPrivate(attributes, matcher.match(ColumnNames.withoutTurn(name)))) {
          warnings.add(
              "Column %s%s is another spelling of a private one: add it to the YAML, with its own rule."
                  .formatted(path, name));
          continue;
        }
        if (match == FieldMatcher.NONE && policy == Evolution.STRICT && !fresh) {
          warnings.add(
              "Column " + path + name + " is left out: add it to the YAML, or set evolution.");
          continue;
        }
        if (match == FieldMatcher.NONE) {
          match = attributes.size();
          String column = columns.claim(name);
          Attribute added = Attribute.of(name, "undecided");
          attributes.add(column.equals(name) ? added : added.withRename(column));
          seen.add(new ArrayList<>());
          matcher.add(name, match);
        }
        seen.get(match).add(object.field(name));
      }
    }
    for (int index = 0; index < attributes.size(); index++) {
      Attribute before = attributes.get(index);
      String column = path + before.column();
      Attribute after = attribute(before, seen.get(index), column);
      attributes.set(index, after);
      if (index < known.size()) {
        describeChange(column, before, after);
      } else if (!fresh) {
        changes.add("added " + column + " as " + Types.of(after));
      }
    }
    return attributes;
  }

  private static boolean isPrivate(List<Attribute> attributes, int match) {
    return match != FieldMatcher.NONE && attributes.get(match).holdsPrivacy();
  }

  private void describeChange(String column, Attribute before, Attribute after) {
    if (!before.type().equals(after.type()) || before.array() != after.array()) {
      changes.add(
          Types.element(before) == Scalar.UNDECIDED
              ? "decided " + column + " as " + Types.of(after)
              : "widened " + column + " from " + Types.of(before) + " to " + Types.of(after));
    }
  }

  private Attribute attribute(Attribute attribute, List<Evidence> seen, String column) {
    if (seen.isEmpty()) {
      return attribute;
    }
    List<Evidence> values = attribute.array() ? elementsOf(seen) : seen;
    DataType type = Types.element(attribute);
    if (type instanceof DataType.Struct) {
      return attribute.withAttributes(fields(attribute.attributes(), values, column + ".", false));
    }
    if (type == Scalar.UNDECIDED) {
      return decide(attribute, values, column);
    }
    if (policy == Evolution.STRICT) {
      return attribute;
    }
    ScalarEvolver scalar = new ScalarEvolver(attribute, metadata, values, followsLoads);
    boolean mayWiden = policy == Evolution.WIDEN && !Types.isChosen(attribute);
    return apply(attribute, scalar, mayWiden ? scalar.widen(type) : new Choice(type), column);
  }

  private Attribute decide(Attribute attribute, List<Evidence> values, String column) {
    boolean objects = values.stream().anyMatch(node -> node.objects > 0);
    boolean arrays = values.stream().anyMatch(node -> node.elements != null);
    if (!objects && !arrays) {
      ScalarEvolver scalar = new ScalarEvolver(attribute, metadata, values, followsLoads);
      return apply(attribute, scalar, scalar.choose(), column);
    }
    boolean scalars =
        values.stream().anyMatch(node -> node.declared != null || node.scalars.values > 0);
    if (scalars || (objects && arrays)) {
      return variant(attribute, column, "its values have several shapes");
    }
    if (arrays) {
      return attribute.array()
          ? variant(attribute, column, "it holds arrays of arrays")
          : decide(attribute.withArray(true), elementsOf(values), column);
    }
    if (attribute.privacy() != null) {
      return variant(attribute, column, "its privacy rule masks each value whole");
    }
    if (values.stream().anyMatch(Evidence::keysAreData)) {
      return variant(attribute, column, "its keys are data");
    }
    List<Attribute> fields = fields(List.of(), values, column + ".", true);
    if (fields.isEmpty()) {
      return variant(attribute, column, "its objects have no keys");
    }
    reasons.put(column, Reason.plain("it holds objects"));
    return attribute.withType("struct").withAttributes(fields);
  }

  private Attribute variant(Attribute attribute, String column, String because) {
    reasons.put(column, Reason.notable(because));
    return attribute.withType(Scalar.VARIANT.toString());
  }

  private Attribute apply(Attribute attribute, ScalarEvolver scalar, Choice choice, String column) {
    // A reason quotes a value, which a private column must not show.
    Reason reason = attribute.privacy() == null ? choice.reason() : null;
    if (reason != null) {
      reasons.put(column, reason);
    }
    if (choice.setting() != null) {
      unsettled = true;
      warnings.add(
          "Column %s stays text%s. Set %s in the YAML to have it read."
              .formatted(column, reason == null ? "" : ", " + reason.text(), choice.setting()));
    }
    Attribute spelled = scalar.withSpelling(attribute, choice.type());
    if (spelled.decimalMark() == DecimalMark.MIXED && attribute.decimalMark() == null) {
      warnings.add(
          "Column %s has decimal commas, and may have had points. Until its decimalMark says which is usual, a number in doubt, such as 1.234, is rejected."
              .formatted(column));
    }
    return choice.type().equals(Types.element(attribute))
        ? spelled
        : spelled.withType(scalar.nameOf(choice.type()));
  }

  private static List<Evidence> elementsOf(List<Evidence> arrays) {
    return arrays.stream().map(node -> node.elements).filter(Objects::nonNull).toList();
  }
}
