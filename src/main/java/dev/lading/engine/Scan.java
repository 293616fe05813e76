package dev.lading.engine;

import static java.util.stream.Collectors.joining;

import dev.lading.schema.Column;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * DuckDB's own reading of some files.
 *
 * @param query gives each field as {@link #field}, and the file's place in the list as {@link
 *     #FILE}
 * @param fields the fields as the files name them, with the types that the query gives them
 * @param cells whether the fields are cells of text, an empty one being NULL
 * @param skim reads the files too, and says whether DuckDB's reading loses nothing
 */
record Scan(String query, List<Column> fields, boolean cells, Supplier<Rows.Audit> skim) {
  static final String FILE = "file_index";

  /** Keeps DuckDB from finding columns or a compression in a file's path. */
  static final String PLAIN_FILES = "hive_partitioning = false, compression = 'uncompressed'";

  static String field(int index) {
    return "c" + index;
  }

  static String fields(int count) {
    return IntStream.range(0, count).mapToObj(Scan::field).collect(joining(", "));
  }
}
