package dev.lading.project;

import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;

/** The frame around each file's content: {@code version}, and a root key that says what it is. */
final class Documents {
  private Documents() {}

  /** Whether the file is from before Starlake numbered its format. */
  static boolean isLegacy(YamlFile file) {
    return !(file.root() instanceof MappingNode) || file.child(file.root(), "version") == null;
  }

  /** What stands under the root key, which a legacy file may leave out. */
  static Node body(YamlFile file, String rootKey) {
    if (!(file.root() instanceof MappingNode)) {
      return file.root();
    }
    Map<String, NodeTuple> entries = file.entries(file.root());
    if (isLegacy(file) && !entries.containsKey(rootKey)) {
      return file.root();
    }
    entries.forEach(
        (key, entry) -> {
          if (!key.equals("version") && !key.equals(rootKey)) {
            throw Binder.unknownKey(file, entry.getKeyNode(), List.of("version", rootKey));
          }
          if (key.equals("version") && !file.text(entry.getValueNode()).equals("1")) {
            throw file.error(entry.getValueNode(), "version must be 1");
          }
        });
    NodeTuple body = entries.get(rootKey);
    if (body == null) {
      throw file.error(file.root(), "'" + rootKey + "' is missing. Add it");
    }
    return body.getValueNode();
  }

  /** The same for a file that is a list, which may be empty. */
  static List<Node> items(YamlFile file, String rootKey) {
    Node body = body(file, rootKey);
    boolean empty =
        YamlFile.isNull(body) || (body instanceof MappingNode keys && keys.getValue().isEmpty());
    return empty ? List.of() : file.items(body);
  }
}
