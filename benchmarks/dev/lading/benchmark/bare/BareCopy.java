package dev.lading.benchmark.bare;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** Bare PostgreSQL: given a URL, a COPY statement and a file, sends the file as it is. */
public final class BareCopy {
  private BareCopy() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        InputStream file = Files.newInputStream(Path.of(arguments[2]))) {
      connection.unwrap(PGConnection.class).getCopyAPI().copyIn(arguments[1], file, 1 << 18);
    }
  }
}
