package dev.lading.engine;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lading.infer.ReplayNote;
import dev.lading.report.TableReport.Reject;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.storage.Content;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;

/** The rejected rows of a batch. They wait in scratch files, since there may be millions. */
public final class Rejects {
  /** How many a report shows. */
  public static final int SHOWN = 100;

  public static final Rejects NONE = new Rejects(List.of());

  private static final List<Column> COLUMNS =
      List.of(
          new Column("path", Scalar.STRING),
          new Column("line", Scalar.LONG),
          new Column("text", Scalar.STRING),
          new Column("error", Scalar.STRING));

  private final List<CheckedFile> files;

  /**
   * Rejected rows as their files have them.
   *
   * @param sources the names of those files
   * @param suffix for the end of its name
   */
  public record Replay(List<String> sources, String suffix, Content content) {}

  private record Kind(String preamble, ReplayNote note, String source) {}

  Rejects(List<CheckedFile> checked) {
    this.files = checked.stream().filter(file -> file.rejects().rows() > 0).toList();
  }

  public long count() {
    return files.stream().mapToLong(file -> file.rejects().rows()).sum();
  }

  public List<Reject> first() {
    return files.stream().flatMap(file -> file.firstRejects().stream()).limit(SHOWN).toList();
  }

  /** Gives {@code path}, {@code line}, {@code text} and {@code error}, if there are rejects. */
  public String query() {
    return StagingFile.query(files.stream().map(CheckedFile::rejects).toList(), COLUMNS, "");
  }

  /** One for each header and spelling among the files, or else for each file. */
  public List<Replay> replays(Charset charset, boolean forEachFile) {
    return files.stream()
        .filter(file -> file.replay().toFile().length() > 0)
        .collect(
            groupingBy(
                file ->
                    new Kind(
                        file.source().layout().preamble(),
                        file.note(),
                        forEachFile ? file.source().name() : ""),
                LinkedHashMap::new,
                toList()))
        .entrySet()
        .stream()
        .map(
            group ->
                new Replay(
                    group.getValue().stream().map(file -> file.source().name()).toList(),
                    group.getKey().note().suffix(),
                    content(group.getKey().preamble(), group.getValue(), charset)))
        .toList();
  }

  private static Content content(String preamble, List<CheckedFile> files, Charset charset) {
    return output -> {
      Writer writer = new OutputStreamWriter(output, charset);
      writer.write(preamble);
      for (CheckedFile file : files) {
        try (Reader texts = Files.newBufferedReader(file.replay())) {
          texts.transferTo(writer);
        }
      }
      writer.flush();
    };
  }
}
