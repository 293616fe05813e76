package dev.lading;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lading");

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.lading.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /** A run that does not enter the package then loads none of the library. */
  @ParameterizedTest(name = "only {1} uses {0}")
  @CsvSource({
    "picocli..,                  dev.lading.cli",
    "org.duckdb..,               dev.lading.engine",
    "org.apache.spark..,         dev.lading.engine.spark",
    "io.fabric8.kubernetes..,    dev.lading.operator..",
    "io.javaoperatorsdk..,       dev.lading.operator..",
    "org.apache.poi..,           dev.lading.workbook",
    "com.google.api.services.bigquery.., dev.lading.warehouse.bigquery",
    "com.google.cloud.bigquery.., dev.lading.warehouse.bigquery",
    "com.azure..,                dev.lading.storage.azure",
    "com.google.api.services.storage.., dev.lading.storage.gcs",
    "com.databricks..,           dev.lading.warehouse.databricks",
    "org.apache.iceberg..,       dev.lading.warehouse.iceberg",
    "org.postgresql..,           dev.lading.warehouse.postgres",
    "net.snowflake..,            dev.lading.warehouse.snowflake"
  })
  void libraryHasOneUser(String library, String user) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void everyPackageIsCheckedForNulls() {
    assertThat(PRODUCT.stream().map(type -> type.getPackage()).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class), "is @NullMarked");
  }
}
