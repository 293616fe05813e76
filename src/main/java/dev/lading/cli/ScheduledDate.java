package dev.lading.cli;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Checks the value of {@code --scheduledDate}, and keeps its spelling. */
final class ScheduledDate implements ITypeConverter<String> {
  @Override
  public String convert(String text) {
    try {
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXX")
          .withResolverStyle(ResolverStyle.STRICT)
          .parse(text);
      return text;
    } catch (DateTimeParseException e) {
      throw new TypeConversionException(
          "'%s' is not a time of the form yyyy-MM-dd'T'HH:mm:ss.SSSZ, such as 2024-03-01T06:00:00.000Z or 2024-03-01T07:00:00.000+0100."
              .formatted(text));
    }
  }
}
