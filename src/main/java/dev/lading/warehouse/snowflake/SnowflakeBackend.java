package dev.lading.warehouse.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lading.engine.Untouched;
import dev.lading.engine.Untouched.Shape;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.sql.CopyingBackend;
import dev.lading.warehouse.sql.Dialect;
import dev.lading.warehouse.sql.Errors.Verdict;
import dev.lading.warehouse.sql.SqlWarehouse;
import dev.lading.warehouse.sql.Step;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;

/** A Snowflake database. What a load stages is temporary, and so goes with a killed session. */
public final class SnowflakeBackend extends CopyingBackend {
  /** A lock that was not had in time, the network, and a session that has expired. */
  private static final Set<Integer> PASSING = Set.of(625, 200015, 390111, 390112, 390114);

  /** An account or a user may have other defaults. */
  private static final String SETTINGS =
      """
      ALTER SESSION SET TIMEZONE = 'UTC', AUTOCOMMIT = TRUE, TRANSACTION_ABORT_ON_ERROR = TRUE,
      QUOTED_IDENTIFIERS_IGNORE_CASE = FALSE, DATE_INPUT_FORMAT = 'AUTO', TIMESTAMP_INPUT_FORMAT = 'AUTO',
      DATE_OUTPUT_FORMAT = 'YYYY-MM-DD', TIMESTAMP_LTZ_OUTPUT_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF6TZH:TZM',
      LOCK_TIMEOUT =\s""";

  /** Kept, since a logger that nothing holds forgets its level. */
  private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake");

  private final Dialect dialect = new SnowflakeDialect(opening.settings().timezone());

  private SnowflakeBackend(Opening opening) {
    super(opening, SnowflakeLogin::of);
  }

