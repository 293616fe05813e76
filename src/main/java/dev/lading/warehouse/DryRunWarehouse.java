package dev.lading.warehouse;

import dev.lading.engine.Rows;
import dev.lading.engine.Session;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/** Reads from a warehouse, and computes each row of a load, but writes nothing. */
public record DryRunWarehouse(Warehouse real) implements Warehouse {
  @Override
  public Session session() {
    return real.session();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return real.columns(table);
  }

  @Override
  public List<Column> asKnown(List<Column> live, List<String> names) {
    return real.asKnown(live, names);
  }

  @Override
  public History history(TableName table, Collection<String> paths) {
    return real.history(table, paths);
  }

  @Override
  public String identity(TableName table) {
    return real.identity(table);
  }

  @Override
  public List<LedgerEntry> latelyArchived(String domain) {
    return real.latelyArchived(domain);
  }

  @Override
  public List<String> privatePaths(String domain) {
    return real.privatePaths(domain);
  }

  @Override
  public boolean hasCommitted(String batchId) {
    return real.hasCommitted(batchId);
  }

  @Override
  public String sqlName(TableName table) {
    return real.sqlName(table);
  }

  @Override
  public boolean readsOriginals() {
    return real.readsOriginals();
  }

  @Override
  public TableLoad begin(Target target) {
    return real.rehearse(target).orElseGet(this::counting);
  }

  @Override
  public List<LedgerEntry> ledger(TableName table, Excerpt excerpt) {
    return real.ledger(table, excerpt);
  }

  @Override
  public Census census(TableName table, TableDesign design) {
    return real.census(table, design);
  }

  @Override
  public TableLoad rebuild(Target target) {
    return counting();
  }

  @Override
  public void withhold(TableName table, Instant before) {}

  private TableLoad counting() {
    return new TableLoad() {
      @Override
      public long add(Rows rows, DoubleConsumer progress) throws Rows.UnprovedException {
        return rows.writeWith(query -> Local.count(session(), query));
      }

      @Override
      public long commit(Receipt receipt) {
        return 0;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void query(String sql, ResultSink sink) {
    real.query(sql, sink);
  }

  @Override
  public void close() {
    real.close();
  }
}
