package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lading.report.Report;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileNamesTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void fileWhoseNameIsNotUtf8IsReported(@TempDir Path root) throws Exception {
    assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "file names are Unicode");
    Site site = new Site(root).deliver("t_1.csv", "id\n1\n");
    Files.writeString(
        Path.of(URI.create(root.toUri() + "datasets/incoming/d/t_%E9.csv")), "id\n2\n");

    Report report = site.run();

    assertThat(report.warnings()).singleElement().asString().contains("not in UTF-8");
    assertThat(site.table("t")).containsExactly("1");
  }
}
