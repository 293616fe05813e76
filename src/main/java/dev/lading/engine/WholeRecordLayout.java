package dev.lading.engine;

import dev.lading.format.RecordReader;
import dev.lading.format.Value;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.Loader;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import dev.lading.schema.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * JSON of which each whole record is the value of one column, as Starlake's native loader has it.
 */
record WholeRecordLayout(Layout json, String attribute) implements Layout {
  /** Leaves the layout as it is unless all that a native table reads is one variant. */
  static Layout around(Layout json, Rules rules) {
    List<Attribute> read = rules.read();
    boolean whole =
        rules.metadata().loader() == Loader.NATIVE
            && rules.metadata().evolution() == null
            && read.size() == 1
            && Types.of(read.get(0)) == DataType.Scalar.VARIANT;
    return whole ? new WholeRecordLayout(json, read.get(0).name()) : json;
  }

  @Override
  public RecordReader open(Path file) throws IOException {
    return new ForwardingReader(json.open(file)) {
      @Override
      public Value.Fields fields() {
        return new Value.Fields(List.of(attribute), List.of(super.fields()));
      }
    };
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return Optional.empty();
  }

  @Override
  public List<String> decisions() {
    return json.decisions();
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return json.describe(attributes, encoding, onChange, sourceFile);
  }
}
