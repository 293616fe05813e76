package dev.lading.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Does what small runs do, in a project of its own, so that the launcher can archive the classes
 * that they load.
 */
final class Rehearsal {
  private static final String RESOURCE =
      """
      apiVersion: lading.dev/v1alpha1
      kind: AutoLoad
      metadata: {name: rehearsal}
      spec: {root: ., afterLoad: keep}
      """;
  private static final String LAKE =
      "{version: 1, application: {connectionRef: lake, connections: {lake: {type: iceberg}}}}";
  private static final String ORDERS =
      """
      id,amount,paid,day,time,note
      1,2.50,true,2024-03-01,2024-03-01 08:00:00,"a, b"
      """;
  private static final String LATER_ORDERS =
      """
      id,amount,paid,day,time,note,code
      2,2.505,false,,2024-03-02 08:00:00,c,007
      3,ERR,false,,2024-03-02 09:00:00,d,008
      """;
  private static final String EVENTS =
      """
      {"id": 1, "at": "2024-03-01T08:00:00Z", "user": {"tags": ["a"]}, "items": [{"price": 1.5}]}
      """;

  private final Shell shell;

  private Rehearsal(Path root) {
    // No environment, so that none of the user's settings can point this at their warehouse.
    Shell process = Shell.ofProcess();
    this.shell = new Shell(Map.of(), root, process.out(), process.err(), false);
  }

  public static void main(String[] arguments) throws IOException {
    Path root = Files.createTempDirectory("lading-rehearsal");
    try {
      new Rehearsal(root).play();
    } finally {
      try (Stream<Path> tree = Files.walk(root)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private void play() throws IOException {
    deliver("orders_1.csv", ORDERS);
    deliver("events_1.json", EVENTS);
    run("autoload");
    deliver("orders_2.csv", LATER_ORDERS);
    Files.writeString(shell.directory().resolve("autoload.yaml"), RESOURCE);
    run("run", "autoload.yaml", "--reportFormat=json", "--ephemeral", "--terminationMessage=end");
    deliver("items_1.csv", ORDERS);
    run("autoload", "--loader", "native");
    Path tasks = Files.createDirectories(shell.directory().resolve("metadata/transform/shop"));
    Files.writeString(
        tasks.resolve("totals.sql"),
        "SELECT day, sum(amount) AS total FROM shop.orders GROUP BY day");
    run("transform", "--name", "shop.totals");
    run("query", "SELECT * FROM shop.orders");
    run("--help");
    Files.writeString(shell.directory().resolve("metadata/application.sl.yml"), LAKE);
    for (String name : new String[] {"sales_1.csv", "sales_2.csv"}) {
      deliver(name, ORDERS);
      run("autoload", "--tables", "sales");
    }
  }

  /** The file is old, so that no run waits for it to settle. */
  private void deliver(String name, String content) throws IOException {
    Path folder = Files.createDirectories(shell.directory().resolve("datasets/incoming/shop"));
    Path file = Files.writeString(folder.resolve(name), content);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
  }

  private void run(String... arguments) {
    if (Lading.run(shell, arguments) != 0) {
      throw new IllegalStateException("Failed: lading " + String.join(" ", arguments));
    }
  }
}
