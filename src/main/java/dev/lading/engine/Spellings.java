package dev.lading.engine;

import static java.util.Objects.requireNonNullElse;

import dev.lading.infer.Evidence;
import dev.lading.infer.FieldMatcher;
import dev.lading.infer.FieldSpelling;
import dev.lading.infer.ReplayNote;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.schema.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a file spells the dates and numbers of a table's columns, beside what the table expects. */
final class Spellings {
  private final List<Field> fields = new ArrayList<>();
  private final Rules rules;
  private final Set<DateOrder> overturned = EnumSet.noneOf(DateOrder.class);

  private record Field(Attribute attribute, FieldSpelling values) {}

  Spellings(Evidence file, Rules rules) {
    this.rules = rules;
    gather(file, rules.attributes());
    if (!file.spelling().isReplayed()) {
      Stream.of(DateOrder.values()).filter(this::overturns).forEach(overturned::add);
    }
  }

  /** Whether some columns with this record prove the other order, and none proves this one. */
  private boolean overturns(DateOrder recorded) {
    List<FieldSpelling> dates =
        fields.stream()
            .filter(field -> rules.dateOrder(field.attribute) == recorded)
            .filter(field -> PatternCheck.isMoment(Types.element(field.attribute)))
            .map(Field::values)
            .toList();
    return dates.stream().anyMatch(each -> each.dateOrder(recorded) == recorded.other())
        && dates.stream().noneMatch(each -> each.dateOrder(recorded.other()) == recorded);
  }

  /** The order of a column's dates if they prove none. A file changes it in all its columns. */
  @Nullable DateOrder expectedOrder(Attribute attribute) {
    DateOrder recorded = rules.dateOrder(attribute);
    return recorded != null && overturned.contains(recorded) ? recorded.other() : recorded;
  }

  private void gather(Evidence object, List<Attribute> attributes) {
    List<String> names = object.names();
    int[] matches = new FieldMatcher(attributes).match(names);
    for (int place = 0; place < matches.length; place++) {
      if (matches[place] != FieldMatcher.NONE) {
        Attribute attribute = attributes.get(matches[place]);
        Evidence field = object.field(names.get(place));
        Evidence values = attribute.array() ? field.element() : field;
        fields.add(new Field(attribute, values.spelling()));
        gather(values, attribute.attributes());
      }
    }
  }

  boolean areAsRecorded() {
    return fields.stream().allMatch(this::isAsRecorded);
  }

  private boolean isAsRecorded(Field field) {
    DataType type = Types.element(field.attribute);
    if (PatternCheck.isMoment(type)) {
      DateOrder order = rules.dateOrder(field.attribute);
      return order == null || field.values.dateOrder(order) == order;
    }
    DecimalMark mark = rules.decimalMark(field.attribute);
    if (mark == null) {
      return !Types.isFractional(type) || field.values.decimalMark(null) == DecimalMark.POINT;
    }
    return !PatternCheck.isNumeric(type) || field.values.decimalMark(mark) == mark;
  }

  /** What the file's rejects must be told, to be read as they would have been within it. */
  ReplayNote note() {
    Set<DateOrder> orders = EnumSet.noneOf(DateOrder.class);
    Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
    boolean otherOrder = false;
    boolean otherMark = false;
    for (Field field : fields) {
      DataType type = Types.element(field.attribute);
      if (PatternCheck.isMoment(type)) {
        DateOrder recorded = rules.dateOrder(field.attribute);
        Set<DateOrder> used = field.values.ordersInUse(expectedOrder(field.attribute));
        orders.addAll(used);
        otherOrder |= used.stream().anyMatch(order -> order != recorded);
      } else if (PatternCheck.isNumeric(type)) {
        DecimalMark recorded = rules.decimalMark(field.attribute);
        Set<DecimalMark> used = field.values.marksInUse(recorded);
        marks.addAll(used);
        otherMark |=
            used.stream().anyMatch(mark -> mark != requireNonNullElse(recorded, DecimalMark.POINT));
      }
    }
    return new ReplayNote(otherOrder ? orders : Set.of(), otherMark ? marks : Set.of());
  }
}
