package dev.lading.warehouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.project.Connection;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest {
  @ParameterizedTest
  @CsvSource({
    "url, jdbc:x://host/db?password=top@hush&a=b, jdbc:x://host/db?password=***&a=b",
    "url, jdbc:x://ann:top@hush@host/db, jdbc:x://ann:***@host/db",
    "url, jdbc:x://host:443;UID=ann@shop;PWD=hush, jdbc:x://host:443;UID=ann@shop;PWD=***",
    "Auth_JWT_Key_Passphrase, hush, ***"
  })
  void wholeSecretIsTakenOut(String option, String value, String shown) {
    Errors errors = new Errors(new Connection("c", "jdbc", Map.of(option, value), null));

    assertThat(errors.of(Errors.Verdict.SETUP, "connect", value))
        .hasMessage("Cannot connect on connection c: " + shown);
  }
}
