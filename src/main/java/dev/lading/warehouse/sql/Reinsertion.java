package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Sql;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Confinement;
import dev.lading.warehouse.sql.Edits.Match;
import java.util.List;

/**
 * Updates many rows of a DuckDB table by deleting them and inserting them again. An update would
 * hold all the new values in memory, and then write again each row group that it touched.
 */
record Reinsertion(Backend backend, Stages stages, Statements plain) {
  void copy(Match match, List<String> columns, Edits edits) {
    String stored =
        backend.storedColumns(plain.name()).stream().map(Sql::name).collect(joining(", "));
    String updated = "SELECT %s FROM (%s)".formatted(stored, match.copied(plain.table(), columns));
    TableName stage = stages.createLike(updated);
    String waiting = backend.dialect().table(stage);
    Confinement.when(
        true,
        backend.session(),
        () -> backend.session().update("INSERT INTO " + waiting + " " + updated, share -> {}));
    edits.delete(match);
    plain.run(Step.Kind.ADDS, "INSERT INTO " + plain.table() + " FROM " + waiting);
  }
}
