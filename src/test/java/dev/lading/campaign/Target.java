package dev.lading.campaign;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A warehouse under test. Each runner reaches it by a way of its own, which has its number. */
interface Target extends AutoCloseable {
  /** The value of a connection in {@code application.sl.yml}. */
  String connection();

  Map<String, String> environment(int runner);

  /** A number that changes as the runner commits. */
  long commits(int runner);

  /** The staging tables and files that are still there, given a query for one column. */
  List<String> leftovers(Function<String, List<String>> query);

  @Override
  default void close() throws IOException {}
}
