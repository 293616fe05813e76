package dev.lading.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import dev.lading.engine.Untouched;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.sql.Dialect;
import dev.lading.warehouse.sql.Errors.Verdict;
import dev.lading.warehouse.sql.JdbcBackend;
import dev.lading.warehouse.sql.Login;
import dev.lading.warehouse.sql.SqlWarehouse;
import dev.lading.warehouse.sql.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.GZIPInputStream;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A PostgreSQL database. */
public final class PostgresBackend extends JdbcBackend {
  private static final int OLDEST_VERSION = 15;
  private static final int BUFFER_BYTES = 1 << 18;

  /** Kept, since a logger that nothing holds forgets its level. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  private final PostgresDialect dialect;

  private PostgresBackend(Opening opening) {
    super(opening, PostgresBackend::login);
    this.dialect =
        new PostgresDialect(
            Boolean.parseBoolean(opening.option("quoteIdentifiers").orElse("")),
            opening.settings().timezone());
  }

  public static Warehouse open(Opening opening) {
    // It would print a url that it cannot parse, password and all.
    DRIVER_LOG.setLevel(Level.OFF);
    return new SqlWarehouse(new PostgresBackend(opening), opening);
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public Mode mode() {
    return Mode.TRANSACTIONAL;
  }

  private static Login login(Opening opening) {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "ApplicationName",
                "lading",
                "tcpKeepAlive",
                "true",
                "defaultRowFetchSize",
                "10000"));
    options.putAll(opening.options());
    // Managed servers take a cloud's access token as the password.
    opening.accessToken().ifPresent(token -> options.put("password", token));
    return new Login(new Driver(), opening.required("url"), options);
  }

  @Override
  protected List<String> settings(Connection fresh) throws SQLException {
    if (fresh.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
      throw new SQLException("the server is older than version 15, and so has no MERGE.", "0A000");
    }
    long lockMillis =
        Math.min(Integer.MAX_VALUE, Math.max(1, opening.settings().lockTimeout().toMillis()));
    // With row_security off, a policy that would hide rows from a merge is an error instead.
    return List.of(
        "SET TimeZone = 'UTC'; SET lock_timeout = %1$s; SET row_security = %2$s; SET default_transaction_read_only = %2$s"
            .formatted(lockMillis, opening.readOnly()));
  }

  @Override
  protected Verdict judge(SQLException failure) {
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    // Two runs that both make a schema or a table meet in the catalog.
    boolean madeMeanwhile =
        state.matches("42P0[67]|42710")
            || (state.equals("23505")
                && "pg_catalog"
                    .equals(detail(failure).map(ServerErrorMessage::getSchema).orElse("")));
    if (state.equals("08004")) {
      // The driver's word for a missing password or a refused certificate.
      return Verdict.SETUP;
    }
    if (madeMeanwhile || state.matches("08...|40001|40P01|53300|57P0[123]")) {
      return Verdict.PASSING;
    }
    if (state.matches("2[23]...")) {
      return Verdict.DATA;
    }
    return state.matches("(0A|21|25|28|2B|3D|3F|42|54|P0)...") ? Verdict.SETUP : Verdict.OTHER;
  }

  /** Without the server's detail and context, which quote whole rows. */
  @Override
  protected String reason(SQLException failure) {
    return detail(failure)
        .map(ServerErrorMessage::getMessage)
        .orElse(String.valueOf(failure.getMessage()));
  }

  /** In auto-commit mode the driver would hold the whole result in memory. */
  @Override
  public void stream(String sql, String purpose, ResultSink sink) {
    Connection connection = connection();
    try {
      connection.setAutoCommit(false);
      try {
        query(sql, purpose, sink);
      } finally {
        if (!connection.isClosed()) {
          connection.setAutoCommit(true);
        }
      }
    } catch (SQLException e) {
      throw failure(purpose, e);
    }
  }

