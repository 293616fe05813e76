package dev.lading.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the manual. */
public final class Pages {
  private Pages() {}

  /** The text between two fences. */
  public record Block(Path page, String text) {
    @Override
    public String toString() {
      return page + ": " + text.lines().findFirst().orElse("");
    }
  }

  static List<Path> all() {
    Stream<Path> manual =
        Stream.of(Path.of("docs").toFile().list()).sorted().map(Path.of("docs")::resolve);
    return Stream.concat(Stream.of(Path.of("README.md")), manual)
        .filter(page -> page.toString().endsWith(".md"))
        .toList();
  }

  public static Stream<Block> blocks(String language) {
    Pattern fenced = Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$");
    return all().stream()
        .flatMap(
            page ->
                fenced.matcher(read(page)).results().map(found -> new Block(page, found.group(1))));
  }

  static String read(Path page) {
    try {
      return Files.readString(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
