package dev.lading.infer;

import dev.lading.schema.Column;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives each field of one table or struct a distinct name that needs no quoting for symbols. */
public final class ColumnNames {
  /** Leaves room for a suffix within the 63 characters that PostgreSQL keeps. */
  private static final int LONGEST = 58;

  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,57}");
  private static final Pattern ACCENTS = Pattern.compile("(?<=\\p{IsLatin})\\p{M}+");
  private static final Pattern SYMBOLS = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}]+");

  private final Set<String> taken = new HashSet<>(Set.of(Column.SOURCE_FILE.name()));

  ColumnNames(Collection<String> existing) {
    existing.forEach(name -> taken.add(FieldMatcher.fold(name)));
  }

  /** The name that a field gets if no other column has it. */
  public static String of(String field) {
    return clean(field, "column");
  }

  /** A name for a field that no column has yet. */
  String claim(String field) {
    String base = of(field);
    String name = base;
    for (int suffix = 2; !taken.add(FieldMatcher.fold(name)); suffix++) {
      name = base + "_" + suffix;
    }
    return name;
  }

  /** Tells a header's cells apart: a blank one by its place, a repeated one by its turn. */
  public static List<String> distinct(List<String> header) {
    Set<String> spelled = new HashSet<>();
    header.forEach(cell -> spelled.add(cell.strip()));
    Set<String> seen = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String cell : header) {
      String base = cell.isBlank() ? "column_" + (names.size() + 1) : cell.strip();
      String name = base;
      for (int turn = 2;
          seen.contains(name) || (spelled.contains(name) && !name.equals(cell.strip()));
          turn++) {
        name = base + "#" + turn;
      }
      seen.add(name);
      names.add(name);
    }
    return names;
  }

  /** The header's own cell, of a name that {@link #distinct} may have numbered. */
  static String withoutTurn(String name) {
    return name.replaceFirst("#\\d+$", "");
  }

  static String clean(String text, String ifNothingIsLeft) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    String bare = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
    String words = SYMBOLS.matcher(Normalizer.normalize(bare, Normalizer.Form.NFC)).replaceAll(" ");
    StringBuilder name = new StringBuilder();
    words.strip().replace(' ', '_').codePoints().limit(LONGEST).forEach(name::appendCodePoint);
    if (name.isEmpty()) {
      return ifNothingIsLeft;
    }
    return Character.isDigit(name.codePointAt(0)) ? "_" + name : name.toString();
  }
}
