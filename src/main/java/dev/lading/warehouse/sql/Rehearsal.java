package dev.lading.warehouse.sql;

import dev.lading.engine.Session;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.ResultSink;
import dev.lading.warehouse.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** Reads from a warehouse, and prints the statements that would write to it. */
record Rehearsal(Backend real, Consumer<String> print) implements Backend {
  @Override
  public Dialect dialect() {
    return real.dialect();
  }

  @Override
  public Mode mode() {
    return real.mode();
  }

  @Override
  public Session session() {
    return real.session();
  }

  @Override
  public List<String> tables(String schema) {
    return real.tables(schema);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return real.columns(table);
  }

  @Override
  public Map<String, String> coarseTypes(TableName table) {
    return real.coarseTypes(table);
  }

  @Override
  public boolean prefersReinserting(TableName table) {
    return real.prefersReinserting(table);
  }

  @Override
  public long run(Step step) {
    print.accept(step.sql() + ";");
    return step.kind() == Step.Kind.GUARD ? 1 : 0;
  }

  @Override
  public long count(String sql, String purpose) {
    return real.count(sql, purpose);
  }

  @Override
  public void query(String sql, String purpose, ResultSink sink) {
    real.query(sql, purpose, sink);
  }

  @Override
  public long upload(TableName table, List<Column> columns, String query, DoubleConsumer progress) {
    long rows = Local.count(session(), query);
    print.accept("-- Upload %s rows to %s".formatted(rows, dialect().table(table)));
    return rows;
  }

  @Override
  public void load(TableName stage, List<Column> cells, Upload upload) {
    print.accept("-- Upload %s to %s".formatted(upload.name(), dialect().table(stage)));
  }

  @Override
  public void loadInPlace(TableName stage, List<Column> cells, Originals originals) {
    print.accept("-- Read the files in place into " + dialect().table(stage));
  }

  @Override
  public boolean readsInPlace(Originals originals) {
    return real.readsInPlace(originals);
  }

  @Override
  public boolean readsParquet() {
    return real.readsParquet();
  }

  @Override
  public boolean streamsUploads() {
    return real.streamsUploads();
  }

  @Override
  public boolean rehearses() {
    return true;
  }

  @Override
  public List<String> governance(Target target) {
    return real.governance(target);
  }

  @Override
  public boolean isProtected(TableName table, String column) {
    return real.isProtected(table, column);
  }

  @Override
  public void checkRights(String schema) {
    real.checkRights(schema);
  }

  @Override
  public void close() {}
}
