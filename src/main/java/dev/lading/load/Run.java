package dev.lading.load;

import dev.lading.engine.Scratch;
import dev.lading.engine.StatementException;
import dev.lading.engine.Workers;
import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.project.AfterLoad;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.report.Report;
import dev.lading.report.TableReport;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.warehouse.DryRunWarehouse;
import dev.lading.warehouse.Opening;
import dev.lading.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One pass over a project's incoming folders. A failure in one table does not stop the others. */
public final class Run {
  private final Context context;
  private final List<TableReport> tables = new ArrayList<>();
  private final List<Report.Problem> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** The tables that have YAML or files, each with its domain and without. */
  private final Set<String> tableNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private Run(Context context) {
    this.context = context;
  }

  /**
   * Loads what is new. On an interrupt it discards what is not committed, and reports that.
   *
   * @throws LadingException if the project cannot be opened
   */
  public static Report once(LoadRequest request, Progress progress) {
    return once(request, progress, request.storage());
  }

  /** The same, with the files and the project reached through a storage of the caller's. */
  public static Report once(LoadRequest request, Progress progress, Storage storage) {
    return once(request, progress, storage, UnaryOperator.identity());
  }

  static Report once(
      LoadRequest request, Progress progress, Storage storage, UnaryOperator<Warehouse> wrapper) {
    return open(request, progress, storage, wrapper, new LatelyArchived(), Run::loadAndReport);
  }

  /** A pass of a watch, which is told what to keep an eye on in the archive. */
  static Report watched(LoadRequest request, Progress progress, LatelyArchived archived) {
    return open(
        request,
        progress,
        request.storage(),
        UnaryOperator.identity(),
        archived,
        Run::loadAndReport);
  }

  /** Opens the project as a load would and under the same lock, for other work. */
  public static <T> T lend(LoadRequest request, Progress progress, Function<Premises, T> work) {
    return open(
        request,
        progress,
        request.storage(),
        UnaryOperator.identity(),
        new LatelyArchived(),
        run -> {
          try (Storage.Lock unused = run.takeTurn();
              Warehouses alsoUnused = run.context.warehouses()) {
            return work.apply(new Premises(run.context));
          }
        });
  }

  private static <T> T open(
      LoadRequest request,
      Progress progress,
      Storage storage,
      UnaryOperator<Warehouse> wrapper,
      LatelyArchived archived,
      Function<Run, T> work) {
    Instant startedAt = Instant.now();
    Project project = Project.open(storage, request.projectAt(startedAt));
    boolean dryRun = request.dryRun();
    String runId =
        request.project().environment().getOrDefault("SL_JOB_ID", UUID.randomUUID().toString());
    try (Scratch scratch = Scratch.create();
        Warehouses warehouses =
            new Warehouses(
                connection -> {
                  Warehouse real =
                      Warehouses.open(
                          new Opening(
                              Warehouses.withToken(connection, request.accessToken()),
                              project,
                              dryRun,
                              scratch,
                              progress::announce));
                  return wrapper.apply(dryRun ? new DryRunWarehouse(real) : real);
                })) {
      Run run =
          new Run(
              new Context(
                  runId,
                  startedAt,
                  request,
                  project,
                  storage,
                  warehouses,
                  scratch,
                  progress,
                  archived));
      return work.apply(run);
    }
  }

  private Report loadAndReport() {
    attempt("", this::load);
    return report();
  }

