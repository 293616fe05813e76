package dev.lading.project;

import static java.util.Objects.requireNonNull;

import dev.lading.error.LadingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Changes the attributes in a table's text, and leaves every other character where it is. */
final class TablePatch {
  private static final List<String> DECIDED_KEYS =
      List.of("type", "array", "rename", "dateOrder", "decimalMark");

  /** Positions count code points, as the parser's marks do. */
  private record Edit(int start, int end, String text) {}

  private final YamlFile file;
  private final int[] source;
  private final String lineBreak;
  private final List<Edit> edits = new ArrayList<>();

  private TablePatch(YamlFile file) {
    this.file = file;
    this.source = file.template().source().codePoints().toArray();
    this.lineBreak = file.template().source().contains("\r\n") ? "\r\n" : "\n";
  }

  /** The edited text, if it reads back as the table with these attributes and no other change. */
  static Optional<String> apply(DeclaredTable declared, List<Attribute> attributes) {
    YamlFile file = declared.file();
    if (file.template().usesJinja()) {
      return Optional.empty();
    }
    try {
      TablePatch patch = new TablePatch(file);
      patch.attributes(declared.node(), declared.table().attributes(), attributes);
      String text = patch.result();
      List<Table> expected =
          (declared.alone()
                  ? List.of(declared.table())
                  : tables(declared, file.template().source()))
              .stream()
                  .map(
                      table ->
                          table.name().equals(declared.table().name())
                              ? table.withAttributes(attributes)
                              : table)
                  .toList();
      return tables(declared, text).equals(expected) ? Optional.of(text) : Optional.empty();
    } catch (LadingException unpatchable) {
      return Optional.empty();
    }
  }

  private static List<Table> tables(DeclaredTable declared, String text) {
    return DeclaredTable.in(declared.stored(), declared.file().edited(text)).stream()
        .map(DeclaredTable::table)
        .toList();
  }

  private void attributes(Node owner, List<Attribute> before, List<Attribute> after) {
    if (before.equals(after)) {
      return;
    }
    if (before.isEmpty() || after.isEmpty()) {
      replaceAttributes(owner, after);
      return;
    }
    if (!(file.child(owner, "attributes") instanceof SequenceNode sequence)
        || sequence.getValue().size() != before.size()) {
      throw file.error(owner, "the attributes are not written out");
    }
    List<Node> items = sequence.getValue();
    int next = 0;
    for (Attribute attribute : after) {
      if (next < before.size() && before.get(next).name().equals(attribute.name())) {
        attribute(items.get(next), before.get(next), attribute);
        next++;
      } else if (isFlow(sequence)) {
        String text = YamlText.inline(attribute);
        insert(
            next == 0 ? start(items.get(0)) : end(items.get(next - 1)),
            next == 0 ? text + ", " : ", " + text);
      } else {
        int position =
            next == 0
                ? lineEnd(start(key(owner, "attributes")))
                : lineEnd(end(items.get(next - 1)));
        insert(position, lines(List.of(attribute), sequence.getStartMark().getColumn()));
      }
    }
  }

  private void attribute(Node node, Attribute before, Attribute after) {
    for (String key : DECIDED_KEYS) {

      Object value = Records.valueOf(after, key);
      if (!Objects.equals(value, Records.valueOf(before, key))) {
        set(node, key, value);
      }
    }
    attributes(node, before.attributes(), after.attributes());
  }

  private void set(Node mapping, String key, @Nullable Object value) {
    Node old = file.child(mapping, key);
    if (old != null && file.hasVariable(old)) {
      throw file.error(old, "a variable gives this value");
    }
    if (old instanceof ScalarNode scalar && value != null) {
      edits.add(new Edit(start(old), end(old), quotedLike(scalar, YamlText.inline(value))));
      return;
    }
    remove(mapping, key);
    if (value != null) {
      Node type = file.child(mapping, "type");
      Node previous = type != null ? type : requireNonNull(file.child(mapping, "name"));
      add(mapping, end(previous), key, value);
    }
  }

