package dev.lading.load;

import static java.util.Objects.requireNonNullElse;

import dev.lading.engine.Batch;
import dev.lading.engine.Crew;
import dev.lading.engine.Rules;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Shaping;
import dev.lading.engine.Source;
import dev.lading.engine.SourceOpener;
import dev.lading.engine.spark.SparkCrew;
import dev.lading.engine.spark.SparkSettings;
import dev.lading.infer.FileName;
import dev.lading.infer.Recovery;
import dev.lading.project.Attribute;
import dev.lading.project.Domain;
import dev.lading.project.Format;
import dev.lading.project.Loader;
import dev.lading.project.Metadata;
import dev.lading.project.NewTables;
import dev.lading.project.OnChange;
import dev.lading.project.Project;
import dev.lading.project.ReaderOptions;
import dev.lading.project.Table;
import dev.lading.project.Traits;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.storage.StoredFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's YAML through a run: as it was found, as inference makes it, and as it evolves. */
final class Definition {
  /** About what one machine loads while a cluster starts. */
  private static final long CLUSTER_BYTES = 4L << 30;

  private final Project project;
  private final Domain domain;
  private final String name;
  private @Nullable Table table;
  private boolean toInfer;
  private boolean clustered;

  /** The report still asks for the loader and the columns of a table that failed its check. */
  private boolean broken;

  private Metadata metadata;

  Definition(Project project, Domain domain, String name, @Nullable Table table, boolean clean) {
    this.project = project;
    this.domain = domain;
    this.name = name;
    this.table = table;
    // No file tells where the fields of a fixed width are.
    this.toInfer =
        table == null || (clean && project.metadata(domain, table).format() != Format.POSITION);
    this.metadata = effective();
  }

  /** Fails on YAML that cannot be applied, before any file is read. */
  void verify() {
    if (table == null) {
      project.check(domain);
    } else {
      broken = true;
      project.check(domain, table);
      Rules declared = rules().withAttributes(table.attributes());
      declared.verify();
      Shaping.excluding(declared);
      broken = false;
    }
  }

  /** Has inference take these elements of an XML file for its records. */
  void readRecordsAt(String rowTag) {
    metadata = NewTables.withOption(metadata, "rowTag", rowTag);
  }

  Optional<Table> table() {
    return Optional.ofNullable(table);
  }

  boolean isToInfer() {
    return toInfer;
  }

  /** The table's own settings over those that it inherits. */
  Metadata metadata() {
    return metadata;
  }

  /** Whether a file with no records removes the rows that one with records would. */
  boolean mayEmpty() {
    return Boolean.TRUE.equals(metadata.allowEmpty());
  }

  /** Whether its rows get a {@code _source_file}. */
  boolean namesSource() {
    return Boolean.TRUE.equals(metadata.sourceFileColumn());
  }

  /** Where it matters which file a mended row came in, each has a replay file of its own. */
  boolean keepsRejectsApart() {
    return strategy().dependsOnOrder() || metadata.onChange() == OnChange.REPLACE;
  }

  WriteStrategy strategy() {
    return requireNonNullElse(
        metadata.writeStrategy(), WriteStrategy.of(WriteStrategy.Type.APPEND));
  }

  /** With none declared, expressions are Spark's SQL, as they are in Starlake. */
  Loader loader() {
    boolean spark =
        clustered
            || (table != null
                && !broken
                && rules().withAttributes(table.attributes()).hasDialect());
    return requireNonNullElse(metadata.loader(), spark ? Loader.SPARK : Loader.EMBEDDED);
  }

  TableName target() {
    String renamed = table == null ? null : table.rename();
    return new TableName(
        requireNonNullElse(domain.rename(), domain.name()), requireNonNullElse(renamed, name));
  }

  Rules rules() {
    return new Rules(
        toInfer || table == null ? List.of() : table.attributes(),
        metadata,
        project.settings().timezone(),
        metadata.loader() == Loader.NATIVE
            || project.settings().rejectAllOnError()
            || ReaderOptions.failsFast(metadata),
        table == null ? null : table.filter(),
        project.settings().privacy());
  }

  /** The columns that the table's attributes are stored in. */
  List<Column> columns() {
    return table == null || broken
        ? List.of()
        : Shaping.excluding(rules().withAttributes(table.attributes())).stored();
  }

