package dev.lading.format;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Judges what a document has outside its records: an envelope, or data that must not vanish. */
final class XmlSurroundings {
  private static final Pattern FRAME =
      Pattern.compile("(?i).*(header|footer|trailer|summary|info)|head|schema|.*Hdr");
  private static final Pattern STAMP =
      Pattern.compile(
          "(?i).*(date|time|timestamp)|(created|updated|modified)[-_]?(at|on)?|as[-_]?of");
  private static final Pattern FAULT = Pattern.compile("(?i)errors?|fault");
  private static final Pattern NONE = Pattern.compile("(?i)0|false|none");
  private static final Pattern OUTCOME = Pattern.compile("(?i)status|success|ok");
  private static final Pattern FAILED = Pattern.compile("(?i)err.*|fail.*|false|[45]\\d\\d\\b.*");

  private final XmlNode root;
  private final String rowTag;
  private final List<XmlNode> records;
  private final Set<String> recordFields;

  XmlSurroundings(XmlNode root, String rowTag) {
    this.root = root;
    this.rowTag = rowTag;
    this.records = root.all().filter(node -> node.name.equals(rowTag)).toList();
    this.recordFields = records.stream().flatMap(XmlNode::fields).collect(toSet());
  }

  /** A document with no records is empty only if what it has speaks of the delivery. */
  void refuseDataWithoutRecords(Set<String> columns) throws BrokenFileException {
    if (records.stream().anyMatch(XmlNode::hasValues)) {
      return;
    }
    List<XmlNode> filled = root.all().filter(XmlNode::hasValues).toList();
    List<Map.Entry<String, String>> values = filled.stream().flatMap(this::valuesOf).toList();
    // A record's own fields may well be a date and a total.
    boolean fillsColumns =
        values.stream()
                .map(Map.Entry::getKey)
                .filter(name -> columns.contains(name) || columns.contains("_" + name))
                .count()
            > 1;
    // An envelope may name its sender or its language.
    long foreign = values.stream().filter(value -> !isOfEnvelope(value.getKey())).count();
    if (fillsColumns
        || foreign > 1
        || root.text != null
        || filled.stream().anyMatch(node -> node.repeats || isFault(node))
        || values.stream().anyMatch(value -> tellsOfFailure(value.getKey(), value.getValue()))) {
      throw new BrokenFileException(
          "it has no <%s> element%s, but has other data in <%s>: %s; check the table's options.rowTag, or remove the file if it has no records"
              .formatted(
                  rowTag,
                  records.isEmpty() ? "" : " with a value",
                  root.name,
                  Envelope.list(values.stream().map(Map.Entry::getKey).distinct().toList())));
    }
  }

  /** The paths of the elements that look like records of another kind. */
  Set<String> strays() {
    Set<String> paths = new HashSet<>();
    for (XmlNode node : beside()) {
      if (isRecordLike(node)) {
        paths.add(unwrapped(node).path);
      }
    }
    return paths;
  }

  /** The names of all that is neither in a record nor, by its path, among some strays. */
  List<String> unread(Set<String> strays) {
    Set<String> names = new LinkedHashSet<>();
    for (XmlNode node : around(root).toList()) {
      node.attributes.keySet().forEach(name -> names.add(node.name + "/@" + name));
      if (node.text != null) {
        names.add("the text of " + node.name);
      }
    }
    beside().stream()
        .filter(node -> !strays.contains(unwrapped(node).path))
        .forEach(node -> names.add(node.name));
    return List.copyOf(names);
  }

  /** The elements that hold records. */
  private Stream<XmlNode> around(XmlNode node) {
    return node.name.equals(rowTag) || !node.holds(rowTag)
        ? Stream.empty()
        : Stream.concat(Stream.of(node), node.children().stream().flatMap(this::around));
  }

  /** The outermost elements that are not in a record and hold none. */
  private List<XmlNode> beside() {
    return around(root)
        .flatMap(node -> node.children().stream())
        .filter(child -> !child.holds(rowTag))
        .toList();
  }

  private boolean isRecordLike(XmlNode outer) {
    XmlNode node = unwrapped(outer);
    if (!node.hasValues()) {
      return false;
    }
    if (node.fields().filter(recordFields::contains).count() * 2 > node.fields().count()) {
      return true;
    }
    if (Envelope.isAboutDelivery(outer.name)
        || FRAME.matcher(outer.name).matches()
        || STAMP.matcher(outer.name).matches()) {
      return false;
    }
    // A single element describes the document, as an author does, and so do keywords.
    return node.repeats
        && (node.text == null || records.stream().anyMatch(row -> row.text != null));
  }

  /** The elements of a list, since the whole of it may be too long for one reject. */
  private static XmlNode unwrapped(XmlNode node) {
    if (node.kinds.size() != 1 || !node.attributes.isEmpty() || node.text != null || node.repeats) {
      return node;
    }
    XmlNode only = node.children().iterator().next();
    return only.repeats || only.couldBeRecord() ? unwrapped(only) : node;
  }

  /** The attributes of a list that is named for its records only describe that list. */
  private Stream<Map.Entry<String, String>> valuesOf(XmlNode node) {
    List<Map.Entry<String, String>> values = new ArrayList<>(node.attributes.entrySet());
    values.removeIf(
        value -> node.isPluralOf(rowTag) && !tellsOfFailure(value.getKey(), value.getValue()));
    if (node.text != null) {
      values.add(Map.entry(node.name, node.text));
    }
    return values.stream();
  }

  private static boolean isFault(XmlNode node) {
    return node.text == null && node.name.matches("(?i)error|fault");
  }

  private static boolean isOfEnvelope(String name) {
    return Envelope.isAboutDelivery(name) || STAMP.matcher(name).matches();
  }

  private static boolean tellsOfFailure(String name, String value) {
    return FAULT.matcher(name).matches()
        ? !value.isEmpty() && !NONE.matcher(value).matches()
        : OUTCOME.matcher(name).matches() && FAILED.matcher(value).matches();
  }
}
