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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a file spells the dates and numbers of a table's columns, beside what the table expects. */
final class Spellings {
  private final List<Field> fields = new ArrayList<>();
  private final Rules rules;

  /** The recorded orders and marks that the file has left. */
  private final Set<Enum<?>> overturned = new HashSet<>();

  private record Field(Attribute attribute, FieldSpelling values) {}

  Spellings(Evidence file, Rules rules) {
    this.rules = rules;
    gather(file, rules.attributes());
    if (!file.spelling().isReplayed()) {
      for (DateOrder order : DateOrder.values()) {
        weigh(order, order.other(), this::recordedOrder, FieldSpelling::dateOrder);
      }
      weigh(DecimalMark.POINT, DecimalMark.COMMA, this::recordedMark, FieldSpelling::decimalMark);
      weigh(DecimalMark.COMMA, DecimalMark.POINT, this::recordedMark, FieldSpelling::decimalMark);
    }
  }

  /** A record is overturned if some columns that have it prove the other way, and none this one. */
  private <T extends Enum<T>> void weigh(
      T recorded,
      T other,
      Function<Attribute, @Nullable T> record,
      BiFunction<FieldSpelling, T, @Nullable T> reading) {
    List<FieldSpelling> columns =
        fields.stream()
            .filter(field -> record.apply(field.attribute) == recorded)
            .map(Field::values)
            .toList();
    if (columns.stream().anyMatch(each -> reading.apply(each, recorded) == other)
        && columns.stream().noneMatch(each -> reading.apply(each, other) == recorded)) {
      overturned.add(recorded);
    }
  }

  private @Nullable DateOrder recordedOrder(Attribute attribute) {
    return PatternCheck.isMoment(Types.element(attribute)) ? rules.dateOrder(attribute) : null;
  }

  private @Nullable DecimalMark recordedMark(Attribute attribute) {
    return PatternCheck.isNumeric(Types.element(attribute)) ? rules.decimalMark(attribute) : null;
  }

  /** The mark of a column's numbers if they prove none. Its neighbours can only put it in doubt. */
  @Nullable DecimalMark expectedMark(Attribute attribute) {
    DecimalMark recorded = rules.decimalMark(attribute);
    return overturned.contains(recorded) ? DecimalMark.MIXED : recorded;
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
        Set<DecimalMark> used = field.values.marksInUse(expectedMark(field.attribute));
        marks.addAll(used);
        otherMark |=
            used.stream().anyMatch(mark -> mark != requireNonNullElse(recorded, DecimalMark.POINT));
      }
    }
    return new ReplayNote(otherOrder ? orders : Set.of(), otherMark ? marks : Set.of());
  }
}
