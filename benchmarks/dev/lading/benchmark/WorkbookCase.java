package dev.lading.benchmark;

import dev.lading.benchmark.input.Input;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A large workbook of tasks to YAML, against a small one. */
record WorkbookCase(String name) implements Case {
  @Override
  public String title() {
    return "A workbook of 1,000 tasks to YAML";
  }

  @Override
  public String against() {
    return "Lading, on 2 tasks";
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    return convert(site, 2);
  }

  @Override
  public Contender lading(Site site) throws Exception {
    return convert(site, 1_000 * Input.times());
  }

  private static Contender convert(Site site, int tasks) throws Exception {
    Path workbook = site.cache().resolve("d" + tasks + ".tasks.xlsx");
    if (!Files.exists(workbook)) {
      for (int number = 0; number < tasks; number++) {
        site.put(
            "metadata/transform/d" + tasks + "/job_" + number + ".sl.yml",
            """
            version: 1
            task: {table: table_%1$d, comment: Report %1$d, tags: [daily], dagRef: daily,
              writeStrategy: {type: SCD2, key: [id], timestamp: updated}}
            """
                .formatted(number));
      }
      site.run(site.lading("yml2xls", "--job", "--xls", site.cache().toString()));
      site.clear();
    }
    return new Contender(
        site.lading("xls2ymljob", "--files", workbook.toString()),
        Check.prints(String.format(Locale.ROOT, "Wrote %,d files", tasks)));
  }
}
