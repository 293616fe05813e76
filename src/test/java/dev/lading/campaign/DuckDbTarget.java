package dev.lading.campaign;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One database file, alone in its folder. */
record DuckDbTarget(Path folder) implements Target {
  private static final String FILE = "warehouse.db";

  @Override
  public String connection() {
    return "{type: jdbc, options: {url: 'jdbc:duckdb:%s'}}".formatted(folder.resolve(FILE));
  }

  @Override
  public Map<String, String> environment(int runner) {
    return Map.of();
  }

  @Override
  public long commits(int runner) {
    return folder.resolve(FILE + ".wal").toFile().length();
  }

  @Override
  public List<String> leftovers(Function<String, List<String>> query) {
    return Stream.concat(
            query
                .apply("SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%stage%'")
                .stream(),
            Stream.of(folder.toFile().list()).filter(name -> !name.equals(FILE)))
        .toList();
  }
}