  public static Warehouse open(Opening opening) {
    // It would print each failure that is reported or tried again anyway.
    DRIVER_LOG.setLevel(Level.OFF);
    return new SqlWarehouse(new SnowflakeBackend(opening), opening);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  protected List<String> settings(Connection fresh) {
    return List.of(SETTINGS + opening.settings().lockTimeout().toSeconds());
  }

  /**
   * A session that has been overtaken is ended, so that the next attempt reads the ledger right.
   */
  @Override
  public long runInNewSession(Step step) {
    long found;
    try (SnowflakeBackend fresh = new SnowflakeBackend(opening)) {
      found = fresh.run(step);
    }
    if (found == 0) {
      execute("ROLLBACK", "roll back");
      disconnect();
    }
    return found;
  }

  /** By the code first, since a wrong password has the state of a lost connection. */
  @Override
  protected Verdict judge(SQLException failure) {
    if (PASSING.contains(failure.getErrorCode())) {
      return Verdict.PASSING;
    }
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (failure.getErrorCode() / 1000 == 100 && state.matches("2[23]...")) {
      return Verdict.DATA;
    }
    return state.matches("(02|08|0A|22|28|42|P0)...|57P03") ? Verdict.SETUP : Verdict.OTHER;
  }

  /** The first line is often no more than "SQL compilation error:". */
  @Override
  protected String reason(SQLException failure) {
    return super.reason(failure).lines().limit(2).map(String::strip).collect(joining(" "));
  }

  @Override
  protected String listed(String name) {
    return dialect.spelling(name);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    String query =
        """
        SELECT column_name, data_type, numeric_precision, numeric_scale, is_nullable
        FROM information_schema.columns WHERE %s ORDER BY ordinal_position""";
    List<Column> columns =
        rows(query.formatted(isAbout(table)), "look up " + table).stream()
            .map(
                row ->
                    new Column(
                        requireNonNull(row.get(0)),
                        SnowflakeDialect.parse(
                            requireNonNull(row.get(1)),
                            Integer.parseInt(requireNonNullElse(row.get(2), "0")),
                            Integer.parseInt(requireNonNullElse(row.get(3), "0"))),
                        "NO".equals(row.get(4))))
            .toList();
    return columns.isEmpty() ? Optional.empty() : Optional.of(columns);
  }

  @Override
  public Map<String, String> coarseTypes(TableName table) {
    String query =
        """
        SELECT column_name, data_type || '(' || CAST(datetime_precision AS VARCHAR) || ')'
        FROM information_schema.columns WHERE %s AND data_type LIKE 'TIMESTAMP%%' AND datetime_precision < 6""";
    return pairs(query.formatted(isAbout(table)), "look up " + table);
  }

  @Override
  public void createStage(TableName stage, List<Column> columns) {
    execute(
        "CREATE TEMPORARY TABLE %s (%s) DATA_RETENTION_TIME_IN_DAYS = 0"
            .formatted(dialect.table(stage), dialect.definitions(columns)),
        "create " + stage);
  }

  /** A table's own stage would do, but COPY cannot select from one. */
  @Override
  protected long copy(TableName stage, List<Column> columns, Shape shape, Path file) {
    String purpose = "copy rows into " + stage;
    String files = dialect.table(new TableName(stage.schema(), "lading_files"));
    execute("CREATE TEMPORARY STAGE IF NOT EXISTS " + files, purpose);
    execute(
        "PUT %s %s AUTO_COMPRESS = FALSE OVERWRITE = TRUE"
            .formatted(dialect.text("file://" + file), dialect.text("@" + files)),
        purpose);
    String copy = copying(stage, columns, shape, files, List.of(file.getFileName().toString()));
    return run(new Step(Step.Kind.PLAIN, copy + " PURGE = TRUE", purpose));
  }

  @Override
  protected Optional<String> readableUrl(Originals originals) {
    return opening
        .option(SnowflakeLogin.EXTERNAL_STAGE)
        .map(unused -> opening.required(SnowflakeLogin.EXTERNAL_STAGE_URL));
  }

  @Override
  protected void copyInPlace(
      TableName stage, List<Column> columns, Shape shape, String url, List<String> names) {
    String copy =
        copying(stage, columns, shape, opening.required(SnowflakeLogin.EXTERNAL_STAGE), names);
    execute(copy + " PURGE = FALSE", "copy the files in " + url);
  }

  @Override
  public boolean isProtected(TableName table, String column) {
    String query =
        "SELECT COUNT(*) FROM %s WHERE policy_kind = 'MASKING_POLICY' AND ref_column_name = %s"
            .formatted(SnowflakeGovernance.policies(dialect, table), dialect.text(column));
    return count(query, "look up the access rules of " + table) > 0;
  }

  @Override
  public List<String> governance(Target target) {
    return new SnowflakeGovernance(this, target).statements();
  }

  private String copying(
      TableName stage, List<Column> columns, Shape shape, String place, List<String> files) {
    String source = dialect.text("@" + place);
    if (shape.kind() == Untouched.Kind.PARQUET) {
      source =
          IntStream.range(0, columns.size())
              .mapToObj(index -> field(shape.fields().get(index), columns.get(index).type()))
              .collect(joining(", ", "(SELECT ", " FROM " + source + ")"));
    }
    return "COPY INTO %s FROM %s FILES = (%s) FILE_FORMAT = (%s NULL_IF = ()) ON_ERROR = ABORT_STATEMENT"
        .formatted(
            dialect.table(stage),
            source,
            files.stream().map(dialect::text).collect(joining(", ")),
            format(shape));
  }

  private String format(Shape shape) {
    return switch (shape.kind()) {
      case CSV ->
          "TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '\"' ESCAPE_UNENCLOSED_FIELD = NONE FIELD_DELIMITER = %s SKIP_HEADER = %s SKIP_BLANK_LINES = TRUE"
              .formatted(dialect.text(String.valueOf(shape.separator())), shape.header() ? 1 : 0);
      case JSON_LINES -> "TYPE = JSON";
      case PARQUET ->
          "TYPE = PARQUET USE_VECTORIZED_SCANNER = TRUE USE_LOGICAL_TYPE = TRUE BINARY_AS_TEXT = FALSE";
    };
  }

  private String field(Column field, DataType stored) {
    String value = "$1:" + dialect.quote(field.name());
    if (stored != Scalar.VARIANT) {
      return value + "::" + dialect.type(stored);
    }
    return field.type() == Scalar.STRING
        ? dialect.cast(value + "::VARCHAR", Scalar.STRING, stored)
        : "STRIP_NULL_VALUE(" + value + ")";
  }
}
