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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which columns of a file are spelled so plainly that DuckDB may read them typed. */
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

  private static final Pattern UNGROUPED = Pattern.compile("-?\\d{4,},\\d+");

  private PlainCells() {}

  /**
   * For each column of a file, its plain spelling. That is text if a rule must see the cell first,
   * or if more than so many in 100 of the sample's cells have another.
   */
  static List<Plain> of(DelimitedShape shape, Rules rules, List<List<String>> sample, int percent) {
    int[] matches = new FieldMatcher(rules.attributes()).match(shape.names());
    List<Plain> spellings = new ArrayList<>();
    for (int place = 0; place < matches.length; place++) {
      if (matches[place] == FieldMatcher.NONE) {
        spellings.add(shape.spacers().contains(place) ? Plain.NOTHING : Plain.TEXT);
        continue;
      }
      int column = place;
      List<String> cells = sample.stream().map(row -> row.get(column)).toList();
      spellings.add(
          candidates(rules.attributes().get(matches[place]), rules).stream()
              .filter(each -> each.misfits(cells.stream()) * 100 <= (long) percent * cells.size())
              .findFirst()
              .orElse(Plain.TEXT));
    }
    if (spellings.stream().anyMatch(PlainCells::hasComma)
        && !allowsCommas(shape, spellings, sample)) {
      spellings.replaceAll(each -> hasComma(each) ? Plain.TEXT : each);
    }
    return spellings;
  }

  static boolean hasComma(Plain spelling) {
    return ",".equals(spelling.local());
  }

  /** Whether a column has had no name and no value so far, so that the table does without it. */
  static boolean isSpacer(DelimitedShape shape, int place, Rules rules) {
    return shape.spacers().contains(place)
        && new FieldMatcher(rules.attributes()).match(shape.names().get(place))
            == FieldMatcher.NONE;
  }

  /**
   * DuckDB reads a file with one decimal mark, and with no thousands marks. Only a large number
   * shows that the file will have none.
   */
  private static boolean allowsCommas(
      DelimitedShape shape, List<Plain> spellings, List<List<String>> sample) {
    return !shape.dialect().separator().equals(",")
        && spellings.stream()
            .filter(each -> Types.isFractional(each.type()))
            .allMatch(PlainCells::hasComma)
        && sample.stream().flatMap(List::stream).anyMatch(UNGROUPED.asMatchPredicate());
  }

  private static List<Plain> candidates(Attribute attribute, Rules rules) {
    if (!isPlain(attribute, rules)) {
      return List.of();
    }
    DataType type = Types.element(attribute);
    Plain.Clock clock = clockOf(attribute, rules);
    boolean lenient = rules.pattern(attribute).isEmpty();
    if (Types.isFractional(type) && rules.mayHaveCommas(attribute)) {
      return lenient && type != Scalar.DOUBLE && rules.decimalMark(attribute) == DecimalMark.COMMA
          ? List.of(new Plain(type, clock, ","))
          : List.of();
    }
    return type == Scalar.DATE && lenient && rules.dateOrder(attribute) != null
        ? Stream.of(null, ".", "/", "-").map(mark -> new Plain(type, clock, mark)).toList()
        : List.of(new Plain(type, clock));
  }

  private static Plain.Clock clockOf(Attribute attribute, Rules rules) {
    if (attribute.type().equals("iso_date_time")) {
      return Plain.Clock.UTC;
    }
    return rules.pattern(attribute).isPresent() ? Plain.Clock.SECONDS : Plain.Clock.LOCAL;
  }

  private static boolean isPlain(Attribute attribute, Rules rules) {
    String nullValue = rules.metadata().nullValue();
    return (TYPES.contains(attribute.type()) || attribute.type().startsWith("decimal("))
        && attribute.definition() == null
        && !attribute.array()
        && !attribute.ignore()
        && attribute.defaultValue() == null
        && attribute.privacy() == null
        && (nullValue == null || nullValue.isEmpty());
  }
}
