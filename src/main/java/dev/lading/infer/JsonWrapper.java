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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells an object that only wraps an array of records, as an API's answer does, from a file with
 * one record that has an array in it.
 *
 * @param offset how many characters come before the array
 * @param others the object's other keys
 */
public record JsonWrapper(String key, long offset, List<String> others) {
  private static final Pattern FAULTS = Pattern.compile("(?i)errors?|warnings");

  /** The keys that say what went wrong, and those that services send with them. */
  private static final Pattern COMPLAINT =
      Pattern.compile("(?i)(error_?)?(message|msg)|error_?(code|description)|details?|fault");

  private static final Pattern WITH_COMPLAINT =
      Pattern.compile(
          "(?i)(status_?)?code|title|type|instance|timestamp|path|(trace|correlation)_?id|documentation_url");

  /** An array of objects, and the keys of its first. */
  private record Items(long offset, List<String> keys) {}

  /** The keys of a text's first object, and whether more follows it. */
  private record Outline(Map<String, Items> arrays, List<String> others, boolean more) {
    JsonWrapper around(String key) {
      Stream<String> rest = arrays.keySet().stream().filter(other -> !other.equals(key));
      return new JsonWrapper(
          key,
          requireNonNull(arrays.get(key)).offset,
          Stream.concat(others.stream(), rest).toList());
    }
  }

  /** Reads the first value of a JSON text. */
  public static Optional<JsonWrapper> find(Reader text, String table, List<Attribute> attributes)
      throws IOException {
    Outline object = outline(text, table).orElse(null);
    if (object == null || (object.arrays.isEmpty() && (object.more || attributes.isEmpty()))) {
      return Optional.empty();
    }
    FieldMatcher matcher = new FieldMatcher(attributes);
    Predicate<String> known = key -> matcher.match(key) != FieldMatcher.NONE;
    if (object.arrays.isEmpty()) {
      if (2 * object.others.stream().filter(known).count() <= attributes.size()) {
        refuseComplaint(object.others, known);
      }
      return Optional.empty();
    }
    Optional<JsonWrapper> proved =
        object.arrays.keySet().stream()
            .map(object::around)
            .filter(each -> each.isNamedForRecords(table) && each.holdsKnownRecords(object, known))
            .findFirst();
    if (proved.isPresent() && object.more) {
      throw new BrokenFileException(
          "it joins several answers, each with its records in %s; deliver each as a file of its own"
              .formatted(Example.quote(proved.get().key)));
    }
    List<String> likely =
        object.arrays.keySet().stream()
            .filter(key -> object.arrays.size() == 1 || !Envelope.isAboutDelivery(key))
            .toList();
    if (proved.isPresent() || object.more || likely.size() != 1) {
      return proved;
    }
    return Optional.of(object.around(likely.get(0)))
        .filter(
            wrapper ->
                attributes.isEmpty()
                    ? wrapper.isNamedForRecords(table)
                        || wrapper.others.stream().allMatch(Envelope::isAboutDelivery)
                    : !known.test(wrapper.key)
                        && wrapper.others.stream()
                            .filter(known)
                            .allMatch(Envelope::isAboutDelivery));
  }

  public String describe() {
    String records = "the records are the array " + Example.quote(key);
    return others.isEmpty()
        ? records
        : records + ", and the keys beside it are not loaded: " + Envelope.list(others);
  }

  private boolean isNamedForRecords(String table) {
    return key.equalsIgnoreCase(table)
        || (Envelope.holdsRecords(key) && others.stream().noneMatch("id"::equalsIgnoreCase));
  }

  /** Whether the array's objects are more like the table's than the one around them is. */
  private boolean holdsKnownRecords(Outline object, Predicate<String> known) {
    long inner = requireNonNull(object.arrays.get(key)).keys.stream().filter(known).count();
    return !known.test(key) && inner > others.stream().filter(known).count();
  }

  private static void refuseComplaint(List<String> keys, Predicate<String> known)
      throws BrokenFileException {
    Predicate<String> complains = FAULTS.asMatchPredicate().or(COMPLAINT.asMatchPredicate());
    boolean onlyFaults =
        keys.stream().anyMatch(FAULTS.asMatchPredicate()) && keys.stream().noneMatch(known);
    boolean onlyComplains =
        keys.stream().anyMatch(complains.and(known.negate()))
            && keys.stream()
                .allMatch(
                    complains.or(WITH_COMPLAINT.asMatchPredicate()).or(Envelope::isAboutDelivery));
    if (onlyFaults || onlyComplains) {
      throw new BrokenFileException(
          "its keys are those of a service's report of an error; fetch it again, or add them to the YAML if it is a record");
    }
  }

  private static Optional<Outline> outline(Reader text, String table) throws IOException {
    Map<String, Items> arrays = new LinkedHashMap<>();
    List<String> others = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        boolean array = parser.nextToken() == JsonToken.START_ARRAY;
        boolean faults = FAULTS.matcher(key).matches() && !key.equalsIgnoreCase(table);
        Optional<Items> items = array && !faults ? items(parser) : Optional.empty();
        parser.skipChildren();
        if (items.isPresent()) {
          arrays.put(key, items.get());
        } else {
          others.add(key);
        }
      }
      return Optional.of(new Outline(arrays, others, parser.nextToken() != null));
    } catch (JsonProcessingException notOneDocument) {
      return Optional.empty();
    }
  }

  /** Reads an array to its end. */
  private static Optional<Items> items(JsonParser parser) throws IOException {
    Items items = new Items(parser.currentTokenLocation().getCharOffset(), new ArrayList<>());
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_OBJECT) {
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        items.keys.add(key);
        parser.nextToken();
        parser.skipChildren();
      }
    }
    for (JsonToken token = first; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
      parser.skipChildren();
    }
    return Optional.of(items)
        .filter(unused -> first == JsonToken.START_OBJECT || first == JsonToken.END_ARRAY);
  }
}
