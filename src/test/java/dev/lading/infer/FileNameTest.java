package dev.lading.infer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileNameTest {
  @ParameterizedTest
  @CsvSource({
    "orders_2.csv, orders",
    "orders-2024-03-01.csv.gz, orders",
    "orders_20240301_1200.csv, orders",
    "Orders (2).CSV, orders",
    "orders20240301.json, orders",
    "orders_2024-03-01T10:00:00Z.json, orders",
    "20240301_orders.csv, orders",
    "order-lines_202403011415.csv, order_lines",
    "orders_2024_eu.csv, orders_2024_eu",
    "Orders (Jan 2024).csv, orders",
    "orders_01-Mar-2024.csv, orders",
    "orders_March2024.csv, orders",
    "orders 2024-03-01 at 10.00.00 AM.csv, orders",
    "orders_market_2024.csv, orders_market",
    "s3.csv, s3",
    "3d.csv, t_3d",
    "20240301.csv, shop",
    "part-00001-0f8fad5b-d9cb-469f-a165-70867728950e-c000.snappy.parquet, part"
  })
  void tableIsTheNameWithoutItsStamp(String file, String table) {
    assertThat(FileName.of(file).table("shop")).isEqualTo(table);
  }

  @Test
  void patternTakesItsOwnFilesAndNoOtherTables() {
    String pattern = FileName.of("a+b[c]_20240301.json").pattern();
    assertThat("a+b[c]_20250101_1200.json.gz").matches(pattern);
    assertThat("a+b[c].json").matches(pattern);
    assertThat("a+b[c]_archive.json").doesNotMatch(pattern);
    assertThat("aabc_1.json").doesNotMatch(pattern);
  }
}
