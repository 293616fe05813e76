package dev.lading.project;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Brings the nodes of older files to today's keys, as Starlake does. The file itself stays. */
final class Migration {
  private final YamlFile file;

  Migration(YamlFile file) {
    this.file = file;
  }

  /** The tables in a table's file. */
  List<Node> tables() {
    List<Node> tables = Documents.isLegacy(file) ? takeTables(file.root()) : List.of();
    if (!tables.isEmpty()) {
      file.entries(file.root())
          .values()
          .forEach(
              entry -> {
                throw Binder.unknownKey(file, entry.getKeyNode(), List.of("version", "table"));
              });
      return tables;
    }
    Node table = Documents.body(file, "table");
    migrate(table);
    return List.of(table);
  }

  /** Removes and returns the tables that a legacy file lists under a node. */
  List<Node> takeTables(Node owner) {
    List<Node> tables = new ArrayList<>();
    for (String key : List.of("table", "schema", "tables", "schemas")) {
      Node found = take(owner, key);
      if (found != null) {
        tables.addAll(key.endsWith("s") ? file.items(found) : List.of(found));
      }
    }
    tables.forEach(this::migrate);
    return tables;
  }

  /** Migrates the metadata of a table or a domain. */
  void migrate(Node owner) {
    if (Documents.isLegacy(file)) {
      migrateLegacy(owner);
    }
    // Beside conditions, Starlake takes any word as the type, and its manual uses ADAPTATIVE.
    Node strategy = descend(owner, "metadata", "writeStrategy");
    if (descend(strategy, "types") != null
        && descend(strategy, "type") instanceof ScalarNode type
        && Arrays.stream(WriteStrategy.Type.values())
            .noneMatch(known -> known.name().equalsIgnoreCase(file.text(type)))) {
      take(strategy, "type");
    }
  }

  /** A task has its strategy and its sink among its own keys, where a table has metadata. */
  Node task(Node task) {
    if (Documents.isLegacy(file) && task instanceof MappingNode) {
      take(task, "engine");
      move(task, "dataset", task, "table");
      List<String> keys = List.of("write", "writeStrategy", "sink");
      keys.forEach(key -> move(task, key, mapping(task, "metadata"), key));
      migrateLegacy(task);
      Node metadata = take(task, "metadata");
      keys.forEach(key -> move(metadata, key, task, key));
    }
    return task;
  }

  /** The same for the tasks and the defaults in a folder's own file. */
  Node taskFolder(Node folder) {
    Stream.ofNullable(descend(folder, "default")).forEach(this::task);
    Stream.ofNullable(descend(folder, "tasks"))
        .map(file::items)
        .flatMap(List::stream)
        .forEach(this::task);
    return folder;
  }

  private void move(@Nullable Node from, String key, Node to, String newKey) {
    Node value = take(from, key);
    if (value != null) {
      put(to, newKey, value);
    }
  }

  private void migrateLegacy(Node owner) {
    Node metadata = descend(owner, "metadata");
    Node sink = descend(metadata, "sink");
    take(metadata, "mode");
    take(sink, "type");
    Node write = take(metadata, "write");
    if (write != null) {
      put(strategy(owner), "type", write);
    }
    if (descend(metadata, "writeStrategy", "type") instanceof ScalarNode type
        && file.text(type).equals("UPSERT_BY_KEY")) {
      setType(owner, WriteStrategy.Type.DELETE_THEN_INSERT);
    }
    if (sink != null) {
      migrateSink(owner, sink);
    }
    Node merge = take(owner, "merge");
    if (merge != null) {
      file.entries(merge).forEach((key, entry) -> put(strategy(owner), key, entry.getValueNode()));
      if (descend(merge, "key") != null) {
        setType(
            owner,
            descend(merge, "timestamp") == null
                ? WriteStrategy.Type.DELETE_THEN_INSERT
                : WriteStrategy.Type.UPSERT_BY_KEY_AND_TIMESTAMP);
      }
    }
  }

  private void migrateSink(Node owner, Node sink) {
    if (descend(sink, "partition") instanceof MappingNode partition) {
      Node attributes = descend(partition, "attributes");
      take(sink, "partition");
      if (attributes != null) {
        put(sink, "partition", attributes);
      }
    }
    Node timestamp = take(sink, "timestamp");
    if (timestamp != null) {
      put(
          sink,
          "partition",
          new SequenceNode(
              Tag.SEQ,
              true,
              List.of(timestamp),
              timestamp.getStartMark(),
              timestamp.getEndMark(),
              FlowStyle.BLOCK));
    }
    Node dynamic = take(sink, "dynamicPartitionOverwrite");
    if (dynamic != null && Binder.bind(file, dynamic, Boolean.class)) {
      setType(owner, WriteStrategy.Type.OVERWRITE_BY_PARTITION);
    }
  }

  private void setType(Node owner, WriteStrategy.Type type) {
    put(strategy(owner), "type", scalar(type.name(), owner));
  }

  private Node strategy(Node owner) {
    return mapping(mapping(owner, "metadata"), "writeStrategy");
  }

  private Node mapping(Node parent, String key) {
    Node child = file.child(parent, key);
    if (child == null) {
      child =
          new MappingNode(
              Tag.MAP,
              true,
              new ArrayList<>(),
              parent.getStartMark(),
              parent.getEndMark(),
              FlowStyle.BLOCK);
      put(parent, key, child);
    }
    return child;
  }

  private @Nullable Node descend(@Nullable Node start, String... keys) {
    Node node = start;
    for (String key : keys) {
      node = node instanceof MappingNode ? file.child(node, key) : null;
    }
    return node;
  }

  private @Nullable Node take(@Nullable Node parent, String key) {
    Node value = descend(parent, key);
    if (parent instanceof MappingNode mapping) {
      mapping.getValue().remove(file.entries(mapping).get(key));
    }
    return value;
  }

  private void put(Node parent, String key, Node value) {
    if (!(parent instanceof MappingNode mapping)) {
      throw file.error(parent, "expected keys with values here");
    }
    take(mapping, key);
    mapping.getValue().add(new NodeTuple(scalar(key, value), value));
  }

  private static ScalarNode scalar(String text, Node at) {
    return new ScalarNode(Tag.STR, text, at.getStartMark(), at.getEndMark(), ScalarStyle.PLAIN);
  }
}
