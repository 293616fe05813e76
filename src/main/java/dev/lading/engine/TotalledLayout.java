package dev.lading.engine;

import dev.lading.format.RecordReader;
import dev.lading.infer.Footer;
import dev.lading.infer.Totals;
import dev.lading.project.Attribute;
import dev.lading.project.Metadata;
import dev.lading.project.OnChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Delimited text that may end in totals or a second table, whose rows are rejects. */
record TotalledLayout(DelimitedLayout rows, Footer footer) implements Layout {

  @Override
  public RecordReader open(Path file) throws IOException {
    Totals totals =
        footer.totals().isEmpty() ? null : new Totals(rows.shape().names(), footer.totals());
    return new ForwardingReader(rows.open(file, footer.secondTable())) {
      private long secondTable;
      private @Nullable String problem;

      @Override
      public boolean next() throws IOException {
        if (!super.next()) {
          return false;
        }
        if (secondTable == 0
            && footer.secondTable() != null
            && text().equals(footer.secondTable())) {
          secondTable = line();
        }
        problem =
            secondTable > 0
                ? "a second table starts at line " + secondTable + "; give it a file of its own"
                : super.problem();
        if (problem == null && totals != null && totals.areIn(fields())) {
          problem = "a row of totals, not a record";
        }
        return true;
      }

      @Override
      public @Nullable String problem() {
        return problem;
      }
    };
  }

  @Override
  public Optional<Scan> scan(List<Path> files, Rules rules) {
    return Optional.empty();
  }

  @Override
  public Layout confirmedBy(RecordReader ended, Path file) throws IOException {
    return new FooterFinder(rows, file).between().orElse(this);
  }

  @Override
  public String preamble() {
    return rows.preamble();
  }

  @Override
  public boolean suggestsDecimalCommas() {
    return rows.suggestsDecimalCommas();
  }

  @Override
  public List<String> decisions() {
    return rows.decisions();
  }

  @Override
  public Metadata describe(
      List<Attribute> attributes, String encoding, OnChange onChange, boolean sourceFile) {
    return rows.describe(attributes, encoding, onChange, sourceFile);
  }
}
