package dev.lading.warehouse.bigquery;

import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.QueryJobConfiguration;
import dev.lading.warehouse.Collected;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.sql.Step;
import dev.lading.warehouse.sql.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A transaction as one job, which any error in it rolls back. */
final class Script implements Transaction {
  private static final Pattern UNMET = Pattern.compile("lading: step (\\d+) gave ([-+.\\deE]+)");
  private static final Pattern PLACE = Pattern.compile("at \\[(\\d+):\\d+]");

  private final Service service;
  private final List<Step> steps = new ArrayList<>();
  private final NavigableMap<Long, String> purposeByLine = new TreeMap<>();
  private final StringBuilder text =
      new StringBuilder(
          "DECLARE lading_growth INT64 DEFAULT 0;\nDECLARE lading_value FLOAT64;\nBEGIN TRANSACTION;\n");

  Script(Service service) {
    this.service = service;
    purposeByLine.put(0L, "commit");
  }

  @Override
  public void run(Step step) {
    purposeByLine.put(text.toString().lines().count() + 1, step.purpose());
    // The line break ends a comment on a user's last line.
    String statement = step.sql() + "\n;\n";
    text.append(
        switch (step.kind()) {
          case PLAIN -> statement;
          case ADDS -> statement + "SET lading_growth = lading_growth + @@row_count;\n";
          case REMOVES -> statement + "SET lading_growth = lading_growth - @@row_count;\n";
          case GUARD -> statement + "SET lading_value = @@row_count;\n" + requiring(1);
          case CHECK ->
              "SET lading_value = CAST((" + step.sql() + ") AS FLOAT64);\n" + requiring(0);
        });
    steps.add(step);
  }

  @Override
  public long commit() {
    Job job =
        service.finish(
            QueryJobConfiguration.of(text + "COMMIT TRANSACTION;\nSELECT lading_growth;"),
            "commit");
    BigQueryError error = job.getStatus().getError();
    if (error == null) {
      Collected result = new Collected();
      new QueryResults(service, job, "commit").sendTo(result);
      return Hooks.Check.count(result.rows().get(0).get(0));
    }
    Matcher unmet = UNMET.matcher(error.getMessage());
    if (unmet.find()) {
      throw new Step.UnmetException(
          steps.get(Integer.parseInt(unmet.group(1))), Hooks.Check.count(unmet.group(2)));
    }
    Matcher place = PLACE.matcher(error.getMessage());
    throw service.failure(
        purposeByLine.floorEntry(place.find() ? Long.parseLong(place.group(1)) : 0).getValue(),
        job);
  }

  /** Nothing is sent before the commit. */
  @Override
  public void close() {}

  private String requiring(int value) {
    return "IF lading_value != %s THEN RAISE USING MESSAGE = CONCAT('lading: step %s gave ', CAST(lading_value AS STRING)); END IF;\n"
        .formatted(value, steps.size());
  }
}
