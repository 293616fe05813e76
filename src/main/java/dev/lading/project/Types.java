package dev.lading.project;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.nodes.Node;

/** The types that attributes may name. */
final class Types {
  private static final List<String> PRIMITIVES =
      List.of(
          "string long int integer short double boolean byte date timestamp decimal variant struct"
              .split(" "));
  private static final String WHOLE = "[-|\\+|0-9][0-9]*";
  private static final String FRACTION = "[-+]?\\d*\\.?\\d+[Ee]?[-+]?\\d*";

  /** Each built-in type's primitive and pattern, as projects repeat them in default.sl.yml. */
  private static final Map<String, String> BUILT_IN = builtIn();

  private Types() {}

  /** The declared types that are not just a built-in one again. */
  static Map<String, TypeDefinition> custom(MetadataFiles files) {
    Map<String, TypeDefinition> types = new LinkedHashMap<>();
    for (String path : List.of("types/default.sl.yml", "types/types.sl.yml")) {
      files.find(path).ifPresent(stored -> read(files.read(stored, Scope.VERBATIM), types));
    }
    types.values().removeIf(Types::repeatsBuiltIn);
    return Records.map(types);
  }

  static Optional<TypeDefinition> builtIn(String name) {
    return Optional.ofNullable(BUILT_IN.get(name))
        .map(both -> both.split(" ", 2))
        .map(parts -> new TypeDefinition(name, parts[1], parts[0], null, null, null, Map.of()));
  }

  /**
   * Gives each attribute the definition of its custom type.
   *
   * @param evolves whether inference writes the table's types, and so means the built-in ones
   */
  static List<Attribute> bind(
      List<Attribute> attributes, Map<String, TypeDefinition> custom, boolean evolves) {
    List<Attribute> bound = new ArrayList<>();
    for (Attribute attribute : attributes) {
      boolean builtIn = evolves && BUILT_IN.containsKey(attribute.type());
      bound.add(
          Records.with(attribute, "definition", builtIn ? null : custom.get(attribute.type()))
              .withAttributes(bind(attribute.attributes(), custom, evolves)));
    }
    return bound;
  }

  static Set<String> builtInNames() {
    Set<String> names = new TreeSet<>(BUILT_IN.keySet());
    names.addAll(List.of("struct", "bytes", "undecided"));
    return names;
  }

  private static void read(YamlFile file, Map<String, TypeDefinition> types) {
    for (Node node : Documents.items(file, "types")) {
      TypeDefinition type = Binder.bind(file, node, TypeDefinition.class);
      if (!PRIMITIVES.contains(type.primitiveType())) {
        throw file.error(
            node,
            "this primitiveType is unknown. "
                + Nearest.suggestion(type.primitiveType(), PRIMITIVES));
      }
      types.put(type.name(), type);
    }
  }

  private static boolean repeatsBuiltIn(TypeDefinition type) {
    // Older projects have ".+" for a string, and mean any text all the same.
    String pattern =
        type.name().equals("string") && type.pattern().equals(".+") ? ".*" : type.pattern();
    return type.zone() == null
        && (type.primitiveType() + " " + pattern).equals(BUILT_IN.get(type.name()));
  }

  private static Map<String, String> builtIn() {
    Map<String, String> types = new HashMap<>();
    types.put("string", "string .*");
    types.put("variant", "variant .+");
    types.put("int", "long " + WHOLE);
    types.put("integer", "long " + WHOLE);
    types.put("long", "long -?\\d+");
    types.put("short", "short -?\\d+");
    types.put("byte", "byte .");
    types.put("double", "double " + FRACTION);
    types.put("decimal", "decimal " + FRACTION);
    types.put("boolean", "boolean (?i)true|yes|[y1]|t<-TF->(?i)false|no|[n0]|f");
    types.put("date", "date yyyy-MM-dd");
    types.put("timestamp", "timestamp yyyy-MM-dd HH:mm:ss");
    for (String name :
        List.of(
            "basic_iso_date",
            "iso_local_date",
            "iso_offset_date",
            "iso_date",
            "iso_local_date_time",
            "iso_offset_date_time",
            "iso_zoned_date_time",
            "iso_date_time",
            "iso_ordinal_date",
            "iso_week_date",
            "iso_instant",
            "rfc_1123_date_time")) {
      types.put(name, "timestamp " + name.toUpperCase(Locale.ROOT));
    }
    return types;
  }
}
