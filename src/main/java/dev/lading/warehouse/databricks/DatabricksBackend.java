package dev.lading.warehouse.databricks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.databricks.internal.sdk.core.DatabricksError;
import dev.lading.engine.NestedValues;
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
import dev.lading.warehouse.sql.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog behind a Databricks SQL warehouse. Each stage has a volume of the same name for its
 * files. Every statement is safe to run twice, since the driver posts one again after a 503.
 */
public final class DatabricksBackend extends CopyingBackend {
  /** The same COPY is still running, or the same column was just added. */
  private static final Pattern CAME_TWICE =
      Pattern.compile("COPY_INTO_DUPLICATED_FILES|FIELDS?_ALREADY_EXISTS");

  private static final Pattern GLOB = Pattern.compile("[*?\\[\\]{}\\\\]");
  private static final String CSV =
      "'header' = 'false', 'inferSchema' = 'false', 'multiLine' = 'true', 'lineSep' = '\\n',"
          + " 'escape' = '\"', 'mode' = 'FAILFAST', 'sep' = ";

  private final Dialect dialect = new DatabricksDialect(opening.settings().timezone());
  private final Map<TableName, Long> rowsStaged = new HashMap<>();
  private @Nullable String catalog;

  private DatabricksBackend(Opening opening) {
    super(opening, DatabricksLogin::of);
  }

