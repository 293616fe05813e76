package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.infer.ColumnNames;
import dev.lading.project.Attribute;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.TableName;
import dev.lading.warehouse.sql.Siblings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The columns of a live table that no attribute fills: someone's own, or those of a former name.
 *
 * @param live as the project knows them
 */
record Orphans(TableName table, List<Column> live, List<Attribute> attributes) {
  /** Whether there may be any {@link #warnings}, which spares most loads a look at the table. */
  static boolean mayFollowRename(List<Attribute> attributes) {
    return attributes.stream().anyMatch(Orphans::isRenamedByHand);
  }

  /** For a load that is about to add the column of a new name. */
  List<String> warnings() {
    List<String> orphans = besides(each -> Stream.of(each.column()));
    return attributes.stream()
        .filter(each -> isRenamedByHand(each) && !orphans.isEmpty())
        .filter(each -> Column.find(live, each.column()).isEmpty())
        .map(
            each ->
                "Column %s is new, and NULL in earlier rows. Their values stay in %s until a reload."
                    .formatted(each.column(), String.join(", ", orphans)))
        .toList();
  }

  /** No file would bring their values back. */
  void refuseReload() {
    List<String> lost = new ArrayList<>();
    addLost("", lost);
    if (!lost.isEmpty()) {
      throw LadingException.configuration(
          "%s has columns that its YAML lacks, which a reload would not fill: %s. To give up their values, list each as an attribute with ignore: true."
              .formatted(table, String.join(", ", lost)));
    }
  }

  private void addLost(String parent, List<String> lost) {
    besides(Orphans::names).forEach(name -> lost.add(parent + name));
    for (Attribute attribute : attributes) {
      DataType type = Column.find(live, attribute.column()).map(Column::type).orElse(null);
      DataType element = type instanceof DataType.Array array ? array.element() : type;
      // One that is no struct any more is taken whole.
      if (element instanceof DataType.Struct struct
          && !attribute.attributes().isEmpty()
          && !attribute.ignore()) {
        new Orphans(table, struct.fields(), attribute.attributes())
            .addLost(parent + attribute.column() + ".", lost);
      }
    }
  }

  private static Stream<String> names(Attribute attribute) {
    return Stream.of(attribute.column(), ColumnNames.of(attribute.name()));
  }

  private List<String> besides(Function<Attribute, Stream<String>> names) {
    List<String> known = attributes.stream().flatMap(names).toList();
    return live.stream()
        .filter(column -> !column.name().equalsIgnoreCase(Column.SOURCE_FILE.name()))
        .filter(column -> known.stream().noneMatch(column.name()::equalsIgnoreCase))
        .filter(column -> known.stream().noneMatch(name -> Siblings.standsBeside(column, name)))
        .map(Column::name)
        .toList();
  }

  static boolean isRenamedByHand(Attribute attribute) {
    return attribute.rename() != null
        && !attribute.ignore()
        && !attribute.column().equalsIgnoreCase(ColumnNames.of(attribute.name()));
  }
}
