package dev.lading.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.project.Attribute;
import dev.lading.schema.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Has a crew make a batch's passes, in parts, into Parquet files. Only the file that a job returns
 * is read, so whatever a lost or a second attempt wrote adds no row.
 */
final class Spools {
  private static final long MOST_BYTES = 256L << 20;
  private static final long LEAST_BYTES = 4L << 20;

  private final Crew crew;
  private final Scratch scratch;
  private final Map<Key, Path> done = new HashMap<>();

  /** A part that one plan has made need not be made again for the next. */
  private record Key(List<String> files, List<Attribute> attributes) {
    Key(Pass pass) {
      this(pass.sources().stream().map(Source::name).toList(), pass.rules().attributes());
    }
  }

  Spools(Crew crew, Scratch scratch) {
    this.crew = crew;
    this.scratch = scratch;
  }

  /** The rows of all the passes, unless it adds files to {@code unproved}. */
  List<Rows> rows(List<Pass> passes, List<Source> unproved) {
    List<Pass> parts = passes.stream().flatMap(pass -> split(pass).stream()).toList();
    List<Jobs.Spool> jobs =
        parts.stream()
            .filter(part -> !done.containsKey(new Key(part)))
            .map(Jobs.Spool::new)
            .toList();
    Iterator<Jobs.Spooled> results = crew.run(jobs, scratch).iterator();
    for (Jobs.Spool job : jobs) {
      Path file = results.next().file();
      if (file == null) {
        unproved.addAll(job.pass().sources());
      } else {
        done.put(new Key(job.pass()), file);
      }
    }
    if (parts.isEmpty() || !unproved.isEmpty()) {
      return List.of();
    }
    List<Column> columns = parts.get(0).rules().columns();
    String query =
        "SELECT %s FROM %s AS spooled(%s)"
            .formatted(
                IntStream.range(0, columns.size())
                    .mapToObj(
                        index ->
                            Sql.cast(Scan.field(index), columns.get(index).type())
                                + " AS "
                                + Sql.name(columns.get(index).name()))
                    .collect(joining(", ")),
                Sql.parquet(
                    parts.stream().map(part -> requireNonNull(done.get(new Key(part)))).toList()),
                Scan.fields(columns.size()));
    return List.of(
        Rows.checked(query, parts.stream().flatMap(part -> part.sources().stream()).toList()));
  }

  /** Runs of neighbouring files, a few for each slot, so that no slot waits long for the last. */
  private List<Pass> split(Pass pass) {
    long[] sizes =
        pass.sources().stream().mapToLong(each -> each.path().toFile().length()).toArray();
    long share =
        Math.max(
            LEAST_BYTES, Math.min(MOST_BYTES, Arrays.stream(sizes).sum() / (8L * crew.slots())));
    List<Pass> parts = new ArrayList<>();
    long bytes = 0;
    for (int from = 0, to = 1; to <= sizes.length; to++) {
      bytes += sizes[to - 1];
      if (to == sizes.length || bytes + sizes[to] > share) {
        parts.add(
            new Pass(
                pass.sources().subList(from, to),
                pass.fileValues().subList(from, to),
                pass.rules()));
        from = to;
        bytes = 0;
      }
    }
    return parts;
  }
}
