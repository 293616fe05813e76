package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.engine.Scratch;
import dev.lading.engine.Untouched.Kind;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Decimal;
import dev.lading.schema.DataType.Scalar;
import dev.lading.schema.TableName;
import dev.lading.warehouse.Hooks;
import dev.lading.warehouse.Originals;
import dev.lading.warehouse.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of files that the warehouse reads by itself. It reads the values of a text file as text,
 * because its own casts would round a decimal or cut a time off a date without a word, and only
 * spellings that every cast keeps are let through.
 */
record NativeRows(Backend backend, Stages stages, Originals originals) {
  /** Each upload is a statement or a job, so more files than this are joined into one. */
  private static final int MOST_UPLOADS = 4;

  private static final String DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String TIME =
      "[T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?(Z|[+-][0-9]{2}:[0-9]{2})?";

  /** Gives rows with the recipe's inputs. */
  RecipeRows read(Recipe recipe) throws Originals.UnfitException {
    Dialect dialect = backend.dialect();
    List<Column> cells = cells();
    String isMisfit = isMisfit(recipe, cells);
    TableName stage = stages.create(cells);
    if (!(originals.files().stream().allMatch(file -> file.content().asLanded())
        && backend.loadInPlace(stage, cells, originals))) {
      upload(stage, cells);
    }
    // A row of empty cells is a blank line, as it is for the engine.
    String isRow =
        kind() != Kind.CSV
            ? "TRUE"
            : IntStream.range(0, cells.size())
                .mapToObj(index -> field(index, cells) + " IS NOT NULL")
                .collect(joining(" OR ", "(", ")"));
    String counting =
        "SELECT COUNT(*), COUNT(CASE WHEN %1$s THEN 1 END), COUNT(CASE WHEN %1$s AND (%2$s) THEN 1 END) FROM %3$s"
            .formatted(isRow, isMisfit, dialect.table(stage));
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
    String select =
        recipe.inputs().stream()
            .map(column -> typed(column, cells) + " AS " + dialect.column(column.name()))
            .collect(joining(", "));
    String relation = "(SELECT %s FROM %s WHERE %s)".formatted(select, dialect.table(stage), isRow);
    return new RecipeRows(backend, stages, recipe, List.of(), relation, counts.get(1));
  }

  private void upload(TableName stage, List<Column> cells) throws Originals.UnfitException {
    boolean few = originals.files().size() <= MOST_UPLOADS;
    if (few && originals.files().stream().allMatch(file -> file.content().tidy())) {
      backend.uploadOriginals(stage, cells, originals);
    } else if (kind() == Kind.PARQUET) {
      throw new Originals.UnfitException("they are many, and would each take an upload");
    } else {
      try (Scratch scratch = Scratch.create()) {
        backend.uploadOriginals(stage, cells, JoinedText.of(originals, scratch.newFile()));
      }
    }
  }

  /** The stage's columns. */
  private List<Column> cells() {
    Dialect dialect = backend.dialect();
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
  private String field(int index, List<Column> cells) {
    Dialect dialect = backend.dialect();
    String value =
        kind() == Kind.JSON_LINES
            ? dialect.jsonText(
                dialect.quote(cells.get(0).name()), originals.shape().fields().get(index).name())
            : dialect.quote(cells.get(index).name());
    return originals.emptyIsNull() && typeOf(index) == Scalar.STRING
        ? "NULLIF(" + value + ", '')"
        : value;
  }

  private DataType typeOf(int field) {
    return kind() == Kind.PARQUET ? originals.shape().fields().get(field).type() : Scalar.STRING;
  }

  private String typed(Column column, List<Column> cells) {
    int index = originals.columns().indexOf(column.name());
    return index < 0
        ? "CAST(NULL AS " + backend.dialect().type(backend.dialect().stored(column.type())) + ")"
        : backend.dialect().cast(field(index, cells), typeOf(index), column.type());
  }

  private String isMisfit(Recipe recipe, List<Column> cells) throws Originals.UnfitException {
    List<String> conditions = new ArrayList<>(List.of("FALSE"));
    for (Column column : recipe.inputs()) {
      int index = originals.columns().indexOf(column.name());
      if (column.required()) {
        conditions.add(index < 0 ? "TRUE" : field(index, cells) + " IS NULL");
      }
      if (index >= 0 && column.type() == Scalar.UNDECIDED) {
        conditions.add(field(index, cells) + " IS NOT NULL");
      } else if (index >= 0 && typeOf(index) == Scalar.STRING && column.type() != Scalar.STRING) {
        conditions.add(
            "NOT (" + backend.dialect().matches(field(index, cells), spelling(column)) + ")");
      }
    }
    return String.join(" OR ", conditions);
  }

  private Kind kind() {
    return originals.shape().kind();
  }

  private static String spelling(Column column) throws Originals.UnfitException {
    DataType type = column.type();
    if (type instanceof Decimal decimal) {
      return whole(decimal.integerDigits())
          + (decimal.scale() == 0 ? "" : "([.][0-9]{1," + decimal.scale() + "})?");
    }
    return switch (type instanceof Scalar scalar ? scalar : Scalar.VARIANT) {
      case SHORT, INT, LONG -> whole(((Scalar) type).digits() - 1);
      case DOUBLE -> whole(15) + "([.][0-9]+)?([eE][+-]?[0-9]{1,2})?";
      case BOOLEAN -> "true|false|TRUE|FALSE|True|False";
      case DATE -> DATE;
      case TIMESTAMP -> DATE + TIME;
      case STRING, UNDECIDED, BYTES, VARIANT ->
          throw new Originals.UnfitException("column " + column.name() + " is of type " + type);
    };
  }

  private static String whole(int digits) {
    return digits == 0 ? "-?0" : "-?(0|[1-9][0-9]{0," + (digits - 1) + "})";
  }
}
