package dev.lading.load;

import dev.lading.project.Settings;
import dev.lading.project.Sink;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.storage.Locations;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides a table's files into as few commits as give the same table as one for each file. */
final class Lots {
  private static final int MOST_FILES = 5_000;
  private static final long MOST_BYTES = 8L << 30;

  /** About how much a compressed file grows in the scratch folder. */
  private static final int UNPACKING = 8;

  private final Definition definition;
  private final Settings settings;
  private final long mostBytes;
  private final WriteStrategy declared;
  private final boolean reloads;
  private final boolean hasHooks;
  private final @Nullable Adaptive adaptive;

  Lots(Context context, Definition definition, long mostBytes) {
    this.mostBytes = Math.min(MOST_BYTES, mostBytes);
    this.definition = definition;
    this.settings = context.project().settings();
    this.reloads = context.request().origin().reloads();
    this.hasHooks =
        definition
            .table()
            .filter(table -> table.hasStatements() || !table.expectations().isEmpty())
            .isPresent();
    this.declared = definition.strategy();
    this.adaptive =
        declared.types().isEmpty()
            ? null
            : new Adaptive(
                declared,
                definition.table().map(Table::pattern).orElse(".*"),
                LocalDate.ofInstant(context.startedAt(), settings.timezone()),
                settings.timezone());
  }

  /** Whether a file must wait for those before it. */
  boolean isOrdered() {
    return reloads || declared.dependsOnOrder();
  }

  List<Lot> of(List<Arrival> files) {
    if (reloads) {
      return List.of(
          new Lot(files, declared.withType(WriteStrategy.Type.OVERWRITE), true, hasHooks, null));
    }
    List<Lot> lots = new ArrayList<>();
    long bytes = 0;
    for (Arrival arrival : files) {
      Lot alone = alone(arrival);
      long size = unpackedSize(arrival);
      if (lots.isEmpty() || !joins(lots.get(lots.size() - 1), alone, bytes + size)) {
        lots.add(alone.withFiles(new ArrayList<>()));
        bytes = 0;
      }
      lots.get(lots.size() - 1).files().add(arrival);
      bytes += size;
    }
    return lots;
  }

  private static long unpackedSize(Arrival arrival) {
    long size = arrival.file().size() * (Listing.isPacked(arrival.file().name()) ? UNPACKING : 1);
    return arrival.part() == null ? size : size / arrival.part().of();
  }

  private Lot alone(Arrival arrival) {
    List<Arrival> files = List.of(arrival);
    if (Replays.isReplay(arrival.name())) {
      return new Lot(files, Replays.strategy(declared), false, hasHooks, null);
    }
    if (adaptive == null) {
      return new Lot(files, declared, settings.grouped(), hasHooks, null);
    }
    List<WriteStrategy.Type> holding = adaptive.holdingFor(arrival);
    if (holding.size() == 1) {
      return new Lot(files, declared.withType(holding.get(0)), settings.grouped(), hasHooks, null);
    }
    String refusal =
        "exactly one condition of writeStrategy.types must hold for it, but %s. Rename the file, or change the conditions"
            .formatted(holding.isEmpty() ? "none does" : "those of " + holding + " do");
    return new Lot(files, declared, false, hasHooks, refusal);
  }

  private boolean joins(Lot lot, Lot next, long bytes) {
    if (!lot.withFiles(next.files()).equals(next) || next.refusal() != null) {
      return false;
    }
    // Each has its own place among the table's loads.
    if (definition.keepsRejectsApart() && Stream.of(lot, next).anyMatch(Lots::isReplay)) {
      return false;
    }
    int count = lot.files().size();
    if (lot.grouped() && count >= settings.groupedMax()) {
      return false;
    }
    return lot.needsOneCommit()
        || (count < MOST_FILES && bytes <= mostBytes && (lot.grouped() || mayShareCommit(lot)));
  }

  private static boolean isReplay(Lot lot) {
    return Replays.isReplay(lot.files().get(0).name());
  }

  private boolean mayShareCommit(Lot lot) {
    // A bucket's files are often many and small, and a warning is not worth a scan for each.
    boolean local = !Locations.isUrl(lot.files().get(0).file().path());
    Table table = definition.table().orElse(null);
    if (table != null
        && (table.hasStatements()
            || table.expectations().stream().anyMatch(each -> each.failOnError() || local))) {
      return false;
    }
    return switch (lot.strategy().type()) {
      // An empty file has no row by which to take its turn.
      case OVERWRITE -> !Boolean.TRUE.equals(definition.metadata().allowEmpty());
      case OVERWRITE_BY_PARTITION -> hasPlainPartitions();
      case APPEND, UPSERT_BY_KEY, UPSERT_BY_KEY_AND_TIMESTAMP, DELETE_THEN_INSERT, SCD2 -> true;
    };
  }

  /** Which timestamps share a partition is for the warehouse to say. */
  private boolean hasPlainPartitions() {
    Sink sink = definition.metadata().sink();
    List<Column> columns = definition.columns();
    return sink != null
        && sink.partition().stream()
            .allMatch(
                name ->
                    Column.find(columns, name)
                        .filter(column -> column.type() != DataType.Scalar.TIMESTAMP)
                        .isPresent());
  }
}