  /** Where a file is copied to. A zip or a workbook may hold a private table's part too. */
  Scratch placeToCopy(StoredFile file, Scratch scratch) {
    return isPrivate() || Bundles.mayBeOne(file) ? scratch.sealed() : scratch;
  }

  SourceOpener opener(Session session, Scratch scratch) {
    return new SourceOpener(session, isPrivate() ? scratch.sealed() : scratch, rules());
  }

  /** Privacy outlasts {@code --clean}, although the rules then start with no attributes. */
  boolean isPrivate() {
    return table != null && Rules.hasPrivacy(table.attributes());
  }

  /** Sets files on their way, with the loader that the table has. */
  Batch batch(List<Intake.Accepted> files, Rules rules, Scratch scratch) {
    Map<String, StoredFile> listed = new HashMap<>();
    files.forEach(file -> listed.put(file.source().name(), file.arrival().file()));
    long bytes = listed.values().stream().mapToLong(StoredFile::size).sum();
    clustered |= bytes >= CLUSTER_BYTES && SparkSettings.ofProcess().namesCluster();
    Map<Path, StoredFile> originals = new HashMap<>();
    files.forEach(file -> originals.put(file.content(), file.arrival().file()));
    Crew crew =
        loader() == Loader.SPARK
            ? SparkCrew.create(project.storage(), project.environment(), originals, isPrivate())
            : Crew.EMBEDDED;
    return new Batch(
        files.stream().map(Intake.Accepted::source).toList(), listed, rules, crew, scratch);
  }

  /**
   * Has inference start from what there is: the live table, and YAML that is to be replaced.
   *
   * @param lost what the ledger knows of a YAML that is gone
   */
  void recover(Batch batch, Optional<List<Column>> live, Optional<Traits> lost) {
    lost.ifPresent(traits -> refuseOtherRules(traits, batch));
    if (toInfer && (live.isPresent() || table != null)) {
      List<Attribute> former =
          table == null ? lost.map(Traits::spellings).orElse(List.of()) : table.attributes();
      batch.refuseStrangers(former);
      batch.startFrom(
          Recovery.startingPoint(live.orElse(List.of()), former, batch.decide().attributes()));
    }
  }

  private void refuseOtherRules(Traits lost, Batch batch) {
    Metadata inferred =
        batch.sources().stream()
            .findFirst()
            .map(first -> metadata.over(describe(List.of(), first)))
            .orElse(metadata);
    List<String> others = lost.differencesFrom(Traits.of(inferred));
    if (!others.isEmpty()) {
      throw LostPrivacy.refusal(
          "Its YAML is gone, and a new one would differ in: " + String.join(", ", others));
    }
  }

  private Metadata describe(List<Attribute> attributes, Source first) {
    return first.describe(
        attributes,
        requireNonNullElse(metadata.encoding(), "UTF-8"),
        requireNonNullElse(metadata.onChange(), OnChange.REFUSE),
        namesSource());
  }

  /** Those of a state that the table is about to take. */
  Traits traits(Table next) {
    return Traits.of(next, project.metadata(domain, next), Orphans::isRenamedByHand);
  }

  /** The table with these attributes, and with all else inferred from a file if it is to be. */
  Table with(List<Attribute> attributes, Source first) {
    if (!toInfer && table != null) {
      return table.withAttributes(attributes);
    }
    Metadata found = NewTables.withChoices(describe(attributes, first), inherited());
    if (table != null) {
      // What says where the rows go and who may see them is not inference's to change.
      return table
          .withAttributes(attributes)
          .withMetadata(found.over(NewTables.withoutLayout(table.metadata())));
    }
    return Table.of(name, FileName.of(FileName.in(first.name())).pattern(), found, attributes);
  }

  void save(Table next) {
    if (table == null) {
      project.create(domain, next);
    } else if (toInfer) {
      project.replace(domain, next);
    } else if (!next.equals(table)) {
      project.evolve(domain, table, next);
    }
  }

  void adopt(Table next) {
    table = next;
    toInfer = false;
    metadata = effective();
  }

  private Metadata effective() {
    if (!toInfer && table != null) {
      return project.metadata(domain, table);
    }
    return NewTables.whileInferring(inherited());
  }

  private Metadata inherited() {
    return table == null
        ? project.metadata(domain)
        : project.metadata(domain, table.withMetadata(NewTables.withoutLayout(table.metadata())));
  }
}
