package dev.lading.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.cli.Cli;
import dev.lading.report.TableReport;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Files come in the usual spelling, or in another that their first row proves. However their rows
 * reach the table, none is stored with a value that its sender did not mean.
 */
class SpellingStoriesTest extends SiteTest {
  private record Sender(Locale locale, String dates) {}

  private static final List<Sender> SENDERS =
      List.of(
          new Sender(Locale.US, "MM/dd/uuuu"),
          new Sender(Locale.UK, "dd/MM/uuuu"),
          new Sender(Locale.GERMANY, "dd.MM.uuuu"));

  private final List<String> meant = new ArrayList<>();
  private final List<String> replays = new ArrayList<>();
  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("stories", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noRowIsMisread(int seed) {
    random = new Random(seed);
    Sender usual = anySender();
    site.deliver("t_0.csv", "id\tday\tamount\tn\n" + row(usual, true, "1")).load();
    for (int file = 1; file <= 4; file++) {
      Sender sender = random.nextBoolean() ? usual : anySender();
      String start =
          "id\tday\tamount\tn\n" + row(sender, !sender.equals(usual) || random.nextBoolean(), "1");
      site.deliver("t_" + file + ".csv", start);
      if (random.nextBoolean()) {
        run();
      }
      site.deliver(
          "t_" + file + ".csv",
          start
              + row(sender, false, "1")
              + row(sender, false, random.nextBoolean() ? "1" : "oops"));
    }
    run();
    assertStoredAsMeant();

    if (random.nextBoolean()) {
      Cli.in(site.root).run("reload", "d.t");
    } else {
      for (String path : replays) {
        site.deliver(Path.of(path).getFileName().toString(), site.read(path).replace("oops", "1"));
      }
      run();
    }
    assertStoredAsMeant();
  }

  private Sender anySender() {
    return SENDERS.get(random.nextInt(SENDERS.size()));
  }

  private String row(Sender sender, boolean proves, String last) {
    LocalDate day =
        LocalDate.of(2024, 1 + random.nextInt(12), (proves ? 13 : 1) + random.nextInt(12));
    int digits = 1001 + random.nextInt(8998);
    boolean thousands = !proves && random.nextBoolean();
    BigDecimal amount = BigDecimal.valueOf(digits, thousands ? 0 : proves ? 4 : 3);
    String spelled = String.format(sender.locale, "%,." + amount.scale() + "f", amount);
    meant.add(meant.size() + "|" + day + "|" + amount.setScale(4));
    return String.join(
            "\t",
            String.valueOf(meant.size() - 1),
            DateTimeFormatter.ofPattern(sender.dates).format(day),
            spelled,
            last)
        + "\n";
  }

  private void run() {
    site.run().tables().stream().map(TableReport::replayFiles).forEach(replays::addAll);
  }

  private void assertStoredAsMeant() {
    assertThat(site.table("t").stream().map(row -> row.substring(0, row.lastIndexOf('|'))))
        .hasSizeGreaterThan(1)
        .doesNotHaveDuplicates()
        .isSubsetOf(meant);
  }
}
