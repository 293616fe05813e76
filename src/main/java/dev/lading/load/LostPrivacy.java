package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.infer.FileName;
import dev.lading.project.Domain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps files that used to go to a private table from getting a new one, with no rules. A lost YAML
 * takes its pattern and its table's name with it, so that table is known only by those files.
 */
final class LostPrivacy {
  private final Context context;
  private final Map<String, List<String>> pathsByDomain = new HashMap<>();

  LostPrivacy(Context context) {
    this.context = context;
  }

  void refuse(Consignment consignment) {
    if (consignment.table() != null) {
      return;
    }
    Domain domain = consignment.domain();
    for (String path : pathsByDomain.computeIfAbsent(domain.name(), unused -> paths(domain))) {
      if (FileName.of(FileName.in(path)).table(domain.name()).equals(consignment.name())) {
        throw refusal(
            "Its YAML is gone, and files such as %s were loaded with privacy".formatted(path));
      }
    }
  }

  /** For any rule that a lost YAML had. */
  static LadingException refusal(String cause) {
    return LadingException.configuration(
        cause
            + ". Put it back. Or write a new one with lading infer-schema, add the rules that you"
            + " still want, and load with --clean.");
  }

  private List<String> paths(Domain domain) {
    return context
        .warehouses()
        .of(context.project().connection(domain, null))
        .privatePaths(domain.name());
  }
}
