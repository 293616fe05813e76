package dev.lading.infer;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.lading.format.BrokenFileException;
import dev.lading.format.Envelope;
import dev.lading.project.Attribute;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells an object that only wraps an array of records, as an API's answer does, from a file with
 * one record that has an array in it.
 *
 * @param offset how many characters come before the array
 * @param others the object's other keys
 */
public record JsonWrapper(String key, long offset, List<String> others) {
  private static final Pattern FAULTS = Pattern.compile("(?i)errors?|warnings");

  /** Reads the first value of a JSON text. */
  public static Optional<JsonWrapper> find(Reader text, String table, List<Attribute> attributes)
      throws IOException {
    Map<String, Long> arrays = new LinkedHashMap<>();
    List<String> others = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        boolean array = parser.nextToken() == JsonToken.START_ARRAY;
        long offset = parser.currentTokenLocation().getCharOffset();
        boolean faults = FAULTS.matcher(key).matches() && !key.equalsIgnoreCase(table);
        if ((array && !faults) ? holdsObjects(parser) : skip(parser)) {
          arrays.put(key, offset);
        } else {
          others.add(key);
        }
      }
      if (parser.nextToken() != null) {
        return Optional.empty();
      }
    } catch (JsonProcessingException notOneDocument) {
      return Optional.empty();
    }
    if (arrays.isEmpty()
        && !attributes.isEmpty()
        && others.stream().anyMatch(FAULTS.asMatchPredicate())) {
      refuseIfForeign(others, attributes);
    }
    List<String> likely =
        arrays.keySet().stream()
            .filter(key -> arrays.size() == 1 || !Envelope.isAboutDelivery(key))
            .toList();
    if (likely.size() != 1) {
      return Optional.empty();
    }
    String key = likely.get(0);
    arrays.keySet().stream().filter(other -> !other.equals(key)).forEach(others::add);
    boolean wraps =
        attributes.isEmpty()
            ? key.equalsIgnoreCase(table)
                || (Envelope.holdsRecords(key) && others.stream().noneMatch("id"::equalsIgnoreCase))
                || others.stream().allMatch(Envelope::isAboutDelivery)
            : isForeign(key, others, attributes);
    return wraps
        ? Optional.of(new JsonWrapper(key, requireNonNull(arrays.get(key)), others))
        : Optional.empty();
  }

  public String describe() {
    String records = "the records are the array " + Example.quote(key);
    return others.isEmpty()
        ? records
        : records + ", and the keys beside it are not loaded: " + Envelope.list(others);
  }

  private static void refuseIfForeign(List<String> keys, List<Attribute> attributes)
      throws BrokenFileException {
    if (IntStream.of(new FieldMatcher(attributes).match(keys))
        .allMatch(match -> match == FieldMatcher.NONE)) {
      throw new BrokenFileException(
          "it has none of the table's keys, and looks like a service's report of an error; fetch it again");
    }
  }

  private static boolean isForeign(String key, List<String> others, List<Attribute> attributes) {
    FieldMatcher matcher = new FieldMatcher(attributes);
    return matcher.match(key) == FieldMatcher.NONE
        && others.stream()
            .allMatch(
                other ->
                    matcher.match(other) == FieldMatcher.NONE || Envelope.isAboutDelivery(other));
  }

  private static boolean holdsObjects(JsonParser parser) throws IOException {
    JsonToken first = parser.nextToken();
    for (JsonToken token = first; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      parser.skipChildren();
    }
    return first == JsonToken.START_OBJECT || first == JsonToken.END_ARRAY;
  }

  private static boolean skip(JsonParser parser) throws IOException {
    parser.skipChildren();
    return false;
  }
}
