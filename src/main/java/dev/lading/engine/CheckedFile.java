package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Entry;
import dev.lading.format.RecordReader;
import dev.lading.format.Value;
import dev.lading.infer.ReplayNote;
import dev.lading.report.TableReport.Reject;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file whose records were checked one by one, each ending as a row, a reject or filtered.
 *
 * @param survey of every record
 * @param stands false if it was checked by a sample that the whole file then proved wrong, as to
 *     its layout or the spelling of its values
 * @param replay holds the text of the rejected records
 */
record CheckedFile(
    Survey survey,
    boolean stands,
    StagingFile rows,
    StagingFile rejects,
    Path replay,
    ReplayNote note,
    List<Reject> firstRejects,
    long filtered,
    long roundings) {
  /** A statement is run for each chunk. Without SQL, small ones spare the garbage collector. */
  private static final int CHUNK_FOR_SQL = 4096;

  private static final int CHUNK = 256;

  Source source() {
    return survey.source();
  }

  /** Checks a file, and refuses it if no record passes or if the rules allow no rejects. */
  static CheckedFile of(Jobs.Check job, Bench bench) throws IOException {
    Source source = job.survey().source();
    Rules rules = job.rules();
    Spellings spellings = new Spellings(job.survey().evidence(), rules);
    Reading reading =
        new Reading(rules, spellings, ReplayNote.in(source.name()).isPresent(), new LongAdder());
    Redaction redaction = rules.hasPrivacy() ? new Redaction(reading, source.layout()) : null;
    StagingFile rows = new StagingFile(bench.scratch().newFile());
    StagingFile rejects = new StagingFile(bench.scratch().newFile());
    Path replay = bench.scratch().newFile();
    List<Reject> first = new ArrayList<>();
    Surveyor surveyor = job.survey().complete() ? null : new Surveyor(source);
    int chunk = job.expressions().equals(Expressions.NONE) ? CHUNK : CHUNK_FOR_SQL;
    long filtered = 0;
    long roundings;
    Survey read;
    try (rows;
        rejects;
        Writer texts = Files.newBufferedWriter(replay);
        RecordReader reader = source.open();
        Chunks chunks = new Chunks(reader, surveyor, chunk);
        RowMaker maker = new RowMaker(job, reading, bench)) {
      for (List<Entry> records = chunks.next(); !records.isEmpty(); records = chunks.next()) {
        Iterator<RowMaker.Fate> fates = maker.judge(records).iterator();
        for (Entry record : records) {
          RowMaker.Fate fate = fates.next();

          if (fate.row() != null) {
            rows.add(fate.row());
          } else if (fate.reason() == null) {
            filtered++;
          } else if (rules.allOrNothing()) {
            throw new BrokenFileException(
                "line %s: %s. No row can be rejected under the native loader, rejectAllOnError or mode FAILFAST"
                    .formatted(record.line(), fate.reason()));
          } else {
            Optional<String> text = shown(record, redaction);
            Reject reject =
                new Reject(
                    source.name(), record.line(), text.orElse(Redaction.WITHHELD), fate.reason());
            rejects.add(cells(reject));
            texts.append(text.map(each -> each + '\n').orElse(""));
            if (first.size() < Rejects.SHOWN) {
              first.add(reject);
            }
          }
        }
      }
      roundings = maker.roundings();
      read = surveyor == null ? job.survey() : surveyor.survey(true).confirmedBy(reader);
    } catch (CharacterCodingException e) {
      throw TextFiles.undecodable(source.path(), UTF_8);
    }
    if (rows.rows() + filtered == 0 && !first.isEmpty() && !source.isPart()) {
      throw new BrokenFileException(
          "every row is rejected, such as line %s: %s"
              .formatted(first.get(0).line(), first.get(0).reason()));
    }
    Survey best = surveyor == null ? read : read.orBetter();
    boolean stands =
        source.layout().readsAs(best.source().layout())
            && best.evidence().spellsAs(job.survey().evidence());
    ReplayNote note =
        first.isEmpty() ? ReplayNote.NONE : new Spellings(best.evidence(), rules).note();
    return new CheckedFile(best, stands, rows, rejects, replay, note, first, filtered, roundings);
  }

  /** The rows of some files, if they have any. */
  static Optional<Rows> rowsOf(List<CheckedFile> checked, Rules rules) {
    List<CheckedFile> files = checked.stream().filter(file -> file.rows().rows() > 0).toList();
    if (files.isEmpty()) {
      return Optional.empty();
    }
    List<Source> sources = files.stream().map(CheckedFile::source).toList();
    String query =
        StagingFile.query(
            files.stream().map(CheckedFile::rows).toList(),
            rules.stored(),
            Pass.sourceFile(sources, rules, Scan.FILE));
    return Optional.of(Rows.checked(query, sources));
  }

  /** In a damaged record nobody can tell where the private values are, so none of it is shown. */
  private static Optional<String> shown(Entry record, @Nullable Redaction redaction) {
    return redaction == null
        ? Optional.of(record.text().get())
        : Optional.ofNullable(record.fields())
            .map(fields -> redaction.text(record.text().get(), fields));
  }

  private static List<Value> cells(Reject reject) {
    return Stream.of(reject.file(), Long.toString(reject.line()), reject.text(), reject.reason())
        .<Value>map(text -> new Value.Scalar(text, Value.Origin.STRING))
        .toList();
  }
}
