package dev.lading.benchmark;

import dev.lading.benchmark.bare.BareParser;
import dev.lading.benchmark.bare.BareUnpack;
import dev.lading.benchmark.bare.PlainSpark;
import dev.lading.benchmark.input.Input;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An input's files into a new table.
 *
 * @param rival what loads the same files without Lading
 * @param yaml the files that Lading starts from, by their paths
 * @param invocation how Lading is started
 */
record LoadCase(
    String name,
    String title,
    Input input,
    Rival rival,
    Map<String, String> yaml,
    Invocation invocation)
    implements Case {

  /** A baseline, which is given the delivered files. */
  record Rival(String name, Start start) {
    interface Start {
      Contender of(Site site, Input input, List<Path> files) throws Exception;
    }
  }

  interface Invocation {
    List<String> command(Site site) throws Exception;
  }

  static final Rival DUCKDB = duckDb("FROM '%s'");

  static final Rival UNPACKED =
      new Rival(
          "Unpacking, then DuckDB",
          (site, input, files) ->
              new Contender(
                  Site.bare(BareUnpack.class, "compress", site.database(), files.get(0)),
                  site.has("t", input.totalRows())));

  static final Rival PARSER =
      new Rival(
          "The parser alone",
          (site, input, files) ->
              new Contender(
                  Site.bare(BareParser.class, "all", files.get(0)),
                  Check.prints(input.totalRows() + " records")));

  static final Rival SPARK =
      new Rival(
          "Spark, to Parquet",
          (site, input, files) -> {
            Path parquet = site.root().resolve("parquet");
            return new Contender(
                Site.bare(PlainSpark.class, "all", site.incoming(), parquet),
                Site.has("jdbc:duckdb:", "'" + parquet + "/*.parquet'", input.totalRows()));
          });

  static final Rival PARQUET = parquet("", "");

  /** Bare DuckDB writing Parquet, with an ending for its query and for the options of its COPY. */
  static Rival parquet(String order, String options) {
    return new Rival(
        "DuckDB, to Parquet",
        (site, input, files) -> {
          Path parquet = site.root().resolve("t.parquet");
          return site.duckDb(
              "COPY (FROM '%s'%s) TO '%s' (COMPRESSION zstd%s)"
                  .formatted(files.get(0), order, parquet, options),
              "read_parquet('" + parquet + "')",
              input.totalRows());
        });
  }

  /** Bare DuckDB, with a query in which {@code %s} stands for a pattern of the files. */
  static Rival duckDb(String query) {
    return new Rival(
        "DuckDB",
        (site, input, files) -> {
          String pattern = files.get(0).toString().replaceFirst("_\\d{4,}\\.", "_*.");
          return site.duckDb(
              "CREATE TABLE t AS " + query.replace("%s", pattern), "t", input.totalRows());
        });
  }

  /** Lading on the input that this one is a spoiled copy of. */
  static Rival clean(Input clean) {
    return new Rival(
        "Lading, on `" + clean + "`",
        (site, input, files) -> {
          site.clear();
          return of(clean, "", DUCKDB).lading(site);
        });
  }

  /** {@code lading autoload} with no YAML. */
  static LoadCase of(Input input, String title, Rival rival) {
    return new LoadCase(
        input.toString(), title, input, rival, Map.of(), site -> site.lading("autoload"));
  }

  LoadCase named(String other) {
    return new LoadCase(other, title, input, rival, yaml, invocation);
  }

  LoadCase under(Map<String, String> files) {
    return new LoadCase(name, title, input, rival, files, invocation);
  }

  LoadCase started(Invocation other) {
    return new LoadCase(name, title, input, rival, yaml, other);
  }

  LoadCase by(String loader) {
    return started(site -> site.lading("autoload", "--loader", loader));
  }

  /** Tells Lading's JVM that the machine has so much memory. Nothing enforces it. */
  LoadCase within(String memory) {
    return started(
        site ->
            Stream.concat(
                    Stream.of("env", "JAVA_OPTS=-XX:MaxRAM=" + memory),
                    invocation.command(site).stream())
                .toList());
  }

  @Override
  public String against() {
    return rival.name;
  }

  @Override
  public Contender baseline(Site site) throws Exception {
    return rival.start.of(site, input, site.deliver(input));
  }

  @Override
  public Contender lading(Site site) throws Exception {
    site.deliver(input);
    for (Map.Entry<String, String> file : yaml.entrySet()) {
      site.put(file.getKey(), file.getValue());
    }
    return new Contender(
        invocation.command(site),
        report -> {
          String stored =
              site.run(site.lading("query", Site.counting("bench." + input.table()))).output();
          Check.prints(Long.toString(input.totalRows() - input.badRows())).verify(stored);
          Check.reports(input.totalRows()).verify(report);
        });
  }
}