  private void load() {
    Project project = context.project();
    List<String> domains = context.request().domainsOf(project);
    context.request().domains().stream()
        .filter(name -> domains.stream().noneMatch(name::equalsIgnoreCase))
        .forEach(
            name ->
                warnings.add(
                    "There is no domain " + name + " in " + project.area("incoming") + "."));
    if (domains.isEmpty()) {
      warnings.add(
          "There is nothing to load. Put files in "
              + Locations.join(project.area("incoming"), "<domain>")
              + ".");
      return;
    }
    LoadStrategy strategy =
        LoadStrategies.named(
            project.settings().loadStrategyClass(),
            context.storage(),
            project.root(),
            context.scratch().folder());
    // The warehouses close before the lock opens, so that the next run finds them free.
    try (Storage.Lock unused = takeTurn();
        Warehouses alsoUnused = context.warehouses()) {
      List<Consignment> consignments = new ArrayList<>();
      for (String domain : domains) {
        attempt("", () -> consignments.addAll(list(project.domain(domain), strategy)));
      }
      context.request().tables().stream()
          .filter(name -> problems.isEmpty() && !tableNames.contains(name))
          .forEach(name -> warnings.add("There is no table '" + name + "', and no file for one."));
      Settling settling =
          new Settling(
              context.storage(), context.request().recurring(), project.settings().settle());
      LostPrivacy lost = new LostPrivacy(context);
      for (Consignment consignment : settling.settle(consignments, this::followsLogs)) {
        TableRun table = new TableRun(context, consignment);
        attempt(
            consignment.domain().name() + "." + consignment.name() + ": ", () -> table.load(lost));
        attempt("", () -> tables.add(table.report()));
      }
    }
  }

  private boolean followsLogs(Consignment each) {
    Definition table =
        new Definition(context.project(), each.domain(), each.name(), each.table(), false);
    return table.metadata().afterLoad() == AfterLoad.KEEP
        && table.strategy().equals(WriteStrategy.of(WriteStrategy.Type.APPEND));
  }

  private List<Consignment> list(Domain domain, LoadStrategy strategy) {
    Links.refuse(context.project(), domain);
    List<Table> known = context.project().tables(domain);
    if (!context.request().dryRun()) {
      new Aftermath(context, domain, known).tidyUp(warnings::add);
    }
    List<Consignment> all = new Inbox(context, domain, known, warnings::add).list(strategy);
    Stream.concat(known.stream().map(Table::name), all.stream().map(Consignment::name))
        .forEach(name -> tableNames.addAll(List.of(name, domain.name() + "." + name)));
    return all.stream()
        .filter(each -> context.request().wants(domain.name(), each.name()))
        .toList();
  }

  private Storage.Lock takeTurn() {
    if (context.request().dryRun()) {
      return () -> {};
    }
    String path = Locations.join(context.project().datasets(), ".lading.lock");
    Duration timeout = context.project().settings().lockTimeout();
    for (boolean first = true; ; first = false) {
      Storage.Lock lock = context.storage().tryLock(path).orElse(null);
      if (lock != null) {
        return lock;
      }
      if (Instant.now().isAfter(context.startedAt().plus(timeout))) {
        throw LadingException.failure(
            "Another run is still loading %s after %s s. Let it end and run again, or raise lock.timeout in application.sl.yml."
                .formatted(context.project().root(), timeout.toSeconds()));
      }
      if (first) {
        context.progress().announce("Waiting for another run on " + context.project().root());
      }
      Workers.sleep(100);
    }
  }

  private void attempt(String subject, Runnable step) {
    try {
      step.run();
    } catch (LadingException e) {
      problem(new Report.Problem(e.fault(), subject + e.getMessage()));
    } catch (StatementException e) {
      problem(new Report.Problem(Fault.TRANSIENT, subject + "DuckDB failed: " + e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      // Once the process is ending, a library may fail to start, as when it adds a shutdown hook.
      if (!Thread.currentThread().isInterrupted()) {
        throw e;
      }
      problem(new Report.Problem(Fault.TRANSIENT, subject + e));
    }
  }

  private void problem(Report.Problem problem) {
    try {
      Workers.stopIfInterrupted();
      problems.add(problem);
    } catch (LadingException stopped) {
      // After an interrupt every step fails in its own words, and one plain mention is enough.
      if (problems.isEmpty()) {
        problems.add(new Report.Problem(stopped.fault(), stopped.getMessage()));
      }
    }
  }

  private Report report() {
    return new Report(
        context.runId(),
        context.startedAt(),
        Duration.between(context.startedAt(), Instant.now()).toMillis(),
        context.request().scheduledDate(),
        context.request().dryRun(),
        tables,
        problems,
        warnings);
  }
}
