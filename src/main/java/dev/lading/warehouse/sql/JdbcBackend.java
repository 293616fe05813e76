package dev.lading.warehouse.sql;

import dev.lading.engine.Session;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.Results;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A remote warehouse behind a JDBC driver, in auto-commit mode: transactions are statements. */
public abstract class JdbcBackend implements Backend {
  protected final Opening opening;
  protected final Errors errors;
  private final Function<Opening, Login> login;
  private @Nullable Session session;
  private @Nullable Connection connection;

  /** The login is made anew for each connection, since a token in a file is replaced as it ages. */
  protected JdbcBackend(Opening opening, Function<Opening, Login> login) {
    this.login = login;
    this.opening = opening;
    this.errors = new Errors(opening.connection());
  }

  /** The statements that make a new session's settings. */
  protected abstract List<String> settings(Connection fresh) throws SQLException;

  protected abstract Errors.Verdict judge(SQLException failure);

  protected String reason(SQLException failure) {
    return String.valueOf(failure.getMessage());
  }

  /** A value of a result, as {@link Backend#query} gives it. */
  protected @Nullable String text(ResultSet row, int column) throws SQLException {
    String text = row.getString(column);
    int type = row.getMetaData().getColumnType(column);
    return text != null && (type == Types.BOOLEAN || type == Types.BIT)
        ? Boolean.toString(row.getBoolean(column))
        : text;
  }

  protected final Connection connection() {
    if (connection != null) {
      return connection;
    }
    try {
      Connection opened = login.apply(opening).connect();
      if (opened == null) {
        throw errors.of(
            Errors.Verdict.SETUP, "connect", "its driver does not know the form of its url.");
      }
      connection = opened;
      List<String> statements = new ArrayList<>(settings(opened));
      statements.addAll(List.of(opening.option("preActions").orElse("").split(";", -1)));
      statements.removeIf(String::isBlank);
      try (Statement statement = opened.createStatement()) {
        for (String sql : statements) {
          statement.execute(sql);
        }
      }
      return opened;
    } catch (SQLException e) {
      disconnect();
      throw failure("connect", e);
    }
  }

  /** After a failure that may pass the connection is suspect, so the next call makes another. */
  protected final LadingException failure(String purpose, SQLException cause) {
    Errors.Verdict verdict = judge(cause);
    if (verdict == Errors.Verdict.PASSING) {
      disconnect();
    }
    return errors.of(verdict, purpose, reason(cause));
  }

  @Override
  public final Session session() {
    if (session == null) {
      session = opening.newSession();
    }
    return session;
  }

  @Override
  public long run(Step step) {
    try (Statement statement = connection().createStatement()) {
      // A brace in a user's SQL is no JDBC escape.
      statement.setEscapeProcessing(false);
      boolean hasResult = statement.execute(step.sql());
      if (!hasResult) {
        return statement.getLargeUpdateCount();
      }
      try (ResultSet result = statement.getResultSet()) {
        return step.kind() == Step.Kind.PLAIN
            ? 0
            : Hooks.Check.count(result.next() ? result.getString(1) : null);
      }
    } catch (SQLException e) {
      throw failure(step.purpose(), e);
    }
  }

  @Override
  public void query(String sql, String purpose, ResultSink sink) {
    try (Statement statement = connection().createStatement()) {
      statement.setEscapeProcessing(false);
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          Results.send(result, result.getMetaData().getColumnCount(), this::texts, sink);
        }
      }
    } catch (SQLException e) {
      throw failure(purpose, e);
    }
  }

  private List<@Nullable String> texts(ResultSet row, int columns) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    for (int column = 1; column <= columns; column++) {
      values.add(text(row, column));
    }
    return values;
  }

  @Override
  public void close() {
    disconnect();
    if (session != null) {
      session.close();
    }
  }

  protected final void disconnect() {
    try (Connection unused = connection) {
      connection = null;
    } catch (SQLException e) {
      // The server ends what a lost connection left open.
    }
  }
}