  @Override
  public List<String> tables(String schema) {
    String query =
        "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = to_regnamespace(%s)";
    return rows(
            query.formatted(dialect.text(dialect.schema(schema))), "list the tables of " + schema)
        .stream()
        .map(row -> requireNonNull(row.get(0)))
        .toList();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    String query =
        """
        SELECT attname, format_type(atttypid, atttypmod),
          attnotnull AND attidentity = '' AND pg_has_role(relowner, 'USAGE') AND NOT EXISTS (
            SELECT FROM pg_index WHERE indrelid = attrelid AND attnum = ANY (indkey) AND (indisprimary OR indisreplident))
        FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    List<Column> columns =
        rows(query.formatted(dialect.text(dialect.table(table))), "look up " + table).stream()
            .map(
                row ->
                    new Column(
                        requireNonNull(row.get(0)),
                        PostgresDialect.parse(requireNonNull(row.get(1))),
                        Boolean.parseBoolean(row.get(2))))
            .toList();
    return columns.isEmpty() ? Optional.empty() : Optional.of(columns);
  }

  @Override
  public Map<String, String> coarseTypes(TableName table) {
    String query =
        """
        SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
        WHERE attrelid = to_regclass(%s) AND format_type(atttypid, atttypmod) ~ '^(real|timestamp[(][0-5][)][a-z ]+)$'""";
    return pairs(query.formatted(dialect.text(dialect.table(table))), "look up " + table);
  }

  /** IF NOT EXISTS would ask for the right to create schemas even where this one is there. */
  @Override
  public void createSchema(String schema) {
    String found =
        "SELECT COUNT(to_regnamespace(%s))".formatted(dialect.text(dialect.schema(schema)));
    if (count(found, "look up schema " + schema) == 0) {
      super.createSchema(schema);
    }
  }

  @Override
  public long upload(TableName table, List<Column> columns, String query, DoubleConsumer progress) {
    String purpose = "copy rows into " + dialect.table(table);
    try {
      CsvStream.Counts counts =
          new CsvStream(session(), opening.scratch().newFile())
              .send(columns, query, copyApi().copyIn(copy(table, columns, "")), progress);
      return errors.counted(counts.sent(), counts.taken(), purpose);
    } catch (SQLException e) {
      throw failure(purpose, e);
    }
  }

  @Override
  public void load(TableName stage, List<Column> cells, Upload upload) {
    Untouched.Shape shape = upload.shape();
    // JSON has neither of its two characters, so each line is one cell.
    String options =
        shape.kind() == Untouched.Kind.CSV
            ? ", DELIMITER %s, HEADER %s"
                .formatted(dialect.text(String.valueOf(shape.separator())), shape.header())
            : ", DELIMITER E'\\x01', QUOTE E'\\x02'";
    try (InputStream sent = upload.bytes().get();
        InputStream plain = upload.packed() ? new GZIPInputStream(sent, BUFFER_BYTES) : sent) {
      copyApi().copyIn(copy(stage, cells, options), plain, BUFFER_BYTES);
    } catch (SQLException e) {
      throw failure("copy " + upload.name(), e);
    } catch (IOException e) {
      throw upload.unreadable(e);
    }
  }

  @Override
  public boolean readsParquet() {
    return false;
  }

  @Override
  public boolean streamsUploads() {
    return true;
  }

  @Override
  public List<String> governance(Target target) {
    return new PostgresGovernance(this, target).statements();
  }

  @Override
  public void checkRights(String schema) {
    String name = dialect.text(dialect.schema(schema));
    String query =
        """
        SELECT CASE WHEN to_regnamespace(%1$s) IS NULL
          THEN CASE WHEN NOT has_database_privilege(current_database(), 'CREATE') THEN 'CREATE on the database' END
          WHEN NOT has_schema_privilege(to_regnamespace(%1$s), 'USAGE') THEN 'USAGE on the schema'
          WHEN NOT has_schema_privilege(to_regnamespace(%1$s), 'CREATE') THEN 'CREATE on the schema'
          WHEN NOT has_database_privilege(current_database(), 'TEMPORARY') THEN 'TEMPORARY on the database'
        END""";
    String purpose = "load into schema " + schema;
    String missing = rows(query.formatted(name), purpose).get(0).get(0);
    if (missing != null) {
      throw errors.of(Verdict.SETUP, purpose, "its user lacks " + missing + ".");
    }
  }

  private String copy(TableName table, List<Column> columns, String options) {
    return "COPY %s (%s) FROM STDIN (FORMAT csv, ENCODING 'UTF8'%s)"
        .formatted(dialect.table(table), dialect.list(columns), options);
  }

  private CopyManager copyApi() throws SQLException {
    return connection().unwrap(PGConnection.class).getCopyAPI();
  }

  private static Optional<ServerErrorMessage> detail(SQLException failure) {
    return failure instanceof PSQLException known
        ? Optional.ofNullable(known.getServerErrorMessage())
        : Optional.empty();
  }
}
