package dev.lading.engine;

import dev.lading.format.DelimitedShape;
import dev.lading.infer.FieldMatcher;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.DecimalMark;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.skim.Plain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Which attributes take a plainly spelled cell as it is, so that DuckDB may read it typed. */
final class PlainCells {
  private static final Set<String> TYPES =
      Set.of(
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

  private PlainCells() {}

  /** For each column of a file, its plain spelling, or text if a rule must see the cell first. */
  static List<Plain> of(DelimitedShape shape, Rules rules) {
    int[] matches = new FieldMatcher(rules.attributes()).match(shape.names());
    List<Plain> spellings = new ArrayList<>();
    for (int place = 0; place < matches.length; place++) {
      if (matches[place] != FieldMatcher.NONE) {
        Attribute attribute = rules.attributes().get(matches[place]);
        spellings.add(new Plain(typeOf(attribute, rules), clockOf(attribute, rules)));
      } else {
        spellings.add(shape.spacers().contains(place) ? Plain.NOTHING : Plain.TEXT);
      }
    }
    return spellings;
  }

  /** Whether a column has had no name and no value so far, so that the table does without it. */
  static boolean isSpacer(DelimitedShape shape, int place, Rules rules) {
    return shape.spacers().contains(place)
        && new FieldMatcher(rules.attributes()).match(shape.names().get(place))
            == FieldMatcher.NONE;
  }

  private static Plain.Clock clockOf(Attribute attribute, Rules rules) {
    if (attribute.type().equals("iso_date_time")) {
      return Plain.Clock.UTC;
    }
    return rules.pattern(attribute).isPresent() ? Plain.Clock.SECONDS : Plain.Clock.LOCAL;
  }

  private static DataType typeOf(Attribute attribute, Rules rules) {
    String nullValue = rules.metadata().nullValue();
    boolean plain =
        (TYPES.contains(attribute.type()) || attribute.type().startsWith("decimal("))
            && attribute.definition() == null
            && !attribute.array()
            && !attribute.ignore()
            && attribute.defaultValue() == null
            && attribute.privacy() == null
            && rules.decimalMark(attribute) != DecimalMark.COMMA
            && (nullValue == null || nullValue.isEmpty());
    return plain ? Types.element(attribute) : Scalar.STRING;
  }
}
