package dev.lading.infer;

import dev.lading.project.DateOrder;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A date, with or without a time, as people write it.
 *
 * @param dayFirst the date if the day comes before the month, or null if that gives none
 * @param monthFirst the date the other way. The two are equal where the spelling leaves no choice
 * @param iso whether a {@code T} stands between the date and the time
 */
public record Moment(
    @Nullable LocalDate dayFirst,
    @Nullable LocalDate monthFirst,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset,
    boolean iso) {

  public static @Nullable Moment parse(String text) {
    return text.length() < 8 || text.length() > 80 ? null : new MomentParser(text).parse();
  }

  /** The date under an order. With no order, only a date that can be read in one way. */
  public @Nullable LocalDate date(@Nullable DateOrder order) {
    if (order == null) {
      return dayFirst == null
          ? monthFirst
          : monthFirst == null || dayFirst.equals(monthFirst) ? dayFirst : null;
    }
    return order == DateOrder.DMY ? dayFirst : monthFirst;
  }

  static @Nullable LocalDate date(int year, int month, int day) {
    boolean exists =
        year > 0
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return exists ? LocalDate.of(year, month, day) : null;
  }
}
