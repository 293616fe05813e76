package dev.lading.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.error.LadingException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Sizes past which YAML is refused, so that reading it takes neither long nor all memory. */
public final class YamlLimits {
  private static final int BYTES = 16 << 20;

  /** The parser copies all that it holds of a word for each further 1,024 characters of it. */
  private static final int LINE_CHARACTERS = 200_000;

  /** Data nests up to 64 deep, and each of its levels takes two here. */
  static final int DEPTH = 200;

  private static final int VALUES = 2_000_000;

  private final YamlFile file;
  private final Set<Node> open = new HashSet<>();
  private int values;

  private YamlLimits(YamlFile file) {
    this.file = file;
  }

  static void checkSize(String name, long bytes) {
    if (bytes > BYTES) {
      throw LadingException.configuration(
          name + " is larger than the limit of 16 MiB. Shorten it, or split its table.");
    }
  }

  /** Also for what Lading writes, which the next run must be able to read. */
  public static String checkText(String name, String text) {
    checkSize(name, text.getBytes(UTF_8).length);
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      if (lines.next().length() > LINE_CHARACTERS) {
        throw LadingException.configuration(
            "%s, line %s: this is longer than the limit of 200,000 characters. Break or shorten it."
                .formatted(name, number));
      }
    }
    return text;
  }

  /** Follows aliases, by which a short text can stand for a huge or an endless tree. */
  static void checkTree(YamlFile file, Node root) {
    new YamlLimits(file).visit(root);
  }

  private void visit(Node node) {
    if (++values > VALUES) {
      throw LadingException.configuration(
          file.name()
              + " has more than the limit of 2 million values, counting what its aliases repeat. Shorten it.");
    }
    if (node instanceof ScalarNode) {
      return;
    }
    if (!open.add(node)) {
      throw file.error(node, "this contains itself through an alias. Remove the alias");
    }
    if (open.size() > DEPTH) {
      throw file.error(node, "this nests deeper than the limit of 200 levels. Flatten it");
    }
    if (node instanceof SequenceNode sequence) {
      sequence.getValue().forEach(this::visit);
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        visit(entry.getKeyNode());
        visit(entry.getValueNode());
      }
    }
    open.remove(node);
  }
}
