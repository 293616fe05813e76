package dev.lading.engine;

import dev.lading.error.LadingException;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * What can be settled only once the files' attributes are: which of them a pattern excludes, and
 * the type of a script that declares none. It holds for one plan, and is never saved.
 */
public final class Shaping {
  /** The option with a regular expression for the dotted paths of the fields to leave out. */
  public static final String EXCLUDE = "excludeColumns";

  /** The privacy of a field that scripts may read, and that neither a row nor a reject shows. */
  private static final String UNSEEN = "SQL:";

  private Shaping() {}

  static Rules of(Rules rules, Scratch scratch) {
    return typed(excluding(rules), scratch);
  }

  static boolean isUnseen(Attribute attribute) {
    return attribute.ignore() && UNSEEN.equals(attribute.privacy());
  }

  /** The same rules, with the excluded fields read and not stored. */
  public static Rules excluding(Rules rules) {
    String option = rules.metadata().options().get(EXCLUDE);
    if (option == null) {
      return rules;
    }
    Pattern excluded = exclusion(option);
    List<Attribute> attributes = new ArrayList<>();
    List<Attribute> remainders = new ArrayList<>();
    for (Attribute attribute : rules.attributes()) {
      List<Attribute> kept = attribute.ignore() ? List.of() : kept(attribute, "", excluded);
      if (kept.equals(List.of(attribute))) {
        attributes.add(attribute);
      } else if (attribute.script() == null) {
        attributes.add(attribute.withIgnore(true).withPrivacy(UNSEEN));
        // A script's result is cast to its type, which takes a struct's fields by name.
        kept.forEach(rest -> remainders.add(rest.withScript(Sql.name(attribute.column()))));
      }
    }
    attributes.addAll(remainders);
    return rules.withAttributes(attributes);
  }

  private static Pattern exclusion(String option) {
    try {
      return Pattern.compile(
          option, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw LadingException.configuration(
          "options.%s is not a regular expression (%s). Write .* for any text."
              .formatted(EXCLUDE, e.getDescription()));
    }
  }

  /** The attribute without its excluded fields, or nothing if that leaves nothing. */
  private static List<Attribute> kept(Attribute attribute, String parent, Pattern excluded) {
    String path = parent + attribute.column();
    if (Stream.of(path, parent + attribute.name()).anyMatch(excluded.asMatchPredicate())) {
      return List.of();
    }
    Matcher within = excluded.matcher(path + ".");
    if (Types.element(attribute) == Scalar.VARIANT && (within.matches() || within.hitEnd())) {
      throw LadingException.configuration(
          "Column %s is kept as one JSON value, so no field can be excluded from it. Exclude the whole column."
              .formatted(path));
    }
    if (attribute.attributes().isEmpty()) {
      return List.of(attribute);
    }
    List<Attribute> fields =
        attribute.attributes().stream()
            .flatMap(field -> kept(field, path + ".", excluded).stream())
            .toList();
    return fields.isEmpty() ? List.of() : List.of(attribute.withAttributes(fields));
  }

  private static Rules typed(Rules rules, Scratch scratch) {
    if (rules.attributes().stream().noneMatch(Shaping::isUntyped)) {
      return rules;
    }
    List<Column> columns = new ArrayList<>();
    String relation = "SELECT 0 AS \"lading row\"";
    for (Column input : Program.of(rules).inputs()) {
      relation = DuckProgram.with(relation, columns, input, Sql.cast("NULL", input.type()));
    }
    List<Attribute> attributes = new ArrayList<>();
    try (Session session = new Bench(scratch, 0).open(rules.zone())) {
      for (Attribute attribute : rules.attributes()) {
        Attribute typed =
            isUntyped(attribute)
                ? Types.retype(attribute, typeOf(attribute, relation, session))
                : attribute;
        attributes.add(typed);
        if (attribute.script() != null) {
          Column result = new Column(typed.column(), Types.of(typed));
          relation = DuckProgram.with(relation, columns, result, Sql.cast("NULL", result.type()));
        }
      }
    }
    return rules.withAttributes(attributes);
  }

  private static DataType typeOf(Attribute attribute, String relation, Session session) {
    try {
      String query = "SELECT (\n%s\n) FROM (%s)".formatted(attribute.script(), relation);
      return DuckTypes.parse(session.describe(query).get(0).type());
    } catch (StatementException e) {
      // Compiling the script says what is wrong with it.
      return Scalar.UNDECIDED;
    }
  }

  private static boolean isUntyped(Attribute attribute) {
    return attribute.script() != null && Types.of(attribute) == Scalar.UNDECIDED;
  }
}
