package dev.lading.benchmark;

import dev.lading.benchmark.Case.Check;
import dev.lading.benchmark.Case.Contender;
import dev.lading.benchmark.bare.BareDuckDb;
import dev.lading.benchmark.input.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The project folder that a case is played in. Its one domain is {@code bench}.
 *
 * @param cache where inputs are kept between runs
 * @param postgres the JDBC URL of a server whose schema {@code bench} may be dropped
 */
record Site(Path root, Path cache, Path launcher, String postgres) {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  Path incoming() {
    return root.resolve("datasets/incoming/bench");
  }

  Path database() {
    return root.resolve("datasets/duckdb.db");
  }

  /** Links an input's files into the incoming folder, since a load moves them away. */
  List<Path> deliver(Input input) throws Exception {
    List<Path> links = new ArrayList<>();
    try (Stream<Path> files = Files.list(input.generate(cache))) {
      for (Path file : files.toList()) {
        links.add(Files.createLink(incoming().resolve(file.getFileName()), file));
      }
    }
    return links;
  }

  void put(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  List<String> lading(String... arguments) {
    return Stream.of(
            List.of(launcher.toString()), List.of(arguments), List.of("--root", root.toString()))
        .flatMap(List::stream)
        .toList();
  }

  /** A baseline's command, with only the libraries that it needs so that it starts quickly. */
  static List<String> bare(Class<?> main, String libraries, Object... arguments) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-cp",
                System.getProperty("benchmark." + libraries),
                main.getName()),
            Stream.of(arguments).map(Object::toString))
        .toList();
  }

  /** Bare DuckDB running some SQL, after which a relation must have so many rows. */
  Contender duckDb(String sql, String relation, long rows) {
    return new Contender(bareDuckDb(sql), has(relation, rows));
  }

  List<String> bareDuckDb(String sql) {
    return bare(BareDuckDb.class, "duckdb", database(), sql);
  }

  Check has(String relation, long rows) {
    return has("jdbc:duckdb:" + database(), relation, rows);
  }

  /** Counts by a scan, since DuckDB answers a plain count from its metadata. */
  static String counting(String relation) {
    return "SELECT count(*) FILTER (WHERE random() < 2) FROM " + relation;
  }

  static Check has(String url, String relation, long rows) {
    return output -> {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement();
          ResultSet count = statement.executeQuery(counting(relation))) {
        if (!count.next() || count.getLong(1) != rows) {
          throw new IllegalStateException(
              "%s has %,d rows, not %,d:\n%s".formatted(relation, count.getLong(1), rows, output));
        }
      }
    };
  }

  static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  Usage run(List<String> command) throws IOException, InterruptedException {
    return Usage.of(command, Map.of(), root);
  }

  /** Leaves nothing but an empty incoming folder. */
  void clear() throws IOException {
    remove();
    Files.createDirectories(incoming());
  }

  void remove() throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
