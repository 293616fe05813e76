package dev.lading.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one table.
 *
 * @param rowsRemoved rows that were in the table and that the write strategy took out
 * @param columns the table's columns after the run
 * @param rejects the first rejected rows; the audit table holds them all
 * @param replayFiles where the rejected rows wait to be mended
 */
public record TableReport(
    String domain,
    String table,
    String loader,
    long rowsLoaded,
    long rowsRejected,
    long rowsFiltered,
    long rowsRemoved,
    List<Column> columns,
    List<String> schemaChanges,
    List<FileReport> files,
    List<Reject> rejects,
    List<String> replayFiles,
    List<String> warnings) {

  public TableReport {
    columns = List.copyOf(columns);
    schemaChanges = List.copyOf(schemaChanges);
    files = List.copyOf(files);
    rejects = List.copyOf(rejects);
    replayFiles = List.copyOf(replayFiles);
    warnings = List.copyOf(warnings);
  }

  /**
   * A column, with the reason for its type if this run chose that.
   *
   * @param notable whether a person may well have expected another type
   */
  public record Column(String name, String type, @Nullable String reason, boolean notable) {}

  /** A row that was not loaded, as its file has it. */
  public record Reject(String file, long line, String text, String reason) {}

  public long rowsRead() {
    return rowsLoaded + rowsRejected + rowsFiltered;
  }

  public String qualifiedName() {
    return domain + "." + table;
  }

  public List<FileReport> files(FileReport.Outcome outcome) {
    return files.stream().filter(file -> file.outcome() == outcome).toList();
  }
}
