package dev.lading.infer;

import dev.lading.infer.Profile.Choice;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.project.Metadata;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses or widens the type of one column that has no parts, from each file's evidence. */
final class ScalarEvolver {
  private final List<Evidence> files;
  private final @Nullable DateOrder declaredOrder;
  private final @Nullable DecimalMark declaredMark;
  private final @Nullable DateOrder order;
  private final @Nullable DecimalMark mark;

  ScalarEvolver(
      Attribute attribute, Metadata metadata, List<Evidence> files, boolean followsLoads) {
    this.files = files;
    declaredOrder = attribute.dateOrder() == null ? metadata.dateOrder() : attribute.dateOrder();
    declaredMark =
        attribute.decimalMark() == null ? metadata.decimalMark() : attribute.decimalMark();
    order = declaredOrder == null ? firstProvedOrder() : declaredOrder;
    boolean hadPoints = followsLoads && Types.isFractional(Types.element(attribute));
    mark = declaredMark == null ? firstProvedMark(hadPoints) : declaredMark;
  }

  /** The type for a column that has none yet. */
  Choice choose() {
    Profile all = profile(files);
    List<DataType> declared =
        files.stream().map(file -> file.declared).filter(Objects::nonNull).toList();
    if (declared.isEmpty()) {
      return all.choose();
    }
    DataType type = Scalar.UNDECIDED;
    for (DataType next : declared) {
      type = join(type, next).orElse(Scalar.STRING);
    }
    boolean finerThanStored = type == Scalar.TIMESTAMP && !all.hasOnlyMoments();
    Choice choice = widen(finerThanStored ? Scalar.STRING : type);
    Reason reason =
        finerThanStored
            ? Reason.notable("its times are finer than a microsecond")
            : Reason.plain("the file declares its type");
    return choice.reason() == null ? new Choice(choice.type(), reason) : choice;
  }

  /** Each file is judged alone, so that a batch gives what its files would give one run each. */
  Choice widen(DataType type) {
    Choice choice = new Choice(type);
    for (Evidence file : files) {
      DataType current = choice.type();
      Optional<DataType> joined =
          file.declared == null ? Optional.empty() : join(current, file.declared);
      Choice next = joined.map(Choice::new).orElseGet(() -> profile(List.of(file)).widen(current));
      choice = next.type().equals(current) ? choice : next;
    }
    return choice;
  }

  String nameOf(DataType type) {
    return type == Scalar.TIMESTAMP && profile(files).isIso() ? "iso_date_time" : type.toString();
  }

  /** Records a spelling that the data proved, for later files whose own values cannot. */
  Attribute withSpelling(Attribute attribute, DataType type) {
    if ((type == Scalar.DATE || type == Scalar.TIMESTAMP) && order != declaredOrder) {
      return attribute.withDateOrder(order);
    }
    boolean numeric = Types.isFractional(type) || type == Scalar.LONG;
    return numeric && mark != declaredMark ? attribute.withDecimalMark(mark) : attribute;
  }

  private Profile profile(List<Evidence> some) {
    Profile profile = new Profile();
    some.forEach(file -> profile.add(file, order, mark));
    return profile;
  }

  private @Nullable DateOrder firstProvedOrder() {
    for (Evidence file : files) {
      if (file.spelling().dateOrder(null) != null) {
        return file.spelling().dateOrder(null);
      }
    }
    return null;
  }

  /**
   * Plain points are not recorded: they say nothing of what a comma would mean. Once a column may
   * have had them, commas cannot say what a later 1.234 means either.
   */
  private @Nullable DecimalMark firstProvedMark(boolean hadPoints) {
    boolean points = hadPoints;
    for (Evidence file : files) {
      FieldSpelling spelling = file.spelling();
      DecimalMark proved = spelling.decimalMark(null);
      if (proved == DecimalMark.COMMA) {
        return points ? DecimalMark.MIXED : proved;
      }
      if (proved != null && file.scalars.underPoint.grouped) {
        return proved;
      }
      points |=
          spelling.marksInUse(null).contains(DecimalMark.POINT) && !spelling.mayGroupByPoints();
    }
    return null;
  }

  /** The narrowest type of the same family that holds both. */
  private static Optional<DataType> join(DataType known, DataType declared) {
    if (declared.widensTo(known)) {
      return Optional.of(known);
    }
    Decimal one = digitsOf(known);
    Decimal other = digitsOf(declared);
    if (declared instanceof Decimal && known == Scalar.UNDECIDED) {
      one = other;
    }
    if (one == null || other == null || (declared == Scalar.LONG && one.scale() == 0)) {
      boolean wider = known.widensTo(declared) && (declared != Scalar.STRING || one == null);
      return wider ? Optional.of(declared) : Optional.empty();
    }
    int integerDigits = Math.max(one.integerDigits(), other.integerDigits());
    return Decimal.holding(integerDigits, Math.max(one.scale(), other.scale())).map(type -> type);
  }

  private static @Nullable Decimal digitsOf(DataType type) {
    if (type instanceof Scalar whole && whole.digits() > 0) {
      return new Decimal(whole.digits(), 0);
    }
    return type instanceof Decimal decimal ? decimal : null;
  }
}
