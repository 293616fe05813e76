package dev.lading.jobsql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.RecordColumn;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a row can know besides its own fields. */
enum SystemColumn {
  EVENT_DATE("date"),
  EVENT_TIME("timestamp"),
  EVENT_TIMESTAMP("timestamp"),
  SOURCE_TIME("timestamp"),
  COMMIT_TIME("timestamp"),
  FILE_NAME("string"),
  FILE_SIZE("long"),
  FILE_LAST_MODIFIED("long"),
  COMPRESSION("string"),
  COMPRESSED_FILE_NAME("string"),
  ROW_NUMBER("long"),
  COLUMN_COUNT("long");

  /** As YAML names it. */
  final String type;

  SystemColumn(String type) {
    this.type = type;
  }

  /** The column that a name stands for. Any other name with a $ is refused. */
  static Optional<SystemColumn> named(Token name) {
    if (!name.isName() || !name.value().startsWith("$")) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.of(values())
            .filter(each -> each.column().equals(name.folded()))
            .findFirst()
            .orElseThrow(
                () ->
                    Cursor.unsupported(
                        name,
                        "the system column " + name.value(),
                        Stream.of(values())
                            .map(SystemColumn::column)
                            .collect(joining(", ", "It has ", ".")))));
  }

  String column() {
    return "$" + name().toLowerCase(Locale.ROOT);
  }

  String sqlType() {
    return type.equals("long") ? "BIGINT" : type.toUpperCase(Locale.ROOT);
  }

  /**
   * Its value in DuckDB's SQL.
   *
   * @param eventTime SQL for the row's time as ISO text in UTC
   * @param now the same for the run's start
   */
  String sql(String eventTime, String now) {
    return switch (this) {
      case EVENT_DATE -> "CAST(left(" + eventTime + ", 10) AS DATE)";
      case EVENT_TIME, EVENT_TIMESTAMP, SOURCE_TIME -> "CAST(" + eventTime + " AS TIMESTAMPTZ)";
      case COMMIT_TIME -> "CAST(" + now + " AS TIMESTAMPTZ)";
      case FILE_NAME -> "_metadata.file_name";
      case FILE_SIZE -> "_metadata.file_size";
      case FILE_LAST_MODIFIED -> "epoch_ms(_metadata.file_modification_time)";
      case COMPRESSION -> RecordColumn.COMPRESSION.column().name();
      case COMPRESSED_FILE_NAME ->
          "CASE WHEN %s <> 'NONE' THEN _metadata.file_name END"
              .formatted(COMPRESSION.sql(eventTime, now));
      case ROW_NUMBER -> RecordColumn.ROW_NUMBER.column().name();
      case COLUMN_COUNT -> RecordColumn.COLUMN_COUNT.column().name();
    };
  }
}
