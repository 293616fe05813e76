package dev.lading.load;

import static java.util.Objects.requireNonNullElse;

import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.project.Sink;
import dev.lading.project.Table;
import dev.lading.project.Traits;
import dev.lading.project.WriteStrategy;
import dev.lading.warehouse.AuditTrail;
import dev.lading.warehouse.Excerpt;
import dev.lading.warehouse.Expectations;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Warehouse;
import dev.lading.warehouse.Writing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's YAML, turned into what its warehouse needs to know for one lot. */
final class Destination implements OwedAudits.Debtor {
  final Domain domain;
  final String name;
  final Definition definition;
  final Warehouse warehouse;
  final Expectations expectations;
  final Writing writing;
  private final Context context;

  Destination(
      Context context, Domain domain, String name, Definition definition, WriteStrategy strategy) {
    Project project = context.project();
    Table table = definition.table().orElse(null);
    Sink sink = requireNonNullElse(definition.metadata().sink(), Sink.NONE);
    this.context = context;
    this.domain = domain;
    this.name = name;
    this.definition = definition;
    this.warehouse = context.warehouses().of(project.connection(domain, table));
    this.expectations =
        Expectations.of(
            project,
            table == null ? List.of() : table.expectations(),
            warehouse,
            definition.target());
    this.writing =
        Writing.of(
            definition.target(),
            strategy,
            table == null
                ? TableDesign.of(sink, null, List.of(), List.of(), List.of(), List.of())
                : TableDesign.of(
                    sink,
                    table.comment(),
                    table.tags(),
                    table.attributes(),
                    table.acl(),
                    table.rls()),
            table == null
                ? Hooks.NONE
                : new Hooks(table.presql(), table.postsql(), expectations.binding()),
            project.settings());
  }

  /** Those of the table's YAML at its last load. */
  Optional<Traits> lastTraits() {
    return warehouse.ledger(definition.target(), Excerpt.LAST_TRAITS).stream()
        .flatMap(entry -> Stream.ofNullable(entry.effect().traits()))
        .findFirst()
        .map(Traits::parse);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Expectations expectations() {
    return expectations;
  }

  @Override
  public AuditTrail auditTrail() {
    Warehouse sink =
        context.project().auditConnection().map(context.warehouses()::of).orElse(warehouse);
    return new AuditTrail(warehouse, sink, definition.target());
  }
}
