package dev.lading.project;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.TreeSet;

/** Describes the model as a JSON Schema, from the same keys that the reader uses. */
final class JsonSchema {
  private final ObjectNode definitions = object();

  private JsonSchema() {}

  static String generate() {
    JsonSchema generator = new JsonSchema();
    ObjectNode schema =
        object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "A file in a Lading project's metadata folder")
            .put("type", "object")
            .put("additionalProperties", false);
    schema.putArray("required").add("version");
    ObjectNode properties = schema.putObject("properties");
    properties.putObject("version").put("const", 1);
    properties.set("application", generator.of(Application.class));
    properties
        .putObject("env")
        .put("type", "object")
        .set("additionalProperties", reference("text"));
    properties
        .putObject("types")
        .put("type", "array")
        .set("items", generator.of(TypeDefinition.class));
    properties.putObject("refs").put("type", "array").set("items", generator.of(Reference.class));
    properties.set("load", generator.of(Domain.class));
    properties.set("table", generator.of(Table.class));
    properties.set("transform", generator.of(Task.Folder.class));
    properties.set("task", generator.of(Task.class));
    generator
        .definitions
        .putObject("text")
        .putArray("type")
        .add("string")
        .add("number")
        .add("boolean")
        .add("null");
    generator
        .definitions
        .putObject("variable")
        .put("type", "string")
        .put("pattern", "\\{\\{|\\$\\{");
    schema.set("definitions", generator.definitions);
    return schema.toPrettyString() + "\n";
  }

  private ObjectNode of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      ObjectNode element = of(arguments[arguments.length - 1]);
      if (generic.getRawType().equals(Deferred.class)) {
        return element;
      }
      return generic.getRawType().equals(List.class)
          ? object().put("type", "array").set("items", element)
          : object().put("type", "object").set("additionalProperties", element);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return record(plain);
    }
    if (plain.isEnum()) {
      return orVariable(constants(plain));
    }
    if (plain == Boolean.class || plain == boolean.class) {
      return orVariable(object().put("type", "boolean"));
    }
    return plain == int.class || Number.class.isAssignableFrom(plain)
        ? orVariable(object().put("type", "integer"))
        : reference("text");
  }

  private ObjectNode record(Class<?> type) {
    String name = type.getSimpleName();
    if (!definitions.has(name)) {
      ObjectNode schema =
          definitions.putObject(name).put("type", "object").put("additionalProperties", false);
      ObjectNode properties = schema.putObject("properties");
      for (Keys.Key key : Keys.of(type).values()) {
        properties.set(key.name(), of(key.type()));
        if (key.required()) {
          schema.withArray("required").add(key.name());
        }
      }
      for (String key : new TreeSet<>(UnusedKeys.of(type))) {
        properties.putObject(key).put("description", "Accepted, but has no effect.");
      }
    }
    return reference(name);
  }

  private static ObjectNode constants(Class<?> type) {
    ObjectNode schema = object();
    ArrayNode spellings = schema.putArray("enum");
    for (Object constant : type.getEnumConstants()) {
      Keys.spellings((Enum<?>) constant).forEach(spellings::add);
    }
    return schema;
  }

  private static ObjectNode orVariable(ObjectNode schema) {
    ObjectNode either = object();
    either.putArray("anyOf").add(schema).add(reference("variable"));
    return either;
  }

  private static ObjectNode reference(String name) {
    return object().put("$ref", "#/definitions/" + name);
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
