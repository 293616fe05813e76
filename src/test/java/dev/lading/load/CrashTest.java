package dev.lading.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lading.report.Report;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stops a run at each step between listing and archiving, and runs again. */
class CrashTest {
  private static final String WRITES = "after (put|begin|add|commit|move)";

  @TempDir Path folder;

  private static final class Crash extends Error {}

  /** A new table, and one that gains a column, widens another and rejects a row. */
  private Site site(String name) {
    Site site = new Site(folder.resolve(name));
    site.deliver("old_1.csv", "id,amount\n1,5\n").load();
    return site.deliver("old_2.csv", "id,amount,note\n2,2.5,a\n?,1,b\n3,4,c\n")
        .deliver("new_1.jsonl", "{\"id\":1}\n")
        .deliver("new_2.jsonl", "{\"id\":2}\n");
  }

  private static void assertWholeAfterAnotherRun(Site site, String step) {
    assertThat(site.run().exitStatus()).as(step).isZero();
    assertThat(
            site.rows(
                """
                SELECT concat_ws(' ', id, amount, note) FROM d.old
                UNION ALL SELECT 'new ' || id FROM d.new
                UNION ALL SELECT 'rejected ' || text FROM audit.rejected
                UNION ALL SELECT 'files ' || count(*) FROM audit.files"""))
        .as(step)
        .containsExactlyInAnyOrder(
            "1 5.0", "2 2.5 a", "3 4.0 c", "new 1", "new 2", "rejected ?,1,b", "files 4");
    assertThat(site.files("datasets/incoming")).as(step).isEmpty();
    assertThat(site.files("datasets/archive/d"))
        .as(step)
        .containsExactly("new_1.jsonl", "new_2.jsonl", "old_1.csv", "old_2.csv");
    assertThat(site.files("datasets/replay/d"))
        .as(step)
        .singleElement()
        .asString()
        .endsWith(".replay");
    assertThat(site.yaml("old")).as(step).contains("decimal(20,1)", "note");
  }

  private List<String> steps(String kinds) {
    List<String> steps = Collections.synchronizedList(new ArrayList<>());
    new Steps(steps::add).run(site("count"));
    return steps.stream().filter(step -> step.matches(kinds)).toList();
  }

  @Test
  void failureAtAnyStepLeavesEachRowOnce() {
    String kinds = "after (list|history|fetch|isUnchanged)|before commit|" + WRITES;
    List<String> steps = steps(kinds);
    assertThat(steps).contains("after list", "before commit", "after commit", "after move");
    for (int stop = 0; stop < steps.size(); stop++) {
      Site site = site("failure" + stop);
      AtomicInteger left = new AtomicInteger(stop);
      boolean crashed = false;
      try {
        new Steps(
                step -> {
                  if (step.matches(kinds) && left.getAndDecrement() == 0) {
                    throw new Crash();
                  }
                })
            .run(site);
      } catch (Crash expected) {
        crashed = true;
      }
      assertThat(crashed).as(steps.get(stop)).isTrue();
      assertWholeAfterAnotherRun(site, stop + " " + steps.get(stop));
    }
  }

  @Test
  void libraryThatCannotStartWhileTheRunIsStoppedCostsNoReport() {
    Steps stopping =
        new Steps(
            step -> {
              if (step.equals("before commit")) {
                Thread.currentThread().interrupt();
                throw new ExceptionInInitializerError();
              }
            });

    Report report = stopping.run(site("stop"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(report.problems()).singleElement().asString().contains("The run was stopped");
  }

  @Test
  void draftOfAReplayFileThatAKillLeftIsRemoved() {
    Site site = site("draft").write("datasets/replay/d/..old.0a1b2c3d-4e5f.0.pending.tmp", "id,am");

    assertWholeAfterAnotherRun(site, "draft");
  }

  @Test
  void killAfterAnyWriteLeavesEachRowOnceAndNoScratchFile() throws Exception {
    List<String> steps = steps(WRITES);
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    for (int stop = 0; stop < steps.size(); stop++) {
      Site site = site("kill" + stop);
      Process process = start(site, stop, temporary);
      try (BufferedReader output = process.inputReader(UTF_8)) {
        assertThat(output.readLine()).startsWith("after ");
      } finally {
        process.destroyForcibly();
      }
      assertThat(process.waitFor()).isEqualTo(128 + 9);
      assertWholeAfterAnotherRun(site, stop + " " + steps.get(stop));
    }
    // Each process removed the folder of the one before.
    assertThat(temporary.toFile().list((parent, name) -> name.startsWith("lading-run"))).hasSize(1);
  }

  private static Process start(Site site, int stop, Path temporary) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            CrashTest.class.getName(),
            site.root.toString(),
            Integer.toString(stop))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /** Runs up to a step, says so, and waits there to be killed. */
  public static void main(String[] arguments) {
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[1]));
    new Steps(
            step -> {
              if (step.matches(WRITES) && left.getAndDecrement() == 0) {
                System.out.println(step);
                while (true) {
                  LockSupport.park();
                }
              }
            })
        .run(new Site(Path.of(arguments[0])));
  }
}
