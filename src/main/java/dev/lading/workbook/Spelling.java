package dev.lading.workbook;

import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How a cell spells a value of the YAML. */
enum Spelling {
  TEXT,
  /** Text for which an empty one, a tab or a space is a word, since a cell loses those. */
  MARK,
  LIST,
  /** A list with commas or white space between its items. */
  WORDS,
  STATEMENTS,
  PAIRS,
  /** A rule's name in upper case, or SQL as it is. */
  PRIVACY,
  /** Counted from 1 in a cell, and from 0 in YAML. */
  POSITION;

  private static final Map<String, String> MARKS = Map.of("blank", "", "tab", "\t", "space", " ");

  Object read(String cell) {
    return switch (this) {
      case TEXT -> cell;
      case MARK -> MARKS.getOrDefault(cell.toLowerCase(Locale.ROOT), cell);
      case LIST -> split(cell, "[,;\n]");
      case WORDS -> split(cell, "[,\\s](?![^{]*}})");
      case STATEMENTS -> split(cell, "###");
      case PAIRS -> pairs(cell);
      case PRIVACY -> cell.matches("\\w+") ? cell.toUpperCase(Locale.ROOT) : cell;
      case POSITION -> {
        if (!cell.matches("0*[1-9]\\d{0,8}")) {
          throw LadingException.configuration("a position counts from 1, unlike '" + cell + "'");
        }
        yield String.valueOf(Integer.parseInt(cell) - 1);
      }
    };
  }

  /** The cell that reads back as exactly this value, if there is one. */
  Optional<String> write(Object value) {
    String cell = spell(value);
    try {
      return Cells.keeps(cell) && read(cell).equals(value) ? Optional.of(cell) : Optional.empty();
    } catch (LadingException unreadable) {
      return Optional.empty();
    }
  }

  private String spell(Object value) {
    if (value instanceof List<?> items) {
      return items.stream()
          .map(String::valueOf)
          .collect(joining(this == STATEMENTS ? "\n###\n" : ", "));
    }
    if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream().map(String::valueOf).collect(joining(", "));
    }
    String text = value.toString();
    if (this == POSITION && text.matches("\\d{1,9}")) {
      return String.valueOf(Integer.parseInt(text) + 1);
    }
    return MARKS.entrySet().stream()
        .filter(mark -> this == MARK && mark.getValue().equals(text))
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(text);
  }

  private static List<String> split(String cell, String separator) {
    return Stream.of(cell.split(separator))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static Map<String, Object> pairs(String cell) {
    Map<String, Object> pairs = new LinkedHashMap<>();
    // A comma that no key follows belongs to the value.
    for (String pair : split(cell, "[,\n](?=[^,=]+=)")) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2 || pairs.put(parts[0].strip(), parts[1].strip()) != null) {
        throw LadingException.configuration(
            "'" + pair + "' is not a pair with a key of its own. Write key=value, key=value");
      }
    }
    return pairs;
  }
}
