package dev.lading.jobsql;

import dev.lading.project.Connection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code CREATE TABLE}: what is settled about a table before any file is read. */
final class LakeTable {
  private static final List<String> TYPES =
      List.of("STRING", "BIGINT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "DECIMAL");

  final QualifiedName name;
  final String statement;

  /** By their folded names, with the system columns that partition the table. */
  final Map<String, Column> columns = new LinkedHashMap<>();

  final List<Token> partitions = new ArrayList<>();
  @Nullable Integer retentionDays;
  @Nullable String compression;
  @Nullable String comment;

  /** The options that not every warehouse can act on, if they are given. */
  @Nullable Token retention;

  @Nullable Token codec;

  /** A column, with its type as YAML names it. */
  record Column(Token name, String type) {}

  LakeTable(Cursor cursor, int start) {
    name = QualifiedName.read(cursor);
    if (!cursor.accept("(", ")") && cursor.peek().is("(")) {
      cursor.bracketed(() -> column(cursor)).forEach(this::add);
    }
    if (cursor.accept("PARTITIONED", "BY") || cursor.accept("PARTITION", "BY")) {
      partitions.addAll(
          cursor.peek().is("(")
              ? cursor.bracketed(() -> cursor.name("a column"))
              : cursor.items(() -> cursor.name("a column")));
    }
    for (Token partition : partitions) {
      SystemColumn.named(partition)
          .ifPresent(
              system -> columns.putIfAbsent(system.column(), new Column(partition, system.type)));
    }
    cursor.options("a table", (option, token) -> option(option, token, cursor));
    if (cursor.peek().is("PRIMARY")) {
      throw Cursor.unsupported(cursor.peek(), "PRIMARY KEY", "A job only appends: take it out.");
    }
    if (retention != null && partitions.stream().filter(this::isTime).count() != 1) {
      throw retention.error(
          "TABLE_DATA_RETENTION needs one date among the partitions. Add PARTITIONED BY $event_date.");
    }
    statement = cursor.textSince(start);
  }

  /** Refuses an option that the catalog's kind of warehouse would pass over. */
  void checkAgainst(Connection catalog) {
    if (catalog.engine().equals("iceberg")) {
      return;
    }
    Token ignored = codec != null || catalog.engine().equals("bigquery") ? codec : retention;
    if (ignored != null) {
      throw Cursor.unsupported(
          ignored,
          ignored + " in " + catalog.engine(),
          "Take it out, or put the table in an Iceberg catalog.");
    }
  }

  private static Column column(Cursor cursor) {
    Token name = cursor.name("a column");
    String type = cursor.choice("the type", TYPES).toLowerCase(Locale.ROOT);
    if (type.equals("decimal")) {
      cursor.expect("(");
      int precision = cursor.number(1, 38);
      int scale = cursor.accept(",") ? cursor.number(0, precision) : 0;
      cursor.expect(")");
      type += "(" + precision + "," + scale + ")";
    }
    return new Column(name, type.equals("bigint") ? "long" : type);
  }

  private void add(Column column) {
    SystemColumn.named(column.name())
        .filter(system -> !system.type.equals(column.type()))
        .ifPresent(
            system -> {
              throw column
                  .name()
                  .error(system.column() + " has the type " + system.sqlType() + ".");
            });
    if (columns.put(column.name().folded(), column) != null) {
      throw column.name().error("the column " + column.name() + " is declared twice.");
    }
  }

  private boolean option(String option, Token token, Cursor cursor) {
    switch (option) {
      case "COMMENT" -> comment = cursor.text().value();
      case "COMPRESSION" -> {
        codec = token;
        compression = cursor.choice(option, List.of("SNAPPY", "GZIP")).toLowerCase(Locale.ROOT);
      }
      case "TABLE_DATA_RETENTION" -> {
        retention = token;
        retentionDays = cursor.number(1, 9999);
        cursor.choice("the unit", List.of("DAYS", "DAY"));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean isTime(Token partition) {
    Column column = columns.get(partition.folded());
    return column != null && List.of("date", "timestamp").contains(column.type());
  }
}
