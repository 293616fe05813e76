package dev.lading.project;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a table's YAML says that its files and its live columns do not. The ledger keeps that for
 * the day when the YAML is lost.
 *
 * @param rules the keys by which a person has changed what is stored. Their values are left out,
 *     since SQL may hold a salt
 * @param spellings the attributes that say how to read a field, or where to store it
 */
public record Traits(List<String> rules, List<Attribute> spellings) {
  /** What the text has if there is a private field. */
  public static final String OF_PRIVACY = "- \"privacy\"";

  private static final String STRATEGY = "writeStrategy";
  private static final String NO_HEADER = "withHeader: false";

  public Traits {
    rules = Records.list(rules);
    spellings = Records.list(spellings);
  }

  /**
   * Those of a table.
   *
   * @param metadata as it is in effect
   * @param isRenamed whether inference would give an attribute another column
   */
  public static Traits of(Table table, Metadata metadata, Predicate<Attribute> isRenamed) {
    List<String> rules = new ArrayList<>();
    table.attributes().forEach(attribute -> addRules(attribute, rules));
    add(rules, "filter", table.filter() != null);
    add(rules, "presql", !table.presql().isEmpty());
    add(rules, "postsql", !table.postsql().isEmpty());
    add(rules, "expectations", !table.expectations().isEmpty());
    add(
        rules,
        "names for columns without a header",
        Boolean.FALSE.equals(metadata.withHeader())
            && table.attributes().stream().anyMatch(each -> !each.name().startsWith("column_")));
    rules.addAll(of(metadata).rules);
    return new Traits(rules, spellings(table.attributes(), isRenamed));
  }

  /** Those that a table may also inherit. */
  public static Traits of(Metadata metadata) {
    List<String> rules = new ArrayList<>();
    WriteStrategy strategy = metadata.writeStrategy();
    if (strategy != null && strategy.dependsOnOrder()) {
      rules.add(
          STRATEGY
              + " "
              + (strategy.types().isEmpty() ? strategy.type() : strategy.types().keySet())
              + (strategy.key().isEmpty() ? "" : " by " + strategy.key()));
    }
    add(rules, "nullValue", !Objects.requireNonNullElse(metadata.nullValue(), "").isEmpty());
    add(rules, NO_HEADER, Boolean.FALSE.equals(metadata.withHeader()));
    add(rules, "emptyIsNull", Boolean.FALSE.equals(metadata.emptyIsNull()));
    add(rules, "dateOrder", metadata.dateOrder() != null);
    add(rules, "decimalMark", metadata.decimalMark() != null);
    Stream.of(ReaderOptions.SKIP_ROWS, ReaderOptions.COMMENT, "excludeColumns")
        .forEach(key -> add(rules, "options." + key, metadata.options().containsKey(key)));
    return new Traits(rules, List.of());
  }

  public static Traits parse(String text) {
    if (text.isEmpty()) {
      return new Traits(List.of(), List.of());
    }
    YamlFile file = new YamlFile("The ledger's traits", text, Scope.VERBATIM);
    return Binder.bind(file, file.root(), Traits.class);
  }

  public String text() {
    return rules.isEmpty() && spellings.isEmpty() ? "" : YamlText.block(this);
  }

  /** The rules that only one of the two has. A later file may lack a header that these had. */
  public List<String> differencesFrom(Traits later) {
    return Stream.concat(
            rules.stream().filter(rule -> !later.rules.contains(rule)),
            later.rules.stream().filter(rule -> !rules.contains(rule) && !rule.equals(NO_HEADER)))
        .toList();
  }

  public boolean hasStrategyOf(Traits other) {
    return strategy().equals(other.strategy());
  }

  private List<String> strategy() {
    return rules.stream().filter(rule -> rule.startsWith(STRATEGY)).toList();
  }

  private static void addRules(Attribute attribute, List<String> rules) {
    add(rules, "privacy", attribute.privacy() != null);
    add(rules, "ignore", attribute.ignore());
    add(rules, "script", attribute.script() != null);
    add(rules, "default", attribute.defaultValue() != null);
    add(rules, "trim", attribute.trim() != null && attribute.trim() != Trim.NONE);
    add(rules, "position", attribute.position() != null);
    add(rules, "custom types", attribute.definition() != null);
    attribute.attributes().forEach(field -> addRules(field, rules));
  }

  private static void add(List<String> rules, String key, boolean isSet) {
    if (isSet && !rules.contains(key)) {
      rules.add(key);
    }
  }

  private static List<Attribute> spellings(
      List<Attribute> attributes, Predicate<Attribute> isRenamed) {
    List<Attribute> spellings = new ArrayList<>();
    for (Attribute attribute : attributes) {
      List<Attribute> fields = spellings(attribute.attributes(), isRenamed);
      if (attribute.dateOrder() != null
          || attribute.decimalMark() != null
          || isRenamed.test(attribute)
          || !fields.isEmpty()) {
        spellings.add(attribute.shape().withAttributes(fields));
      }
    }
    return spellings;
  }
}
