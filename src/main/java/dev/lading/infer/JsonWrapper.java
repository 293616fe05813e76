package dev.lading.infer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.lading.project.Attribute;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells an object that only wraps an array of records, as an API's answer does, from a file with
 * one record that has an array in it.
 *
 * @param offset how many characters come before the array
 * @param others the object's other keys
 */
public record JsonWrapper(String key, long offset, List<String> others) {
  private static final Pattern RECORDS =
      Pattern.compile("(?i)data|records|results?|rows|values?|entries");
  private static final Pattern ABOUT_THE_ANSWER =
      Pattern.compile(
          "(?i)[@_$].*|.*(count|total|page|pagin|next|prev|cursor|offset|limit|more|meta|link"
              + "|export|generat).*|status|success|ok|version|kind|object|source|errors?");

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
        if (array ? holdsObjects(parser, key) : skip(parser)) {
          arrays.put(key, offset);
        } else {
          others.add(key);
        }
      }
      if (parser.nextToken() != null || arrays.size() != 1) {
        return Optional.empty();
      }
    } catch (JsonProcessingException notOneDocument) {
      return Optional.empty();
    }
    String key = arrays.keySet().iterator().next();
    boolean wraps =
        attributes.isEmpty()
            ? RECORDS.matcher(key).matches()
                || key.equalsIgnoreCase(table)
                || others.stream().allMatch(other -> ABOUT_THE_ANSWER.matcher(other).matches())
            : isForeign(key, others, attributes);
    return wraps
        ? Optional.of(new JsonWrapper(key, arrays.values().iterator().next(), others))
        : Optional.empty();
  }

  public String describe() {
    String records = "the records are the array " + Example.quote(key);
    return others.isEmpty()
        ? records
        : records
            + ", and the keys beside it are not loaded: "
            + String.join(", ", others.subList(0, Math.min(others.size(), 10)))
            + (others.size() > 10 ? ", …" : "");
  }

  private static boolean isForeign(String key, List<String> others, List<Attribute> attributes) {
    FieldMatcher matcher = new FieldMatcher(attributes);
    return matcher.match(key) == FieldMatcher.NONE
        && others.stream()
            .allMatch(
                other ->
                    matcher.match(other) == FieldMatcher.NONE
                        || ABOUT_THE_ANSWER.matcher(other).matches());
  }

  private static boolean holdsObjects(JsonParser parser, String key) throws IOException {
    JsonToken first = parser.nextToken();
    for (JsonToken token = first; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      parser.skipChildren();
    }
    return first == JsonToken.START_OBJECT
        || (first == JsonToken.END_ARRAY && !ABOUT_THE_ANSWER.matcher(key).matches());
  }

  private static boolean skip(JsonParser parser) throws IOException {
    parser.skipChildren();
    return false;
  }
}
