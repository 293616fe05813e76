package dev.lading.project;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;

/**
 * A task with its folder's defaults filled in.
 *
 * @param id its folder and its name, with a dot between them
 * @param where its file, for a message
 */
public record DeclaredTask(String id, Task task, String where) {
  public String schema() {
    return requireNonNull(task.domain());
  }

  public String table() {
    return requireNonNull(task.table());
  }

  public Sink sink() {
    return requireNonNullElse(task.sink(), Sink.NONE);
  }

  public WriteStrategy strategy() {
    return requireNonNullElse(task.writeStrategy(), WriteStrategy.of(WriteStrategy.Type.APPEND));
  }

  /** What keeps it from running, as sentences. */
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (String key : strategy().missingKeys(sink())) {
      problems.add("%s: %s needs %s. Add it.".formatted(where, strategy().type(), key));
    }
    if (!requireNonNullElse(sink().materializedView(), "TABLE").matches("(?i)TABLE|false")) {
      problems.add(
          where
              + ": Lading writes no views. Take out sink.materializedView, or write CREATE VIEW in the SQL and set parseSQL: false.");
    }
    if (!strategy().types().isEmpty()) {
      problems.add(where + ": writeStrategy.types chooses by file, and a task has none. Set type.");
    }
    if (task.attributes().stream().anyMatch(Attribute::holdsPrivacy)) {
      problems.add(
          where + ": a task applies no privacy. Mask the value in its SQL, and take the key out.");
    }
    return problems;
  }
}
