package dev.lading.benchmark.bare;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Plain Spark: given a folder of CSV files and one to make, infers a schema and writes Parquet. */
public final class PlainSpark {
  private PlainSpark() {}

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder().master("local[*]").config("spark.ui.enabled", false).getOrCreate()) {
      spark
          .read()
          .option("header", true)
          .option("inferSchema", true)
          .csv(arguments[0])
          .write()
          .parquet(arguments[1]);
    }
  }
}
