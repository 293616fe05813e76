package dev.lading.transform;

import dev.lading.engine.Forecast;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.storage.Locations;
import dev.lading.storage.StoredFile;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.Extract;
import dev.lading.warehouse.Partitioning;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One run's writing of a task's rows as parts, in a folder or in its partitions.
 *
 * @param run its name, so that a repeat of a killed one replaces its parts
 */
record PartFiles(
    Destination to, Session session, Scratch scratch, String run, List<String> partition) {
  private static final String PART = "part-";

  /** A part in the folder or in its partitions. Any other subfolder may be another task's. */
  private static final Pattern OWN_FILE = Pattern.compile("([^/=]+=[^/]*/)*" + PART + "[^/]*");

  /** Some rows in local files, whose paths below the folder are to stay. */
  private record Staged(Scratch place, long count) {}

  /** Returns the count of the query's rows. */
  long write(String rows) {
    List<Staged> staged = partition.isEmpty() ? List.of(whole(rows)) : partitioned(rows);
    publish(staged.stream().map(Staged::place).toList());
    return staged.stream().mapToLong(Staged::count).sum();
  }

  private Staged whole(String rows) {
    Scratch place = scratch.part();
    Path file = place.folder().resolve(name());
    return new Staged(place, Confinement.copying(session, rows, file, to.format()::copying));
  }

  private List<Staged> partitioned(String rows) {
    List<Column> columns = Extract.describe(session, rows);
    for (String name : partition) {
      if (Column.find(columns, name).isEmpty()) {
        throw LadingException.configuration(
            "sink.partition names '" + name + "', which the query does not give.");
      }
    }
    List<String> keys = partition.stream().map(Sql::name).toList();
    String by = "PARTITION_BY (" + String.join(", ", keys) + ")";
    return new Partitioning(session, scratch, columns, Forecast.of(session, rows), keys)
        .writeResult(
            rows,
            share -> {
              Scratch place = scratch.part();
              String copy = to.format().copying(share.query(), place.folder(), by);
              return new Staged(place, session.update(copy, share.progress()));
            });
  }

  /** The new parts come before the old ones go, so that a kill loses nothing. */
  private void publish(List<Scratch> places) {
    Map<String, StoredFile> old = new HashMap<>();
    to.storage().list(to.location(), true).stream()
        .filter(file -> OWN_FILE.matcher(Locations.below(to.location(), file.path())).matches())
        .forEach(file -> old.put(file.path(), file));
    Map<String, Integer> written = new HashMap<>();
    for (Scratch place : places) {
      for (Path file : place.files()) {
        String folder =
            folderOf(Locations.join(to.location(), place.folder().relativize(file).toString()));
        int number = written.merge(folder, 1, Integer::sum);
        String path = folder + (number == 1 ? name() : PART + number + "-" + name());
        to.put(path, file, old.remove(path));
      }
    }
    old.values().stream()
        .filter(
            file ->
                // A killed attempt may have split the same rows in another way.
                file.path().endsWith(name())
                    || to.strategy() == WriteStrategy.Type.OVERWRITE
                    || (to.strategy() == WriteStrategy.Type.OVERWRITE_BY_PARTITION
                        && written.containsKey(folderOf(file.path()))))
        .forEach(to.storage()::delete);
  }

  private String name() {
    return PART + run + to.format().extension();
  }

  private static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
