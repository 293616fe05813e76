package dev.lading.warehouse.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.api.services.bigquery.model.JobConfigurationLoad;
import com.google.api.services.bigquery.model.ParquetOptions;
import com.google.api.services.bigquery.model.TableReference;
import com.google.cloud.bigquery.JobStatistics.LoadStatistics;
import com.google.cloud.bigquery.TableId;
import dev.lading.engine.Scratch;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.Untouched;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.sql.Errors;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Fills a stage. A job takes all its rows or none. */
record LoadJobs(Service service, Scratch scratch, TableId stage) {
  private static final int MOST_URIS = 10_000;

  long rows(Session session, List<Column> columns, String query, DoubleConsumer progress) {
    Path file = scratch.newFile();
    try {
      long rows = Local.toParquet(session, query, file, progress);
      columns.forEach(column -> refuseNullItems(session, file, column));
      return rows == 0 ? 0 : service.errors.counted(rows, run(parquet(), file), purpose());
    } finally {
      file.toFile().delete();
    }
  }

  void upload(Originals originals) {
    originals.files().forEach(file -> run(format(originals.shape()), file.sendable()));
  }

  /** BigQuery takes a star for a wildcard, and no mix of packed and plain files. */
  boolean readInPlace(Originals originals) {
    List<String> uris = originals.files().stream().map(Originals.File::location).toList();
    if (!uris.stream().allMatch(uri -> uri.startsWith("gs://") && !uri.contains("*"))
        || originals.files().stream().map(Originals.File::isPacked).distinct().count() > 1) {
      return false;
    }
    for (int from = 0; from < uris.size(); from += MOST_URIS) {
      List<String> some = uris.subList(from, Math.min(uris.size(), from + MOST_URIS));
      run(format(originals.shape()).setSourceUris(some), null);
    }
    return true;
  }

  private static JobConfigurationLoad format(Untouched.Shape shape) {
    JobConfigurationLoad text =
        new JobConfigurationLoad().setSourceFormat("CSV").setPreserveAsciiControlCharacters(true);
    return switch (shape.kind()) {
      case CSV ->
          text.setFieldDelimiter(String.valueOf(shape.separator()))
              .setSkipLeadingRows(shape.header() ? 1 : 0)
              .setAllowQuotedNewlines(true);
      // Each line is one cell, since its reader of JSON would take long numbers through a double.
      case JSON_LINES -> text.setFieldDelimiter("\1").setQuote("");
      case PARQUET -> parquet();
    };
  }

  private static JobConfigurationLoad parquet() {
    return new JobConfigurationLoad()
        .setSourceFormat("PARQUET")
        .setParquetOptions(new ParquetOptions().setEnableListInference(true))
        .setDecimalTargetTypes(List.of("NUMERIC", "BIGNUMERIC"))
        .setColumnNameCharacterMap("STRICT");
  }

  private long run(JobConfigurationLoad load, @Nullable Path file) {
    load.setDestinationTable(
            new TableReference()
                .setProjectId(stage.getProject())
                .setDatasetId(stage.getDataset())
                .setTableId(stage.getTable()))
        .setCreateDisposition("CREATE_NEVER")
        .setWriteDisposition("WRITE_APPEND")
        .setMaxBadRecords(0);
    return service.load(load, file, purpose()).<LoadStatistics>getStatistics().getOutputRows();
  }

  private void refuseNullItems(Session session, Path file, Column column) {
    String test = hasNullItem(Sql.name(column.name()), column.type());
    String query =
        "SELECT count(*) FROM read_parquet(%s) WHERE %s".formatted(Sql.text(file.toString()), test);
    if (test.contains("lambda") && session.count(query) > 0) {
      throw service.errors.of(
          Errors.Verdict.DATA,
          purpose(),
          "an array in column " + column.name() + " holds a null, which BigQuery cannot store.");
    }
  }

  private static String hasNullItem(String value, DataType type) {
    if (type instanceof DataType.Struct struct) {
      return struct.fields().stream()
          .map(
              field ->
                  hasNullItem(
                      "struct_extract(%s, %s)".formatted(value, Sql.text(field.name())),
                      field.type()))
          .collect(joining(" OR "));
    }
    return type instanceof DataType.Array array
        ? "len(list_filter(%s, lambda item: item IS NULL OR %s)) > 0"
            .formatted(value, hasNullItem("item", array.element()))
        : "FALSE";
  }

  private String purpose() {
    return "load rows into " + stage.getDataset() + "." + stage.getTable();
  }
}
