package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.format.JsonReader;
import dev.lading.format.JsonShape;
import dev.lading.format.RecordReader;
import dev.lading.infer.JsonWrapper;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.Format;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.skim.JsonGrammar;
import dev.lading.skim.Skimmer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON records: one to a line, one after another, or in an array.
 *
 * @param wrapper the object around the array, if there is one
 */
record JsonLayout(JsonShape shape, @Nullable JsonWrapper wrapper) implements Layout {
  private static final Pattern WHOLE = Pattern.compile("(?s)[\\s\\x1e]*\\{.*},?\\s*");

  static JsonLayout of(String start) {
    if (start.stripLeading().startsWith("[")) {
      return new JsonLayout(JsonShape.ARRAY, null);
    }
    // In pretty-printed text few lines are whole objects; in JSON Lines only damaged ones are not.
    List<String> lines = start.lines().filter(line -> !line.isBlank()).limit(100).toList();
    boolean startsWhole =
        !lines.isEmpty() && WHOLE.matcher(lines.get(0)).matches() && isBalanced(lines.get(0));
    long whole =
        lines.stream()
            .filter(
                line ->
                    startsWhole
                        ? WHOLE.matcher(line).matches()
                        : line.startsWith("{") && line.strip().endsWith("}"))
            .count();
    return new JsonLayout(2 * whole >= lines.size() ? JsonShape.LINES : JsonShape.DOCUMENTS, null);
  }

  private static boolean isBalanced(String line) {
    return line.chars().map(each -> each == '{' ? 1 : each == '}' ? -1 : 0).sum() == 0;
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return new JsonReader(TextFiles.open(file), shape, wrapper == null ? 0 : wrapper.offset());
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    if (wrapper != null || !haveUsableNames(rules.attributes())) {
      return Optional.empty();
    }
    List<Column> fields = fields(rules.attributes());
    String format =
        switch (shape) {
          case LINES -> "newline_delimited";
          case DOCUMENTS -> "unstructured";
          case ARRAY -> "array";
        };
    String columns =
        fields.stream()
            .map(field -> Sql.name(field.name()) + ": " + Sql.text(Sql.type(field.type())))
            .collect(joining(", "));
    String names = Scan.fields(fields.size());
    String query =
        "SELECT %s, %s FROM read_json([%s], %s, format = '%s', records = true, columns = {%s}%s) AS records(%s)"
            .formatted(
                names,
                Scan.FILE,
                Sql.texts(files),
                Scan.PLAIN_FILES,
                format,
                columns,
                Buffers.forJson(files),
                names);
    Skimmer skimmer = JsonGrammar.skimmer(shape, fields, rules.dropsUnknownFields());
    return Optional.of(new Scan(query, fields, false, () -> Rows.Audit.of(skimmer.count(files))));
  }

  @Override
  public Optional<Skimmer> sifter(Path file, Rules rules) {
    return shape == JsonShape.LINES
        ? Optional.of(
            JsonGrammar.skimmer(shape, fields(rules.attributes()), rules.dropsUnknownFields()))
        : Optional.empty();
  }

  @Override
  public List<String> decisions() {
    return wrapper == null ? List.of() : List.of(wrapper.describe());
  }

  /** DuckDB reads JSON's own numbers and booleans itself, and leaves dates as text to be proved. */
  private static List<Column> fields(List<Attribute> attributes) {
    return attributes.stream()
        .filter(attribute -> attribute.script() == null)
        .map(attribute -> new Column(attribute.name(), typeToRead(attribute)))
        .toList();
  }

  private static DataType typeToRead(Attribute attribute) {
    DataType type = Types.element(attribute);
    if (type instanceof DataType.Struct) {
      type = new DataType.Struct(fields(attribute.attributes()));
    } else if (type == Scalar.DATE || type == Scalar.TIMESTAMP || type == Scalar.UNDECIDED) {
      type = Scalar.STRING;
    }
    return attribute.array() ? new DataType.Array(type) : type;
  }

  /** DuckDB cannot name a field by nothing, or two fields by names that differ only in case. */
  private static boolean haveUsableNames(List<Attribute> attributes) {
    long distinct =
        attributes.stream()
            .map(attribute -> attribute.name().toLowerCase(Locale.ROOT))
            .filter(name -> !name.isEmpty())
            .distinct()
            .count();
    return distinct == attributes.size()
        && attributes.stream().allMatch(attribute -> haveUsableNames(attribute.attributes()));
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    boolean flat =
        attributes.stream()
            .noneMatch(each -> each.array() || List.of("struct", "variant").contains(each.type()));
    Format format = flat ? Format.JSON_FLAT : Format.JSON;
    return Metadata.inferred(
        format, encoding, null, false, shape == JsonShape.ARRAY, onChange, sourceFile);
  }
}
