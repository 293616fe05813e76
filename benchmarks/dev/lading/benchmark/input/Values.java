package dev.lading.benchmark.input;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded values of the kinds that business files hold. */
record Values(SplittableRandom random) {
  private static final List<String> FIRST_NAMES =
      List.of("Ada", "Bruno", "Chloé", "Dmitri", "Elif", "Farid", "Grace", "Hana", "Inés", "Jon");
  private static final List<String> LAST_NAMES =
      List.of("Okafor", "Müller", "Tanaka", "Silva", "O'Neill", "Novak", "Haddad", "Larsen", "Rao");
  private static final List<String> COUNTRIES =
      List.of("US", "DE", "FR", "GB", "JP", "BR", "IN", "NG", "SE", "MX", "AU", "CA");
  private static final List<String> WORDS =
      List.of("leave", "at", "door", "gift", "wrap", "fragile", "call", "first", "office", "late");
  private static final long START = Instant.parse("2023-01-01T00:00:00Z").getEpochSecond();

  static String quoted(String... cells) {
    return '"' + String.join("\",\"", cells) + '"';
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  String oneOf(List<String> choices) {
    return choices.get(below(choices.size()));
  }

  String name() {
    return oneOf(FIRST_NAMES) + " " + oneOf(LAST_NAMES);
  }

  String country() {
    return oneOf(COUNTRIES);
  }

  String words() {
    return oneOf(WORDS) + " " + oneOf(WORDS);
  }

  /** So many digits, leading zeros included. */
  String digits(int count) {
    int bound = (int) Math.pow(10, count);
    return Integer.toString(bound + below(bound)).substring(1);
  }

  String decimal(int bound, int scale) {
    return below(bound) + "." + digits(scale);
  }

  /** A time that grows with the id, as in a log: {@code 2023-01-01T00:00:09Z}. */
  String instant(long id) {
    return Instant.ofEpochSecond(START + id * 2 + below(600)).toString();
  }

  String date() {
    return LocalDate.ofEpochDay(START / 86_400 + below(730)).toString();
  }
}
