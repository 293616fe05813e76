package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.lading.engine.Batch;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Source;
import dev.lading.engine.SourceOpener;
import dev.lading.error.LadingException;
import dev.lading.format.BrokenFileException;
import dev.lading.infer.Decision;
import dev.lading.infer.FileName;
import dev.lading.project.Backups;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.Table;
import dev.lading.project.TableWriter;
import dev.lading.project.WriteStrategy;
import dev.lading.report.FileReport.Outcome;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import dev.lading.storage.routing.Stores;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Writes table YAML from every record of some files, and loads nothing. */
public final class SchemaInference {
  private final InferRequest request;
  private final Storage storage;
  private final Project project;
  private final Session session;
  private final Scratch scratch;
  private final List<String> warnings = new ArrayList<>();

  private SchemaInference(
      InferRequest request, Storage storage, Project project, Session session, Scratch scratch) {
    this.request = request;
    this.storage = storage;
    this.project = project;
    this.session = session;
    this.scratch = scratch;
  }

  public static Report run(InferRequest request) {
    Instant startedAt = Instant.now();
    Storage storage = new Stores(request.project().environment());
    Project project = Project.open(storage, request.project());
    try (Scratch scratch = Scratch.create();
        Session session =
            Session.open("", false, scratch.folder(), project.settings().timezone())) {
      SchemaInference inference = new SchemaInference(request, storage, project, session, scratch);
      List<TableReport> tables = inference.inferAll();
      long millis = Duration.between(startedAt, Instant.now()).toMillis();
      return new Report(
          UUID.randomUUID().toString(),
          startedAt,
          millis,
          null,
          /* dryRun= */ false,
          tables,
          List.of(),
          inference.warnings);
    }
  }

  private List<TableReport> inferAll() {
    List<StoredFile> files =
        storage.find(request.input()).map(List::of).orElseGet(this::listFolder);
    if (files.isEmpty()) {
      throw LadingException.configuration("There is no data file at " + request.input() + ".");
    }
    String path = files.get(0).path();
    String folder = Locations.name(path.substring(0, path.lastIndexOf('/')));
    Domain domain = project.domain(requireNonNullElse(request.domain(), folder));
    Map<String, List<StoredFile>> byTable =
        files.stream()
            .collect(
                groupingBy(
                    file ->
                        requireNonNullElse(
                            request.table(), FileName.of(file.name()).table(domain.name())),
                    TreeMap::new,
                    toList()));
    return byTable.entrySet().stream()
        .map(each -> infer(domain, each.getKey(), each.getValue()))
        .toList();
  }

  private List<StoredFile> listFolder() {
    return storage.list(request.input(), false).stream()
        .filter(file -> !FileName.isNotReady(file.name()) && FileName.of(file.name()).isData())
        .sorted(comparing(StoredFile::name))
        .toList();
  }

  private TableReport infer(Domain domain, String name, List<StoredFile> files) {
    String outputDir = request.outputDir();
    // The project's own YAML has rules that a new inference must keep.
    String output =
        outputDir == null || isProjects(outputDir)
            ? null
            : Locations.join(outputDir, domain.name(), name + ".sl.yml");
    Optional<Table> existing =
        project.tables(domain).stream()
            .filter(table -> output == null && table.name().equalsIgnoreCase(name))
            .findFirst();
    boolean exists = output == null ? existing.isPresent() : storage.find(output).isPresent();
    Definition definition =
        new Definition(project, domain, name, existing.orElse(null), request.clean());
    if (request.rowTag() != null) {
      definition.readRecordsAt(request.rowTag());
    }
    TableTally tally = new TableTally();
    if (!request.clean() && exists) {
      warnings.add(
          "%s.%s has its YAML already. Pass --clean to infer it again."
              .formatted(domain.name(), name));
    } else {
      infer(definition, files, tally)
          .ifPresent(
              table -> {
                if (output == null) {
                  definition.save(table);
                } else {
                  Backups.replace(storage, output, TableWriter.toYaml(table).getBytes(UTF_8))
                      .ifPresent(
                          backup ->
                              warnings.add("Kept the file that was replaced as " + backup + "."));
                }
                definition.adopt(table);
              });
    }
    return tally.report(
        domain.name(), name, definition, files.stream().map(StoredFile::name).toList());
  }

  private boolean isProjects(String folder) {
    return Locations.join(folder, "").equals(Locations.join(project.metadataFolder(), "load", ""));
  }

  private Optional<Table> infer(Definition definition, List<StoredFile> files, TableTally tally) {
    SourceOpener opener = definition.opener(session, scratch);
    List<Source> sources = new ArrayList<>();
    for (StoredFile file : files) {
      try {
        sources.add(
            opener.open(
                file.name(),
                storage.fetch(file, definition.placeToCopy(file, scratch).folder()),
                request.format()));
        tally.file(file.name(), Outcome.EMPTY, null);
      } catch (BrokenFileException e) {
        tally.file(file.name(), Outcome.REFUSED, e.getMessage());
      } catch (IOException e) {
        throw LadingException.failure("Cannot read " + file.path(), e);
      }
    }
    Batch batch = new Batch(sources, definition.rules(), scratch);
    batch.surveyAll();
    definition.recover(batch, Optional.empty(), Optional.empty());
    tally.read(batch.sources());
    batch.sources().forEach(source -> tally.file(source.name(), Outcome.LOADED, null));
    batch.refusals().forEach((name, reason) -> tally.file(name, Outcome.REFUSED, reason));
    if (batch.sources().isEmpty()) {
      return Optional.empty();
    }
    Decision decision = batch.decide();
    tally.decided(decision, true);
    Table table = definition.with(decision.attributes(), batch.sources().get(0));
    WriteStrategy.Type write = request.write();
    return Optional.of(
        write == null
            ? table
            : table.withMetadata(table.metadata().withWriteStrategy(WriteStrategy.of(write))));
  }
}