  public static Warehouse open(Opening opening) {
    return new SqlWarehouse(new DatabricksBackend(opening), opening);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  /** Without the second, a value that does not fit its column becomes NULL. */
  @Override
  protected List<String> settings(Connection fresh) {
    return List.of("SET TIME ZONE 'UTC'", "SET ANSI_MODE = true");
  }

  @Override
  protected Verdict judge(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException) {
        return Verdict.PASSING;
      }
      if (cause instanceof DatabricksError call && call.getStatusCode() >= 400) {
        int status = call.getStatusCode();
        return status == 429 || status >= 500 ? Verdict.PASSING : Verdict.SETUP;
      }
    }
    if (state.matches("2D521|40001") || CAME_TWICE.matcher(reason(failure)).find()) {
      return Verdict.PASSING;
    }
    if (state.matches("2[23]...|KD001")) {
      return Verdict.DATA;
    }
    return state.matches("(0A|21|28|3F|42|54)...") ? Verdict.SETUP : Verdict.OTHER;
  }

  /** The driver begins with the whole statement, and has a failed call's reason as its cause. */
  @Override
  protected String reason(SQLException failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return requireNonNullElse(root.getMessage(), root.toString())
        .replaceFirst("(?s).*\\nFAILED\\. Error Message: ", "");
  }

  @Override
  protected @Nullable String text(ResultSet row, int column) throws SQLException {
    String text = super.text(row, column);
    return text != null && row.getMetaData().getColumnType(column) == Types.TIMESTAMP
        ? row.getTimestamp(column).toInstant().toString()
        : text;
  }

  @Override
  protected String listed(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    String query =
        """
        SELECT column_name, full_data_type, is_nullable
        FROM information_schema.columns WHERE %s ORDER BY ordinal_position""";
    List<Column> columns =
        rows(query.formatted(isAbout(table)), "look up " + table).stream()
            .map(
                row ->
                    new Column(
                        requireNonNull(row.get(0)),
                        DatabricksDialect.parse(requireNonNull(row.get(1))),
                        "NO".equals(row.get(2))))
            .toList();
    return columns.isEmpty() ? Optional.empty() : Optional.of(columns);
  }

  @Override
  public Map<String, String> coarseTypes(TableName table) {
    String query =
        "SELECT column_name, full_data_type FROM information_schema.columns WHERE %s AND full_data_type = 'float'";
    return pairs(query.formatted(isAbout(table)), "look up " + table);
  }

  @Override
  public Transaction begin() {
    return new AtomicScript(this);
  }

  /** The table comes first and goes last, since it is by the table that a sweep finds both. */
  @Override
  public void createStage(TableName stage, List<Column> columns) {
    execute(
        "CREATE TABLE IF NOT EXISTS %s (%s) TBLPROPERTIES (%s)"
            .formatted(
                dialect.table(stage), dialect.definitions(columns), DatabricksDialect.ANY_NAME),
        "create " + stage);
    execute("CREATE VOLUME IF NOT EXISTS " + dialect.table(stage), "create volume " + stage);
  }

  @Override
  public void dropStage(TableName stage) {
    rowsStaged.remove(stage);
    execute("DROP VOLUME IF EXISTS " + dialect.table(stage), "drop volume " + stage);
    super.dropStage(stage);
  }

  /** It counts the stage, because a COPY that was posted twice answers that it took no rows. */
  @Override
  protected long copy(TableName stage, List<Column> columns, Shape shape, Path file) {
    String purpose = "copy rows into " + stage;
    if (catalog == null) {
      catalog = current("CURRENT_CATALOG");
    }
    String place =
        dialect.text(
            "/Volumes/%s/%s/%s/%s"
                .formatted(catalog, listed(stage.schema()), stage.table(), file.getFileName()));
    execute("PUT %s INTO %s OVERWRITE".formatted(dialect.text(file.toString()), place), purpose);
    execute(copying(stage, columns, shape, place, ""), purpose);
    // A dropped volume's files would stay for days.
    execute("REMOVE " + place, purpose);
    long rows = count("SELECT COUNT(*) FROM " + dialect.table(stage), purpose);
    return rows - requireNonNullElse(rowsStaged.put(stage, rows), 0L);
  }

  /** Spark takes a path for a pattern, and is told of one line ending, which it must not change. */
  @Override
  protected Optional<String> readableUrl(Originals originals) {
    return opening
        .option(DatabricksLogin.EXTERNAL_LOCATION)
        .filter(
            url ->
                originals.files().stream()
                    .allMatch(
                        file -> file.content().tidy() && !GLOB.matcher(file.location()).find()));
  }

  @Override
  protected void copyInPlace(
      TableName stage, List<Column> columns, Shape shape, String url, List<String> names) {
    String files = names.stream().map(dialect::text).collect(joining(", ", " FILES = (", ")"));
    execute(copying(stage, columns, shape, dialect.text(url), files), "copy the files in " + url);
  }

  @Override
  public List<String> governance(Target target) {
    return new DatabricksGovernance(this, target).statements();
  }

  private String copying(
      TableName stage, List<Column> columns, Shape shape, String place, String files) {
    String into = "COPY INTO " + dialect.table(stage);
    return switch (shape.kind()) {
      case CSV ->
          "%s BY POSITION FROM %s FILEFORMAT = CSV%s FORMAT_OPTIONS (%s%s, 'skipRows' = '%s')"
              .formatted(
                  into,
                  place,
                  files,
                  CSV,
                  dialect.text(String.valueOf(shape.separator())),
                  shape.header() ? 1 : 0);
      // Its reader of JSON would take fractions through a double.
      case JSON_LINES ->
          "%s FROM (SELECT %s FROM %s) FILEFORMAT = TEXT%s FORMAT_OPTIONS ('lineSep' = '\\n')"
              .formatted(
                  into, select(List.of(new Column("value", Scalar.STRING)), columns), place, files);
      case PARQUET ->
          "%s FROM (SELECT %s FROM %s) FILEFORMAT = PARQUET%s FORMAT_OPTIONS ('datetimeRebaseMode' = 'CORRECTED')"
              .formatted(into, select(shape.fields(), columns), place, files);
    };
  }

  private String select(List<Column> fields, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            index ->
                value(fields.get(index), columns.get(index).type())
                    + " AS "
                    + dialect.quote(columns.get(index).name()))
        .collect(joining(", "));
  }

  /** A cast makes no variant of a struct. */
  private String value(Column field, DataType stored) {
    String name = dialect.quote(field.name());
    return NestedValues.isNested(field.type())
        ? "TO_VARIANT_OBJECT(" + name + ")"
        : dialect.cast(name, field.type(), stored);
  }
}
