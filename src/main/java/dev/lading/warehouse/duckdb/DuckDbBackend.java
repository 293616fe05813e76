package dev.lading.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.DuckTypes;
import dev.lading.engine.Session;
import dev.lading.engine.Sql;
import dev.lading.engine.StatementException;
import dev.lading.error.LadingException;
import dev.lading.schema.Column;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.DuckDbQuery;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.AccessRules;
import dev.lading.warehouse.sql.Backend;
import dev.lading.warehouse.sql.DuckDbDialect;
import dev.lading.warehouse.sql.Errors;
import dev.lading.warehouse.sql.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;

/** The database on which the engine itself runs, so that an upload is an insert. */
record DuckDbBackend(
    DatabaseFile file,
    Session session,
    DuckDbDialect dialect,
    RowGroups groups,
    Checkpoints checkpoints,
    Errors errors)
    implements Backend {
  /** A statement that may leave gaps. DuckDB drops an emptied row group without compacting. */
  private static final Pattern REMOVAL = Pattern.compile("(?i)\\bDELETE\\b(?!.* WHERE TRUE$)");

  @Override
  public Mode mode() {
    return Mode.EXCLUSIVE;
  }

  @Override
  public List<String> tables(String schema) {
    return session.query(
        "SELECT table_name FROM duckdb_tables() WHERE " + dialect.isIn(schema),
        row -> row.getString(1));
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    if (tables(table.schema()).stream().noneMatch(table.table()::equalsIgnoreCase)) {
      return Optional.empty();
    }
    return Optional.of(
        session.query(
            "SELECT name, type, \"notnull\" AND NOT pk FROM pragma_table_info("
                + Sql.text(dialect.table(table))
                + ")",
            row ->
                new Column(
                    row.getString(1), DuckTypes.parse(row.getString(2)), row.getBoolean(3))));
  }

  @Override
  public Map<String, String> coarseTypes(TableName table) {
    Map<String, String> types =
        new HashMap<>(
            pairs(
                "SELECT name, type FROM pragma_table_info(" + Sql.text(dialect.table(table)) + ")",
                "look up " + table));
    types.values().removeIf(type -> dialect.unrounded(type, Scalar.DOUBLE).equals(type));
    return types;
  }

  /**
   * An update rewrites each row group that it touches, where a delete only marks the row. But
   * foreign keys and triggers can tell the two apart.
   */
  @Override
  public boolean prefersReinserting(TableName table) {
    String obstacles =
        """
        SELECT count(*) FROM (
          SELECT database_name, schema_name, table_name FROM duckdb_triggers()
          UNION ALL SELECT database_name, schema_name, referenced_table FROM duckdb_constraints()
        ) WHERE %s""";
    return session.count(obstacles.formatted(dialect.isAbout(table))) == 0;
  }

  @Override
  public List<String> storedColumns(TableName table) {
    return session.query(
        "SELECT column_name FROM duckdb_columns() WHERE %s AND NOT is_generated ORDER BY column_index"
            .formatted(dialect.isAbout(table)),
        row -> row.getString(1));
  }

  @Override
  public boolean isDisposable(TableName table) {
    String handMade =
        """
        SELECT count(*) FROM (
          SELECT database_name, schema_name, table_name FROM duckdb_triggers()
          UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_indexes()
          UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_constraints()
            WHERE constraint_type <> 'NOT NULL'
          UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_columns()
            WHERE is_generated OR column_default IS NOT NULL
        ) WHERE %s""";
    return session.count(handMade.formatted(dialect.isAbout(table))) == 0;
  }

  @Override
  public void prepareFor(Target target) {
    boolean leavesGaps =
        !target.replaced().isEmpty() || target.hooks().hasStatements() || !target.onlyInserts();
    session.memoryLimit().filling(target.columns());
    try {
      groups.prepare(target.groupRows(), leavesGaps);
    } catch (StatementException e) {
      throw failure("size the row groups of " + target.table(), e);
    }
  }

  @Override
  public long run(Step step) {
    try {
      if (REMOVAL.matcher(step.sql()).find()) {
        groups.allowCompaction();
      }
      return switch (step.kind()) {
        case PLAIN -> {
          session.executeLong(step.sql());
          yield 0;
        }
        case CHECK -> {
          session.executeLong("SET VARIABLE lading_check = (" + step.sql() + "\n)");
          yield session
              .query(
                  "SELECT getvariable('lading_check')", row -> Hooks.Check.count(row.getString(1)))
              .get(0);
        }
        case ADDS, REMOVES, GUARD -> session.update(step.sql(), share -> {});
      };
    } catch (StatementException e) {
      throw failure(step.purpose(), e);
    }
  }

  @Override
  public void control(String command, String purpose) {
    try {
      session.update(command);
    } catch (StatementException e) {
      throw failure(purpose, e);
    }
  }

  @Override
  public void rewriteColumn(TableName table, String sql, String purpose) {
    try {
      new ColumnRewrites(session, dialect, checkpoints).run(table, sql);
    } catch (StatementException e) {
      throw failure(purpose, e);
    }
  }

  @Override
  public void query(String sql, String purpose, ResultSink sink) {
    try {
      DuckDbQuery.send(session, sql, sink);
    } catch (StatementException e) {
      throw failure(purpose, e);
    }
  }

  @Override
  public long upload(TableName table, List<Column> columns, String query, DoubleConsumer progress) {
    return session.update(
        "INSERT INTO %s (%s) %s".formatted(dialect.table(table), dialect.list(columns), query),
        progress);
  }

  /**
   * DuckDB 2.0.0 cannot scan a large insert that follows an empty one in the same transaction, and
   * a table that is made from a query begins with one.
   */
  @Override
  public String shapedLike(String query) {
    try {
      return session.describe(query).stream()
          .map(column -> Sql.name(column.name()) + " " + column.type())
          .collect(joining(", ", "(", ")"));
    } catch (StatementException e) {
      throw failure("describe the rows", e);
    }
  }

  @Override
  public RuntimeException explain(TableName table, StatementException failure) {
    return breaksConstraint(failure) ? failure("write to " + table, failure) : failure;
  }

  @Override
  public List<String> governance(Target target) {
    TableDesign design = target.design();
    AccessRules.refuseIf(!design.acl().isEmpty(), "acl", "DuckDB");
    AccessRules.refuseIf(!design.rls().isEmpty(), "rls", "DuckDB");
    AccessRules.refuseIf(!design.policyTags().isEmpty(), "accessPolicy", "DuckDB");
    return dialect.comments(target);
  }

  /** Whoever can open the file has them all. */
  @Override
  public void checkRights(String schema) {}

  @Override
  public boolean awaitsClosing() {
    return checkpoints.arePostponed();
  }

  @Override
  public void close() {
    if (awaitsClosing()) {
      file.closeConfined(session);
    } else {
      session.close();
    }
  }

  private static boolean breaksConstraint(StatementException failure) {
    return failure.getMessage().startsWith("Constraint Error");
  }

  @Override
  public LadingException failure(String purpose, StatementException cause) {
    if (cause.isCommitOutOfMemory()) {
      checkpoints.leaveToNextSession();
    }
    Errors.Verdict verdict =
        cause.isEnvironmental()
            ? Errors.Verdict.OTHER
            : breaksConstraint(cause) ? Errors.Verdict.DATA : Errors.Verdict.SETUP;
    return errors.of(verdict, purpose, cause.getMessage());
  }
}