  private void replaceAttributes(Node owner, List<Attribute> attributes) {
    NodeTuple old = file.entries(owner).get("attributes");
    if (old == null) {
      List<NodeTuple> entries = ((MappingNode) owner).getValue();
      add(owner, end(entries.get(entries.size() - 1).getValueNode()), "attributes", attributes);
    } else if (isFlow(owner)) {
      edits.add(
          new Edit(
              start(old.getValueNode()), end(old.getValueNode()), YamlText.inline(attributes)));
    } else if (attributes.isEmpty()) {
      remove(owner, "attributes");
    } else {
      int end = end(old.getValueNode());
      edits.add(new Edit(end(old.getKeyNode()), end, ":"));
      insert(lineEnd(end), lines(attributes, column(owner) + 2));
    }
  }

  private void add(Node mapping, int after, String key, Object value) {
    if (isFlow(mapping)) {
      insert(after, ", " + key + ": " + YamlText.inline(value));
    } else {
      insert(lineEnd(after), lines(Map.of(key, value), column(mapping)));
    }
  }

  /** Removes the lines of a key. */
  private void remove(Node mapping, String key) {
    NodeTuple entry = file.entries(mapping).get(key);
    if (entry != null) {
      int lineStart = start(entry.getKeyNode()) - entry.getKeyNode().getStartMark().getColumn();
      edits.add(
          new Edit(
              Math.max(0, lineStart - lineBreak.length()), lineEnd(end(entry.getValueNode())), ""));
    }
  }

  private void insert(int position, String text) {
    edits.add(new Edit(position, position, text));
  }

  /** A value as indented lines, each after a line break. */
  private String lines(Object value, int column) {
    String indent = lineBreak + " ".repeat(column);
    return YamlText.block(value)
        .stripTrailing()
        .stripIndent()
        .lines()
        .map(line -> indent + line)
        .collect(Collectors.joining());
  }

  private static String quotedLike(ScalarNode old, String written) {
    String bare = written.replace("\"", "");
    if (old.isPlain() && bare.matches("[A-Za-z]\\w*")) {
      return bare;
    }
    return old.getScalarStyle() == ScalarStyle.SINGLE_QUOTED
            && bare.matches("[\\w(),.]+")
            && !bare.equals(written)
        ? "'" + bare + "'"
        : written;
  }

  private String result() {
    edits.sort(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end));
    StringBuilder text = new StringBuilder();
    int position = 0;
    for (Edit edit : edits) {
      if (edit.start() < position || edit.end() > source.length) {
        throw file.error(file.root(), "two changes meet in one place");
      }
      text.append(new String(source, position, edit.start() - position)).append(edit.text());
      position = edit.end();
    }
    return text.append(new String(source, position, source.length - position)).toString();
  }

  private Node key(Node mapping, String key) {
    return requireNonNull(file.entries(mapping).get(key)).getKeyNode();
  }

  private static int column(Node mapping) {
    return ((MappingNode) mapping).getValue().get(0).getKeyNode().getStartMark().getColumn();
  }

  private static boolean isFlow(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.FLOW;
  }

  private static int start(Node node) {
    return node.getStartMark().getIndex();
  }

  /** Where a node's own text ends. The mark of a block lies past the comments that follow it. */
  private int end(Node node) {
    if (node instanceof MappingNode mapping && !isFlow(node)) {
      return end(mapping.getValue().get(mapping.getValue().size() - 1).getValueNode());
    }
    if (node instanceof SequenceNode sequence && !isFlow(node)) {
      return end(sequence.getValue().get(sequence.getValue().size() - 1));
    }
    int end = Math.min(node.getEndMark().getIndex(), source.length);
    while (end > start(node) && Character.isWhitespace(source[end - 1])) {
      end--;
    }
    return end;
  }

  private int lineEnd(int position) {
    int end = position;
    while (end < source.length && source[end] != '\n' && source[end] != '\r') {
      end++;
    }
    return end;
  }
}
