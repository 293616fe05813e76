package dev.lading.project;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies the model's records, which have too many components to spell out for each change. */
final class Records {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          try {
            return new Shape(type);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        }
      };

  private Records() {}

  /** The record that a YAML mapping without keys gives. */
  static <R extends Record> R blank(Class<R> type) {
    return of(type, Map.of());
  }

  /** A record from values by component name. The others are null, false or 0. */
  static <R> R of(Class<R> type, Map<String, ?> named) {
    Shape shape = SHAPES.get(type);
    @Nullable Object[] values = shape.defaults.clone();
    named.forEach((name, value) -> values[shape.index(name)] = value);
    return shape.build(values);
  }

  static <R extends Record> R with(R original, String name, @Nullable Object value) {
    Shape shape = SHAPES.get(original.getClass());
    @Nullable Object[] values = shape.values(original);
    values[shape.index(name)] = value;
    return shape.build(values);
  }

  /** Each component of the child, or the parent's where the child's is null or empty. */
  static <R extends Record> R merge(R child, R parent) {
    Shape shape = SHAPES.get(child.getClass());
    @Nullable Object[] values = shape.values(child);
    for (int i = 0; i < values.length; i++) {
      if (isUnset(values[i])) {
        values[i] = shape.value(parent, i);
      }
    }
    return shape.build(values);
  }

  static @Nullable Object valueOf(Record owner, String name) {
    Shape shape = SHAPES.get(owner.getClass());
    return shape.value(owner, shape.index(name));
  }

  /** For equals and hashCode: linking the generated ones of a wide record takes tens of ms. */
  static List<@Nullable Object> values(Record owner) {
    return Arrays.asList(SHAPES.get(owner.getClass()).values(owner));
  }

  /** Forms and unset variables give empty text where they mean no value. */
  static @Nullable String text(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  static <T> List<T> list(@Nullable List<T> values) {
    return values == null ? List.of() : List.copyOf(values);
  }

  static <K, V> Map<K, V> map(@Nullable Map<K, V> entries) {
    return entries == null ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(entries));
  }

  static boolean isUnset(@Nullable Object value) {
    return value == null
        || (value instanceof Collection<?> values && values.isEmpty())
        || (value instanceof Map<?, ?> entries && entries.isEmpty());
  }

  /** Reads fields, since the JDK generates a class for each accessor that is called often. */
  private static final class Shape {
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Field[] fields;
    private final @Nullable Object[] defaults;
    private final Constructor<?> constructor;

    Shape(Class<?> type) throws ReflectiveOperationException {
      RecordComponent[] components = type.getRecordComponents();
      Class<?>[] types = new Class<?>[components.length];
      fields = new Field[components.length];
      defaults = new Object[components.length];
      for (int i = 0; i < components.length; i++) {
        indexes.put(components[i].getName(), i);
        types[i] = components[i].getType();
        fields[i] = type.getDeclaredField(components[i].getName());
        fields[i].setAccessible(true);
        defaults[i] = Array.get(Array.newInstance(types[i], 1), 0);
      }
      constructor = type.getDeclaredConstructor(types);
    }

    int index(String name) {
      return requireNonNull(indexes.get(name), name);
    }

    @Nullable Object value(Record owner, int index) {
      try {
        return fields[index].get(owner);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }

    @Nullable Object[] values(Record owner) {
      @Nullable Object[] values = new Object[fields.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = value(owner, i);
      }
      return values;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The shape came from R.
    <R> R build(@Nullable Object[] values) {
      try {
        return (R) constructor.newInstance(values);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
