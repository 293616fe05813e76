package dev.lading.project;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table's files are read and written. A null is a key that the YAML leaves out.
 *
 * @param allowEmpty whether an empty file may empty an OVERWRITE table
 * @param sourceFileColumn whether the table ends with {@code _source_file}
 * @param recordSchema the text of the XSD that each record must obey. It is no key of the YAML
 */
public record Metadata(
    @Nullable String directory,
    @Nullable Format format,
    @Nullable String encoding,
    @Nullable Boolean withHeader,
    @Nullable String separator,
    @Nullable String quote,
    @Nullable String escape,
    @Nullable Boolean multiline,
    @Nullable Boolean array,
    @Nullable String nullValue,
    @Nullable Boolean emptyIsNull,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    Map<String, String> options,
    @Nullable String ack,
    @Nullable Loader loader,
    @Nullable Evolution evolution,
    @Nullable OnChange onChange,
    @Nullable AfterLoad afterLoad,
    @Nullable Boolean allowEmpty,
    @Nullable Boolean sourceFileColumn,
    @Nullable WriteStrategy writeStrategy,
    @Nullable Sink sink,
    @Nullable String schedule,
    @Nullable String dagRef,
    @Nullable Freshness freshness,
    List<String> extensions,
    @JsonIgnore @Nullable String recordSchema) {

  public static final Metadata NONE = Records.blank(Metadata.class);

  /** The ages at which an orchestrator calls a table stale. */
  public record Freshness(@Nullable String warn, @Nullable String error) {}

  public Metadata {
    options = Records.map(options);
    extensions = Records.list(extensions);
  }

  /** What inference writes for a new table. */
  public static Metadata inferred(
      Format format,
      String encoding,
      @Nullable String separator,
      boolean withHeader,
      boolean array,
      OnChange onChange,
      boolean sourceFileColumn) {
    return NONE.withFormat(format)
        .with("encoding", encoding)
        .with("separator", separator)
        .with("withHeader", format == Format.DSV ? withHeader : null)
        .with("array", array ? true : null)
        .with("evolution", Evolution.WIDEN)
        .with("onChange", onChange)
        .with("sourceFileColumn", sourceFileColumn)
        .withWriteStrategy(WriteStrategy.of(WriteStrategy.Type.APPEND));
  }

  /** Merges key by key. A sink, a write strategy and the options are each one key. */
  public Metadata over(Metadata parent) {
    return Records.merge(this, parent);
  }

  public Metadata withFormat(Format format) {
    return with("format", format);
  }

  public Metadata withWriteStrategy(@Nullable WriteStrategy writeStrategy) {
    return with("writeStrategy", writeStrategy);
  }

  public Metadata withSourceFileColumn() {
    return with("sourceFileColumn", true);
  }

  public Metadata withEvolution(Evolution other) {
    return with("evolution", other);
  }

  Metadata with(String key, @Nullable Object value) {
    return Records.with(this, key, value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Metadata that && Records.values(this).equals(Records.values(that));
  }

  @Override
  public int hashCode() {
    return Records.values(this).hashCode();
  }
}
