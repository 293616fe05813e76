package dev.lading.infer;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads the common spellings of dates and times in one pass. Trying a formatter for each spelling
 * would cost an exception for most values. A two-digit year is no date: its century is a guess.
 */
final class MomentParser {
  private static final int NONE = -1;
  private static final int LONGEST_DATE = "Wednesday, September, 30, 2024".length();
  private static final Month[] MONTHS = Month.values();
  private static final DayOfWeek[] WEEKDAYS = DayOfWeek.values();

  private final String text;
  private int at;
  private @Nullable LocalDate dayFirst;
  private @Nullable LocalDate monthFirst;

  MomentParser(String text) {
    this.text = text;
  }

  @Nullable Moment parse() {
    readDate();
    if (dayFirst == null && monthFirst == null) {
      return null;
    }
    if (at == text.length()) {
      return new Moment(dayFirst, monthFirst, null, null, false);
    }
    boolean iso = skip("T");
    LocalTime time =
        iso || skip(", ") || skip(" at ") || skip("  ") || skip(" ") || skip(":") ? time() : null;
    if (time == null) {
      return null;
    }
    ZoneOffset offset = null;
    if (at < text.length()) {
      offset = offset();
      // A region in brackets adds nothing to the offset before it.
      boolean region =
          (text.startsWith("[", at) && text.endsWith("]"))
              || (text.startsWith(" (", at) && text.endsWith(")"));
      if (offset == null || (at < text.length() && !region)) {
        return null;
      }
    }
    return new Moment(dayFirst, monthFirst, time, offset, iso);
  }

  private void readDate() {
    // Every date has its year among its first characters, and most text is soon known to have none.
    if (!hasYear()) {
      return;
    }
    if (name(WEEKDAYS) != null && !(skip(", ") || skip(" "))) {
      return;
    }
    Month month = name(MONTHS);
    if (month != null) {
      int day = skipMarks() ? number(1, 2) : NONE;
      settle(skipMarks() ? number(4, 4) : NONE, month.getValue(), day);
      return;
    }
    int year = number(4, 4);
    int first = year == NONE ? number(1, 2) : year;
    if (first == NONE || at == text.length()) {
      return;
    }
    char mark = text.charAt(at);
    int afterMark = at + 1;
    skipMarks();
    month = name(MONTHS);
    if (month != null) {
      skipMarks();
      int last = year == NONE ? number(4, 4) : number(1, 2);
      settle(year == NONE ? last : year, month.getValue(), year == NONE ? first : last);
      return;
    }
    int second = at == afterMark && "-/.".indexOf(mark) >= 0 ? number(1, 2) : NONE;
    if (second == NONE || at == text.length() || text.charAt(at++) != mark) {
      return;
    }
    if (year != NONE) {
      settle(year, second, number(1, 2));
      return;
    }
    year = number(4, 4);
    dayFirst = Moment.date(year, second, first);
    monthFirst = Moment.date(year, first, second);
  }

  private boolean hasYear() {
    int digits = 0;
    for (int index = 0; digits < 4 && index < Math.min(text.length(), LONGEST_DATE); index++) {
      digits = Numeral.isDigit(text.charAt(index)) ? digits + 1 : 0;
    }
    return digits == 4;
  }

  private void settle(int year, int month, int day) {
    dayFirst = Moment.date(year, month, day);
    monthFirst = dayFirst;
  }

  private @Nullable LocalTime time() {
    int hour = number(1, 2);
    int minute = skip(":") ? number(2, 2) : NONE;
    int second = 0;
    int micros = 0;
    if (skip(":")) {
      second = number(2, 2);
      micros = skip(".") || skip(",") ? micros() : 0;
    }
    boolean morning = skip(" AM") || skip("AM") || skip("\u202fAM");
    if (morning || skip(" PM") || skip("PM") || skip("\u202fPM")) {
      hour = hour < 1 || hour > 12 ? NONE : hour % 12 + (morning ? 0 : 12);
    }
    boolean exists =
        hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
    return exists && micros != NONE ? LocalTime.of(hour, minute, second, micros * 1000) : null;
  }

  /** Warehouses keep six digits, so a finer time is left as text and not rounded. */
  private int micros() {
    int start = at;
    at = Numeral.afterDigits(text, start);
    int micros = 0;
    for (int index = start; index < Math.max(at, start + 6); index++) {
      int digit = index < at ? text.charAt(index) - '0' : 0;
      if (index < start + 6) {
        micros = micros * 10 + digit;
      } else if (digit != 0) {
        return NONE;
      }
    }
    return at == start ? NONE : micros;
  }

  private @Nullable ZoneOffset offset() {
    skip(" ");
    boolean named = skip("Z") || skip("UTC") || skip("GMT");
    int sign = skip("-") ? -1 : skip("+") ? 1 : 0;
    if (sign == 0) {
      return named ? ZoneOffset.UTC : null;
    }
    int joined = number(4, 4);
    int hours = joined == NONE ? number(1, 2) : joined / 100;
    int minutes = joined != NONE ? joined % 100 : skip(":") ? number(2, 2) : 0;
    boolean exists = hours >= 0 && hours < 16 && minutes >= 0 && minutes < 60;
    return exists ? ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes) : null;
  }

  private int number(int fewestDigits, int mostDigits) {
    int end = Numeral.afterDigits(text, at);
    if (end - at < fewestDigits || end - at > mostDigits) {
      return NONE;
    }
    int value = 0;
    for (; at < end; at++) {
      value = value * 10 + text.charAt(at) - '0';
    }
    return value;
  }

  /** An English name, whole or cut to three letters or more. */
  private <T extends Enum<T>> @Nullable T name(T[] names) {
    int end = at;
    while (end < text.length() && Character.isLetter(text.charAt(end))) {
      end++;
    }
    int initial = end > at ? text.charAt(at) & ~' ' : 0;
    for (int index = 0; end - at >= 3 && index < names.length; index++) {
      String name = names[index].name();
      if (name.charAt(0) == initial && name.regionMatches(true, 0, text, at, end - at)) {
        at = end;
        return names[index];
      }
    }
    return null;
  }

  private boolean skipMarks() {
    int start = at;
    while (at < text.length() && at < start + 2 && "-/., ".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at > start;
  }

  private boolean skip(String expected) {
    // Comparing without regard to case is slow, and mostly there is nothing left to compare.
    boolean found =
        at < text.length()
            && (text.charAt(at) | ' ') == (expected.charAt(0) | ' ')
            && text.regionMatches(true, at, expected, 0, expected.length());
    at += found ? expected.length() : 0;
    return found;
  }
}
