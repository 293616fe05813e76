package dev.lading.load;

import dev.lading.error.LadingException;
import dev.lading.infer.FileName;
import dev.lading.project.WriteStrategy;
import dev.lading.storage.StoredFile;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlExpression;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.MapContext;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.apache.commons.jexl3.introspection.JexlSandbox;

/**
 * Chooses each file's strategy by the conditions of {@code writeStrategy.types}. A condition is one
 * expression, which can reach the facts of its file and a few methods of text, and nothing else.
 */
public final class Adaptive {
  private static final JexlEngine ENGINE = engine();

  private final Map<WriteStrategy.Type, JexlExpression> conditions =
      new EnumMap<>(WriteStrategy.Type.class);
  private final Pattern pattern;
  private final LocalDate today;
  private final ZoneId zone;

  /** What a condition sees. It is public only so that the expression library can call it. */
  public static final class Facts extends MapContext {
    private final Matcher name;

    private Facts(Map<String, Object> values, Matcher name) {
      super(values);
      this.name = name;
    }

    /** A group that took no part in the match is empty. */
    public String group(int number) {
      return name.matches() && name.group(number) != null ? name.group(number) : "";
    }

    public String group(String label) {
      return name.matches() && name.group(label) != null ? name.group(label) : "";
    }
  }

  Adaptive(WriteStrategy declared, String pattern, LocalDate today, ZoneId zone) {
    this.pattern = Pattern.compile(pattern);
    this.today = today;
    this.zone = zone;
    declared.types().forEach((type, condition) -> conditions.put(type, parse(type, condition)));
  }

  /** Fails on a condition that is no expression. */
  static void verify(WriteStrategy declared) {
    declared.types().forEach(Adaptive::parse);
  }

  private static JexlExpression parse(WriteStrategy.Type type, String condition) {
    try {
      return ENGINE.createExpression(condition);
    } catch (JexlException e) {
      throw wrong(type, condition);
    }
  }

  /** The strategies whose condition holds, of which a file needs exactly one. */
  List<WriteStrategy.Type> holdingFor(Arrival arrival) {
    Facts facts = facts(arrival);
    List<WriteStrategy.Type> holding = new ArrayList<>();
    conditions.forEach(
        (type, condition) -> {
          try {
            if (!(condition.evaluate(facts) instanceof Boolean holds)) {
              throw wrong(type, condition.getSourceText());
            }
            if (holds) {
              holding.add(type);
            }
          } catch (JexlException e) {
            throw wrong(type, condition.getSourceText());
          }
        });
    return holding;
  }

  /** As in the listing, the pattern may take a part of the file, or what the file unpacks to. */
  private Matcher match(Arrival arrival) {
    String name = FileName.in(arrival.name());
    return pattern.matcher(
        Stream.of(name, Listing.unpacked(name))
            .filter(pattern.asMatchPredicate())
            .findFirst()
            .orElse(arrival.file().name()));
  }

  private Facts facts(Arrival arrival) {
    StoredFile file = arrival.file();
    Map<String, Object> values = new HashMap<>();
    values.put("fileSize", file.size());
    List<String> units = List.of("B", "Ko", "Mo", "Go", "To");
    for (int power = 0; power < units.size(); power++) {
      values.put("fileSize" + units.get(power), file.size() >> (10 * power));
    }
    LocalDate modified = LocalDate.ofInstant(file.modified(), zone);
    values.put("isFirstDayOfMonth", today.getDayOfMonth() == 1);
    values.put("isLastDayOfMonth", today.getDayOfMonth() == today.lengthOfMonth());
    values.put("dayOfWeek", today.getDayOfWeek().getValue());
    values.put("isFileFirstDayOfMonth", modified.getDayOfMonth() == 1);
    values.put("isFileLastDayOfMonth", modified.getDayOfMonth() == modified.lengthOfMonth());
    values.put("fileDayOfWeek", modified.getDayOfWeek().getValue());
    return new Facts(values, match(arrival));
  }

  private static JexlEngine engine() {
    JexlSandbox sandbox = new JexlSandbox(false);
    sandbox
        .permissions(Facts.class.getName(), true, true, true)
        .read("")
        .write("")
        .execute("group");
    sandbox
        .permissions(String.class.getName(), true, true, true)
        .read("")
        .write("")
        .execute(
            "equals",
            "equalsIgnoreCase",
            "startsWith",
            "endsWith",
            "contains",
            "matches",
            "isEmpty",
            "toLowerCase",
            "toUpperCase");
    return new JexlBuilder()
        .features(JexlFeatures.createNone().methodCall(true))
        .permissions(new JexlPermissions.ClassPermissions(Facts.class))
        .sandbox(sandbox)
        .strict(true)
        .safe(false)
        .silent(false)
        .create();
  }

  private static LadingException wrong(WriteStrategy.Type type, String condition) {
    return LadingException.configuration(
        ("writeStrategy.types.%s: %s is not a condition that gives true or false. Compare the"
                + " pattern's group(1) or group(\"name\"), fileSize or dayOfWeek, as in group(1) == \"FULL\".")
            .formatted(type, condition));
  }
}
