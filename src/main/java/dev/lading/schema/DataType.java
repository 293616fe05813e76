package dev.lading.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The type of a column, or of a part of one. */
public sealed interface DataType {
  /** Whether each value of this type is a value of the other too, with nothing lost. */
  boolean widensTo(DataType other);

  /** How many columns of plain values it is stored in. */
  default int leaves() {
    return 1;
  }

  /** The types that have no parameters. */
  enum Scalar implements DataType {
    STRING,
    SHORT,
    INT,
    LONG,
    DOUBLE,
    BOOLEAN,
    DATE,
    /** An instant, to the microsecond. */
    TIMESTAMP,
    BYTES,
    /** Any JSON value. */
    VARIANT,
    /** Only empty so far. The first real values choose the type. */
    UNDECIDED;

    /** The most digits of a whole-number type, or 0 for any other. */
    public int digits() {
      return switch (this) {
        case SHORT -> 5;
        case INT -> 10;
        case LONG -> 19;
        case STRING, DOUBLE, BOOLEAN, DATE, TIMESTAMP, BYTES, VARIANT, UNDECIDED -> 0;
      };
    }

    @Override
    public boolean widensTo(DataType other) {
      if (this == other || this == UNDECIDED) {
        return true;
      }
      if (digits() == 0) {
        return this == DATE && other == TIMESTAMP;
      }
      return other == STRING
          || (other instanceof Scalar whole && whole.digits() > digits())
          || new Decimal(digits(), 0).widensTo(other);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** An exact number of {@code precision} digits, {@code scale} of them after the point. */
  record Decimal(int precision, int scale) implements DataType {
    public static final int MAX_PRECISION = 38;

    /** Up to this many digits fit 64 bits, which warehouses store and add far faster. */
    private static final int COMPACT_PRECISION = 18;

    /** The decimal to store such digits in, with room to grow, if there is one. */
    public static Optional<Decimal> holding(int integerDigits, int scale) {
      int needed = Math.max(integerDigits, scale < MAX_PRECISION ? 1 : 0) + scale;
      if (needed > MAX_PRECISION) {
        return Optional.empty();
      }
      return Optional.of(new Decimal(Math.max(needed, COMPACT_PRECISION), scale));
    }

    public int integerDigits() {
      return precision - scale;
    }

    @Override
    public boolean widensTo(DataType other) {
      return other instanceof Decimal wider
          && wider.scale >= scale
          && wider.integerDigits() >= integerDigits();
    }

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  /** Named fields, in order. */
  record Struct(List<Column> fields) implements DataType {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public int leaves() {
      return fields.stream().mapToInt(field -> field.type().leaves()).sum();
    }

    @Override
    public boolean widensTo(DataType other) {
      return other instanceof Struct wider
          && fields.stream()
              .allMatch(
                  field ->
                      Column.find(wider.fields, field.name())
                          .filter(match -> field.type().widensTo(match.type()))
                          .isPresent());
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(field -> field.name() + " " + field.type())
          .collect(joining(", ", "struct(", ")"));
    }
  }

  /** Any number of values of one type. */
  record Array(DataType element) implements DataType {
    @Override
    public int leaves() {
      return 1 + element.leaves();
    }

    @Override
    public boolean widensTo(DataType other) {
      return other instanceof Array wider && element.widensTo(wider.element);
    }

    @Override
    public String toString() {
      return element + "[]";
    }
  }
}
