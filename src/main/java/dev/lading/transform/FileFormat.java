package dev.lading.transform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.project.Sink;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How a task's files are spelt.
 *
 * @param name csv, json or parquet
 * @param extension with its dot
 * @param options those of DuckDB's COPY
 */
record FileFormat(String name, String extension, Map<String, String> options) {
  /** Spark's names for the options of a CSV file, and DuckDB's. */
  private static final Map<String, String> CSV_OPTIONS =
      Map.of(
          "header", "HEADER",
          "sep", "DELIMITER",
          "delimiter", "DELIMITER",
          "separator", "DELIMITER",
          "quote", "QUOTE",
          "escape", "ESCAPE",
          "nullvalue", "NULLSTR");

  static FileFormat of(Sink sink, Consumer<String> warn) {
    String named = requireNonNullElse(sink.extension(), "").replaceFirst("^\\.", "");
    String format =
        requireNonNullElse(sink.format(), named.isEmpty() ? "parquet" : named)
            .toLowerCase(Locale.ROOT);
    if (!format.matches("csv|json|parquet")) {
      throw LadingException.configuration("Set sink.format to csv, json or parquet.");
    }
    Map<String, String> options = new TreeMap<>();
    sink.options()
        .forEach(
            (key, value) -> {
              String name = key.toLowerCase(Locale.ROOT);
              if (format.equals("csv") && CSV_OPTIONS.containsKey(name)) {
                options.put(CSV_OPTIONS.get(name), Sql.text(value));
              } else if (format.equals("parquet") && name.equals("compression")) {
                options.put("COMPRESSION", Sql.text(value.equals("none") ? "uncompressed" : value));
              } else {
                warn.accept("The sink's option " + key + " has no effect on " + format + " files.");
              }
            });
    return new FileFormat(format, "." + (named.isEmpty() ? format : named), options);
  }

  boolean isParquet() {
    return name.equals("parquet");
  }

  /** The statement that writes a query's rows, perhaps with some more options. */
  String copying(String rows, Path target, String... more) {
    String all =
        Stream.of(
                Stream.of(isParquet() ? Session.asParquet() : "FORMAT " + name),
                options.entrySet().stream().map(each -> each.getKey() + " " + each.getValue()),
                Stream.of(more))
            .flatMap(each -> each)
            .collect(joining(", "));
    return "COPY (%s) TO %s (%s)".formatted(rows, Sql.text(target.toString()), all);
  }
}
