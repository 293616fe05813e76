package dev.lading.load;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.Plan;
import dev.lading.engine.Rules;
import dev.lading.engine.Source;
import dev.lading.engine.Untouched;
import dev.lading.engine.Untouched.Kind;
import dev.lading.engine.Untouched.Shape;
import dev.lading.infer.FieldMatcher;
import dev.lading.infer.Types;
import dev.lading.load.Intake.Accepted;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import dev.lading.project.Trim;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Originals.UnfitException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides whether a warehouse, left to itself, would read some files as the engine does. */
final class NativeFiles {
  private static final Set<String> PLAIN_TYPES =
      Set.of(
          "string",
          "short",
          "int",
          "integer",
          "long",
          "double",
          "decimal",
          "boolean",
          "date",
          "timestamp",
          "iso_date_time",
          "undecided");

  private NativeFiles() {}

  static Originals of(Plan plan, Rules rules, List<Accepted> files) throws UnfitException {
    Metadata metadata = rules.metadata();
    List<Attribute> attributes = plan.decision().attributes();
    require(
        attributes.stream().allMatch(NativeFiles::isPlain),
        "an attribute is nested, or changes or checks its values.");
    require(
        requireNonNullElse(metadata.nullValue(), "").isEmpty()
            && !Boolean.TRUE.equals(metadata.sourceFileColumn())
            && metadata.decimalMark() == null,
        "the table sets nullValue, decimalMark or sourceFileColumn.");
    require(rules.zone().normalized().equals(ZoneOffset.UTC), "the project's timezone is not UTC.");
    Set<Source> withRows = new HashSet<>(plan.sources());
    List<Originals.File> originals = new ArrayList<>();
    for (Accepted file : files) {
      if (withRows.contains(file.source())) {
        Untouched content =
            Untouched.of(file.source(), file.content(), rules)
                .orElseThrow(
                    () ->
                        new UnfitException(
                            file.arrival().name()
                                + " is not a whole file of plain CSV, flat JSON Lines or flat Parquet."));
        originals.add(new Originals.File(file.arrival().file().path(), file.content(), content));
      }
    }
    require(Untouched.haveOnlyRecords(plan.sources()), "one of their lines is no record.");
    Shape shape =
        common(originals.stream().map(file -> file.content().shape()).distinct().toList());
    boolean emptyIsNull = Untouched.emptyIsNull(shape.kind(), rules);
    require(emptyIsNull || shape.kind() != Kind.CSV, "the table sets emptyIsNull: false.");
    return new Originals(shape, columns(shape, attributes), emptyIsNull, originals);
  }

  /** Files of JSON Lines need not have the same keys. */
  private static Shape common(List<Shape> shapes) throws UnfitException {
    if (shapes.size() == 1) {
      return shapes.get(0);
    }
    require(
        shapes.stream().allMatch(shape -> shape.kind() == Kind.JSON_LINES),
        "their formats or their columns differ.");
    Map<String, DataType> keys = new LinkedHashMap<>();
    shapes.forEach(
        shape ->
            shape.fields().forEach(key -> keys.merge(key.name(), key.type(), Untouched::either)));
    return Shape.of(
        Kind.JSON_LINES,
        keys.entrySet().stream().map(key -> new Column(key.getKey(), key.getValue())).toList());
  }

  private static List<String> columns(Shape shape, List<Attribute> attributes)
      throws UnfitException {
    int[] matches =
        new FieldMatcher(attributes).match(shape.fields().stream().map(Column::name).toList());
    List<String> columns = new ArrayList<>();
    for (int index = 0; index < matches.length; index++) {
      Column field = shape.fields().get(index);
      Attribute attribute =
          matches[index] == FieldMatcher.NONE ? null : attributes.get(matches[index]);
      // The sample from which the attributes come has all of a header, but may have missed a key.
      require(
          attribute != null || shape.kind() != Kind.JSON_LINES,
          "the key " + field.name() + " has no attribute.");
      if (attribute == null || attribute.ignore()) {
        columns.add("");
      } else {
        require(
            suits(shape.kind(), field.type(), Types.of(attribute)),
            "the values of " + field.name() + " are not of its column's type.");
        columns.add(attribute.column());
      }
    }
    return columns;
  }

  /** Text that is to be a date or a number is checked by its spelling, in the warehouse. */
  private static boolean suits(Kind kind, DataType field, DataType column) {
    boolean isNumber =
        column == Scalar.DOUBLE
            || column instanceof Decimal
            || (column instanceof Scalar whole && whole.digits() > 0);
    if (kind == Kind.CSV || field == Scalar.UNDECIDED) {
      return true;
    }
    if (field == Scalar.STRING) {
      return column == Scalar.STRING || column == Scalar.DATE || column == Scalar.TIMESTAMP;
    }
    return (kind == Kind.JSON_LINES && field == Scalar.DOUBLE) ? isNumber : field.widensTo(column);
  }

  private static boolean isPlain(Attribute attribute) {
    return PLAIN_TYPES.contains(attribute.type().split("\\(", 2)[0])
        && attribute.definition() == null
        && !attribute.array()
        && attribute.script() == null
        && (attribute.privacy() == null || Types.markedSql(attribute.privacy()).isPresent())
        && attribute.defaultValue() == null
        && attribute.decimalMark() == null
        && (attribute.trim() == null || attribute.trim() == Trim.NONE);
  }

  private static void require(boolean holds, String otherwise) throws UnfitException {
    if (!holds) {
      throw new UnfitException(otherwise);
    }
  }
}
