package dev.lading.transform;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.error.LadingException;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.StoredFile;
import dev.lading.warehouse.Confinement;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One run's writing of a task's rows to one file.
 *
 * @param run its name, so that a repeat of a killed one adds no rows
 */
record SingleFile(Destination to, Session session, Scratch scratch, String run) {
  /** Returns the count of the query's rows. */
  long write(String rows) {
    Path file = scratch.newFile();
    long count = Confinement.copying(session, rows, file, to.format()::copying);
    StoredFile old = to.storage().find(to.location()).orElse(null);
    if (to.strategy() == WriteStrategy.Type.OVERWRITE) {
      to.put(to.location(), file, old);
    } else if (new AppendNote(to.storage(), to.location()).begin(run, old)) {
      to.put(to.location(), old == null ? file : joined(old, file, rows), old);
    }
    return count;
  }

  private Path joined(StoredFile old, Path added, String rows) {
    Path copy = scratch.newFile();
    try {
      Files.copy(to.storage().fetch(old, scratch.folder()), copy);
      if (to.format().isParquet()) {
        return united(copy, added);
      }
      append(copy, added, header(rows));
      return copy;
    } catch (IOException e) {
      throw to.failure(e);
    }
  }

  private Path united(Path earlier, Path added) {
    Path both = scratch.newFile();
    // A UNION would read both at once, and hold the second until the first is written.
    String rows =
        "FROM read_parquet([%s], union_by_name = true, hive_partitioning = false)"
            .formatted(Sql.texts(List.of(earlier, added)));
    requireLossless(rows, earlier);
    requireLossless(rows, added);
    session.copyInOrder(to.format().copying(rows, both), share -> {});
    return both;
  }

  /** DuckDB finds a common type for any two, such as a double for large whole numbers. */
  private void requireLossless(String both, Path file) {
    String rows = "FROM " + Sql.parquet(List.of(file));
    Map<String, String> common = typesOf(both);
    typesOf(rows)
        .forEach(
            (name, own) -> {
              String wider = common.getOrDefault(name, own);
              String changed =
                  "SELECT count(*) %s WHERE TRY_CAST(TRY_CAST(%2$s AS %3$s) AS %4$s) IS DISTINCT FROM %2$s"
                      .formatted(rows, Sql.name(name), wider, own);
              if (!wider.equals(own) && session.count(changed) > 0) {
                throw LadingException.configuration(
                    "To append to %s, %s would become %s, which changes some values. Cast it, or use OVERWRITE."
                        .formatted(to.location(), name, wider));
              }
            });
  }

  private Map<String, String> typesOf(String query) {
    Map<String, String> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    session.describe(query).forEach(column -> types.put(column.name(), column.type()));
    return types;
  }

  /** It is empty for JSON. */
  private byte[] header(String rows) throws IOException {
    Path file = scratch.newFile();
    session.update(to.format().copying("FROM (" + rows + ") LIMIT 0", file));
    return Files.readAllBytes(file);
  }

  private void append(Path file, Path added, byte[] header) throws IOException {
    try (InputStream earlier = Files.newInputStream(file)) {
      if (!Arrays.equals(header, earlier.readNBytes(header.length))) {
        throw LadingException.configuration(
            to.location() + " has other columns than the query. Move it away, or use OVERWRITE.");
      }
    }
    try (InputStream in = Files.newInputStream(added);
        OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      in.skipNBytes(header.length);
      in.transferTo(out);
    }
  }
}
