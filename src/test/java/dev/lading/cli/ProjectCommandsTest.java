package dev.lading.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectCommandsTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({"sample-project, 1 table in 1 domain", "empty-project, 0 tables in 0 domains"})
  void newProjectIsValid(String template, String counts) {
    assertThat(
            Cli.in(root)
                .run("bootstrap", "--template", template, "--project-location", "new")
                .exitStatus())
        .isZero();

    assertThat(Cli.in(root).run("validate", "--root", "new", "--reload"))
        .isEqualTo(new Cli.Result(0, "Checked " + counts + ": 0 errors, 0 warnings.\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"metadata/types/types.sl.yml", "datasets/incoming/library/books_2024-05-01.csv"})
  void bootstrapLeavesAnExistingProjectAlone(String path) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), "mine");

    assertThat(Cli.in(root).run("bootstrap").exitStatus()).isEqualTo(2);
    assertThat(root.resolve(path)).hasContent("mine");
    assertThat(root.resolve("metadata/env.sl.yml")).doesNotExist();
  }

  @Test
  void validateFailsOnAnError() {
    Cli.in(root).run("bootstrap");
    Cli.Result result = Cli.in(root).run("validate", "--options", "connection=duck");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.out())
        .contains("application.sl.yml, line 3", "Did you mean 'duckdb'?", "1 error,");
  }

  @Test
  void tokenThatCannotBeSentIsRefusedAndNotShown(@TempDir Path folder) {
    Cli.Result result = Cli.in(folder).run("validate", "--accessToken", "hunter2\nmore");

    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).contains("line break").doesNotContain("hunter2");
    assertThat(Cli.in(folder).run("validate", "--accessToken", "hunter2\r\n").exitStatus())
        .isZero();
  }
}
