package dev.lading.format;

import java.util.List;

/** A value as its file spells it. Nothing is converted yet, so no digit can have been lost. */
public sealed interface Value {
  Value NULL = new Null();

  /** A value that the file says is absent. */
  record Null() implements Value {}

  /** A value with no parts. */
  record Scalar(String text, Origin origin) implements Value {}

  /** What the format itself says of a scalar's type. */
  enum Origin {
    /** Nothing, as in delimited text: the spelling has to tell. */
    CELL,
    /** Nothing either, but it is XML's text, and so never JSON. An empty one is a cell. */
    XML,
    /** That it is text, as a JSON string does. It may still spell a date. */
    STRING,
    /** That it is a number or a boolean, in JSON's spelling. */
    LITERAL
  }

  /** The elements of an array. */
  record Items(List<Value> values) implements Value {}

  /** Named values: a record, or an object within one. No name is repeated. */
  record Fields(List<String> names, List<Value> values) implements Value {
    static final Fields NONE = new Fields(List.of(), List.of());
  }
}
