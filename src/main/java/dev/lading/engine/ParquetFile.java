package dev.lading.engine;

import dev.lading.format.BrokenFileException;
import dev.lading.storage.Sealed;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One Parquet file, sealed or not, for DuckDB to read. Nothing of it is written to a disk. */
final class ParquetFile implements Closeable {
  private final Session session;
  private final @Nullable MemoryFile clear;
  private final Path path;

  ParquetFile(Path file, Session session) throws IOException {
    this.session = session;
    this.clear = Sealed.is(file) ? MemoryFile.of(file) : null;
    this.path = clear == null ? file : clear.path();
  }

  /** The name by which a query reads it. */
  Path path() {
    return path;
  }

  String relation() {
    return Sql.parquet(List.of(path));
  }

  /** Runs a query of it, whose failure may mean that it is broken. */
  <T> T ask(Supplier<T> query) throws BrokenFileException {
    try {
      return query.get();
    } catch (StatementException e) {
      throw broken(e);
    }
  }

  /** A query's one column as lines, computed as they are read. Closing them closes this file. */
  Reader lines(String sql) {
    return new Reader() {
      private @Nullable Connection connection;
      private @Nullable ResultSet rows;
      private Reader line = Reader.nullReader();

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        try {
          if (rows == null) {
            // Any other statement on the same connection would end the result.
            connection = session.connect();
            rows = connection.createStatement().executeQuery(sql);
          }
          int read = line.read(buffer, offset, length);
          if (read >= 0 || !rows.next()) {
            return read;
          }
          line = new StringReader(rows.getString(1) + "\n");
          return line.read(buffer, offset, length);
        } catch (SQLException e) {
          throw broken(new StatementException(e));
        }
      }

      @Override
      public void close() {
        try (ParquetFile unusedFile = ParquetFile.this;
            Connection unused = connection) {
          connection = null;
        } catch (SQLException e) {
          throw new StatementException(e);
        }
      }
    };
  }

  @Override
  public void close() {
    if (clear != null) {
      clear.close();
    }
  }

  private BrokenFileException broken(StatementException cause) {
    if (cause.isEnvironmental() && !cause.getMessage().contains(path.toString())) {
      throw cause;
    }
    return new BrokenFileException("it is not a whole Parquet file (" + cause.getMessage() + ")");
  }
}
