package dev.lading.warehouse.iceberg;

import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.schema.TableName;
import dev.lading.storage.Content;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.warehouse.AuditTables;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * A catalog, the storage that its tables are in, and the session that reads and writes their files.
 *
 * @param placesNamespaces whether the catalog knows where a new namespace goes
 */
record Lake(
    Catalog catalog,
    boolean placesNamespaces,
    Storage storage,
    Session session,
    String auditSchema) {
  private static final Map<String, String> NEW_TABLES =
      Map.of(
          TableProperties.FORMAT_VERSION,
          "2",
          TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
          Long.toString(256L << 20),
          TableProperties.MAX_SNAPSHOT_AGE_MS,
          Long.toString(Duration.ofDays(5).toMillis()),
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true");

  /** What a new table has, where its design does not say otherwise. */
  static Map<String, String> withDefaults(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(NEW_TABLES);
    all.putAll(properties);
    return all;
  }

  static String parent(String location) {
    String path = StorageFileIO.path(location).replaceFirst("/+$", "");
    return path.substring(0, path.lastIndexOf('/'));
  }

  TableName nameOf(AuditTables table) {
    return new TableName(auditSchema, table.table());
  }

  Optional<Table> find(TableName name) {
    try {
      return Optional.of(catalog.loadTable(identifier(name)));
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  /**
   * Makes a table with no rows, or returns the one that another writer has just made.
   *
   * @param neighbour a table whose namespace can house this one's, if nothing else can
   */
  Table create(
      TableName name,
      Schema schema,
      PartitionSpec spec,
      Map<String, String> properties,
      @Nullable TableName neighbour) {
    TableIdentifier identifier = identifier(name);
    if (catalog instanceof SupportsNamespaces namespaces) {
      createIfMissing(namespaces, identifier.namespace(), neighbour);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return catalog.createTable(identifier, schema, spec, withDefaults(properties));
      } catch (AlreadyExistsException | CommitFailedException | CommitStateUnknownException e) {
        Workers.sleep(50L * attempt);
        Optional<Table> made = find(name);
        if (made.isPresent() || attempt == 5) {
          return made.orElseThrow(() -> e);
        }
      }
    }
  }

  TableReader reader(Scratch scratch) {
    return new TableReader(session, storage, scratch);
  }

  /** A staged file, and where it is to be in its table. */
  record Placed(StagedFile staged, DataFile file) {}

  /** Names each file after its batch, by which the files of one that never commits are found. */
  static List<Placed> place(Table table, PartitionSpec spec, String batch, List<StagedFile> files) {
    return files.stream()
        .map(
            staged -> {
              String name = batch + "-" + UUID.randomUUID() + ".parquet";
              DataFiles.Builder file =
                  DataFiles.builder(spec)
                      .withPath(table.locationProvider().newDataLocation(name))
                      .withFormat(FileFormat.PARQUET)
                      .withFileSizeInBytes(staged.bytes())
                      .withMetrics(staged.metrics());
              if (staged.partition() != null) {
                file.withPartition(staged.partition());
              }
              return new Placed(staged, file.build());
            })
        .toList();
  }

  List<DataFile> upload(List<Placed> files) {
    return Workers.map(
        files,
        each -> {
          put(each.file().location(), Content.of(each.staged().path()));
          return each.file();
        });
  }

  void put(String location, Content content) {
    StorageFileIO.create(storage, location, content);
  }

  private void createIfMissing(
      SupportsNamespaces namespaces, Namespace namespace, @Nullable TableName neighbour) {
    if (namespaces.namespaceExists(namespace)) {
      return;
    }
    Map<String, String> properties = new HashMap<>();
    if (!placesNamespaces) {
      String home =
          Optional.ofNullable(neighbour)
              .map(table -> identifier(table).namespace())
              .filter(namespaces::namespaceExists)
              .map(other -> namespaces.loadNamespaceMetadata(other).get("location"))
              .orElseThrow(() -> homeless(namespace));
      properties.put("location", Locations.join(home, "lading-" + namespace));
    }
    try {
      namespaces.createNamespace(namespace, properties);
    } catch (RuntimeException e) {
      if (!namespaces.namespaceExists(namespace)) {
        throw e;
      }
    }
  }

  private static LadingException homeless(Namespace namespace) {
    return LadingException.configuration(
        "Glue has no database %s. Create it with a location, or give the connection a warehouse."
            .formatted(namespace));
  }

  /** In lower case, as Glue and most engines have them. */
  private static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(
        name.schema().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT));
  }
}
