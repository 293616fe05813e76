package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.NestedValues;
import dev.lading.engine.PlainSpelling;
import dev.lading.engine.Scratch;
import dev.lading.engine.Sql;
import dev.lading.engine.Untouched.Kind;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Local;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Recipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of files that the warehouse reads by itself. It reads the values of a text file as text,
 * because its own casts would round a decimal or cut a time off a date without a word, and only
 * spellings that every cast keeps are let through.
 */
final class NativeRows {
  /** Each upload is a statement or a job, so more files than this are joined into one. */
  private static final int MOST_UPLOADS = 4;

  private final Backend backend;
  private final Dialect dialect;
  private final Stages stages;
  private final Originals originals;
  private final Recipe recipe;
  private final List<Column> cells;
  private final boolean inPlace;
  private final String isMisfit;
  private final TableName stage;

  /** Makes the stage, which has no value yet that an error could quote. */
  NativeRows(Backend backend, Stages stages, Originals originals, Recipe recipe)
      throws Originals.UnfitException {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.stages = stages;
    this.originals = originals;
    this.recipe = recipe;
    this.cells = cells();
    this.inPlace =
        originals.files().stream().allMatch(file -> file.content().asLanded())
            && backend.readsInPlace(originals);
    this.isMisfit = isMisfit();
    requireAWay();
    this.stage = stages.create(cells);
    if (originals.isPrivate()) {
      rows(0).compile();
    }
  }

  /** Fills the stage, and gives rows with the recipe's inputs. */
  RecipeRows read() throws Originals.UnfitException {
    fill();
    if (backend.rehearses()) {
      return rows(originals.records());
    }
    String counting =
        "SELECT COUNT(*), COUNT(CASE WHEN %1$s THEN 1 END), COUNT(CASE WHEN %1$s AND (%2$s) THEN 1 END) FROM %3$s"
            .formatted(isRow(), isMisfit, dialect.table(stage));
    List<Long> counts =
        backend.rows(counting, "check the files for " + recipe.reduced().table()).get(0).stream()
            .map(Hooks.Check::count)
            .toList();
    if (counts.get(0) != originals.records()) {
      throw new Originals.UnfitException(
          "the warehouse read " + counts.get(0) + " rows of " + originals.records());
    }
    if (counts.get(2) > 0) {
      throw new Originals.UnfitException("a value is not in the plain spelling of its type");
    }
    return rows(counts.get(1));
  }

  private void requireAWay() throws Originals.UnfitException {
    if (kind() == Kind.PARQUET && !backend.readsParquet()) {
      throw Originals.UnfitException.ofTable("the warehouse does not read Parquet");
    }
    if (originals.isPrivate() && !inPlace && !backend.streamsUploads()) {
      throw Originals.UnfitException.ofTable(
          "the warehouse keeps uploads as files, and does not read these in place from their bucket (see docs/warehouses.md)");
    }
    if (originals.isPrivate() && !inPlace && kind() == Kind.PARQUET && isJoined()) {
      throw new Originals.UnfitException("they are too many for an upload each");
    }
  }

  private void fill() {
    if (inPlace) {
      backend.loadInPlace(stage, cells, originals);
    } else if (!isJoined()) {
      originals
          .files()
          .forEach(file -> backend.load(stage, cells, Upload.of(file, originals.shape())));
    } else if (kind() == Kind.PARQUET) {
      loadJoinedParquet();
    } else {
      backend.load(stage, cells, JoinedText.of(originals));
    }
  }

  private boolean isJoined() {
    return originals.files().size() > MOST_UPLOADS
        || !originals.files().stream().allMatch(file -> file.content().tidy());
  }

  /** The files have the same columns, which are copied with no cast. */
  private void loadJoinedParquet() {
    List<Path> files = originals.files().stream().map(file -> file.content().plain()).toList();
    try (Scratch scratch = Scratch.create()) {
      Path joined = scratch.newFile();
      Local.toParquet(backend.session(), "FROM " + Sql.parquet(files), joined, share -> {});
      backend.load(
          stage,
          cells,
          new Upload("the files", originals.shape(), false, () -> Files.newInputStream(joined)));
    }
  }

  private RecipeRows rows(long count) {
    String select =
        recipe.inputs().stream()
            .map(column -> typed(column) + " AS " + dialect.column(column.name()))
            .collect(joining(", "));
    String relation =
        "(SELECT %s FROM %s WHERE %s)".formatted(select, dialect.table(stage), isRow());
    return new RecipeRows(backend, stages, recipe, List.of(), relation, count);
  }

  /** A row of empty cells is a blank line, as it is for the engine. */
  private String isRow() {
    return kind() != Kind.CSV
        ? "TRUE"
        : IntStream.range(0, cells.size())
            .mapToObj(index -> field(index) + " IS NOT NULL")
            .collect(joining(" OR ", "(", ")"));
  }

  /** The stage's columns. */
  private List<Column> cells() {
    List<Column> fields = originals.shape().fields();
    return switch (kind()) {
      case CSV ->
          IntStream.range(0, fields.size())
              .mapToObj(index -> new Column(dialect.spelling("c" + index), Scalar.STRING))
              .toList();
      case JSON_LINES ->
          List.of(new Column(dialect.spelling("c0"), dialect.uploaded(Scalar.VARIANT)));
      case PARQUET -> dialect.stored(fields);
    };
  }

  /** One of the files' fields, in a row of the stage. */
  private String field(int index) {
    String cell = dialect.quote(cells.get(kind() == Kind.JSON_LINES ? 0 : index).name());
    String key = originals.shape().fields().get(index).name();
    DataType type = typeOf(index);
    String value =
        kind() != Kind.JSON_LINES
            ? cell
            : type == Scalar.STRING
                ? dialect.jsonText(cell, key)
                : dialect.jsonValue(cell, key, type);
    return originals.emptyIsNull() && type == Scalar.STRING ? "NULLIF(" + value + ", '')" : value;
  }

  private DataType typeOf(int field) {
    DataType type = originals.shape().fields().get(field).type();
    return kind() == Kind.PARQUET || NestedValues.isNested(type) ? type : Scalar.STRING;
  }

  private String typed(Column column) {
    int index = originals.columns().indexOf(column.name());
    return index < 0
        ? dialect.cast("NULL", Scalar.UNDECIDED, dialect.stored(column.type()))
        : Fitting.cast(dialect, field(index), typeOf(index), column.type());
  }

  private String isMisfit() throws Originals.UnfitException {
    List<String> conditions = new ArrayList<>(List.of("FALSE"));
    for (Column column : recipe.inputs()) {
      int index = originals.columns().indexOf(column.name());
      if (column.required()) {
        conditions.add(index < 0 ? "TRUE" : dialect.isMissing(field(index), column.type()));
      }
      if (index >= 0 && column.type() == Scalar.UNDECIDED) {
        conditions.add(field(index) + " IS NOT NULL");
      } else if (index >= 0 && typeOf(index) == Scalar.STRING && column.type() != Scalar.STRING) {
        String spelling =
            PlainSpelling.of(column.type())
                .orElseThrow(
                    () ->
                        new Originals.UnfitException(
                            "column " + column.name() + " is of type " + column.type()));
        conditions.add("NOT (" + dialect.matches(field(index), spelling) + ")");
      }
    }
    return String.join(" OR ", conditions);
  }

  private Kind kind() {
    return originals.shape().kind();
  }
}
