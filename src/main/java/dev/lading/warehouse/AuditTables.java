package dev.lading.warehouse;

import static dev.lading.schema.DataType.Scalar.BOOLEAN;
import static dev.lading.schema.DataType.Scalar.LONG;
import static dev.lading.schema.DataType.Scalar.STRING;
import static dev.lading.schema.DataType.Scalar.TIMESTAMP;

import dev.lading.schema.Column;
import java.util.List;
import java.util.Locale;

/** The tables that Lading keeps in a warehouse. Those that Starlake has too keep its columns. */
public enum AuditTables {
  /** The ledger. */
  FILES,
  REJECTED,
  AUDIT,
  EXPECTATIONS;

  public String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  public List<Column> columns() {
    return switch (this) {
      case FILES ->
          List.of(
              new Column("target", STRING),
              new Column("path", STRING),
              new Column("hash", STRING),
              new Column("size", LONG),
              new Column("version", STRING),
              new Column("empty", BOOLEAN),
              new Column("archive_path", STRING),
              new Column("domain", STRING),
              new Column("sequence", LONG),
              // Among the files of its commit, which may have been applied in that order.
              new Column("place", LONG),
              new Column("batch_id", STRING),
              new Column("jobid", STRING),
              new Column("timestamp", TIMESTAMP),
              new Column("replaced", STRING),
              new Column("names_source", BOOLEAN),
              new Column("replay", STRING),
              new Column("traits", STRING),
              new Column("commit_rows", LONG));
      case REJECTED ->
          List.of(
              new Column("jobid", STRING),
              new Column("timestamp", TIMESTAMP),
              new Column("domain", STRING),
              new Column("schema", STRING),
              new Column("error", STRING),
              new Column("path", STRING),
              new Column("line", LONG),
              new Column("text", STRING));
      case AUDIT ->
          List.of(
              new Column("jobid", STRING),
              new Column("paths", STRING),
              new Column("domain", STRING),
              new Column("schema", STRING),
              new Column("success", BOOLEAN),
              new Column("count", LONG),
              new Column("countAccepted", LONG),
              new Column("countRejected", LONG),
              new Column("timestamp", TIMESTAMP),
              new Column("duration", LONG),
              new Column("message", STRING),
              new Column("step", STRING),
              new Column("database", STRING),
              new Column("tenant", STRING),
              new Column("scheduled_date", STRING));
      case EXPECTATIONS ->
          List.of(
              new Column("jobid", STRING),
              new Column("database", STRING),
              new Column("domain", STRING),
              new Column("schema", STRING),
              new Column("timestamp", TIMESTAMP),
              new Column("name", STRING),
              new Column("params", STRING),
              new Column("sql", STRING),
              new Column("count", LONG),
              new Column("exception", STRING),
              new Column("success", BOOLEAN));
    };
  }
}
