package dev.lading.project;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lading.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** An entry of {@code refs.sl.yml}: the table that some names in a task's SQL stand for. */
record Reference(
    @JsonProperty(required = true) Name input, @JsonProperty(required = true) Name output) {
  /** In an input, each part is a regular expression. */
  record Name(
      @Nullable String database,
      @Nullable String domain,
      @JsonProperty(required = true) String table) {
    List<String> parts() {
      return Stream.of(database, domain, table)
          .filter(part -> part != null && !part.isEmpty())
          .toList();
    }
  }

  static List<Reference> all(MetadataFiles files, Scope scope) {
    StoredFile stored = files.find("refs.sl.yml").orElse(null);
    if (stored == null) {
      return List.of();
    }
    YamlFile file = files.read(stored, scope);
    List<Reference> references = new ArrayList<>();
    for (Node node : Documents.items(file, "refs")) {
      Reference reference = Binder.bind(file, node, Reference.class);
      try {
        reference.input().parts().forEach(Pattern::compile);
      } catch (PatternSyntaxException e) {
        throw file.error(
            node, "a part of this input is not a regular expression. Write .* for any text");
      }
      references.add(reference);
    }
    return references;
  }

  /** The output, if the input has as many parts as the name and each matches. */
  Optional<List<String>> resolve(List<String> name) {
    List<String> patterns = input.parts();
    int size = name.size();
    if (patterns.size() != size
        || !IntStream.range(0, size).allMatch(part -> name.get(part).matches(patterns.get(part)))) {
      return Optional.empty();
    }
    return Optional.of(
        output.parts().stream()
            .map(
                part ->
                    part.replace("SL_THIS_DATABASE", size > 2 ? name.get(0) : "")
                        .replace("SL_THIS_DOMAIN", size > 1 ? name.get(size - 2) : "")
                        .replace("SL_THIS_TABLE", name.get(size - 1)))
            .filter(part -> !part.isEmpty())
            .toList());
  }
}
