package dev.lading.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One place where {@code lading autoload} runs, process after process, with its own scratch. */
final class Runner {
  final int number;
  final Path root;
  final Path scratch;
  final Map<String, String> environment;

  /** Each line that its processes printed. */
  final List<String> output = new CopyOnWriteArrayList<>();

  private final Path distribution;
  private List<File> inherited = List.of();
  private Process process;
  private Thread listener;

  Runner(int number, Path distribution, Path root, Path scratch, Map<String, String> environment)
      throws IOException {
    this.number = number;
    this.distribution = distribution;
    this.root = root;
    this.scratch = Files.createDirectories(scratch);
    this.environment = environment;
  }

  void start(String... flags) throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // So that a read-only folder binds it as it does any user.
      command.addAll(List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"));
    }
    command.addAll(List.of("sh", distribution.resolve("bin/lading").toString(), "autoload"));
    command.addAll(List.of("--root", root.toString(), "--reportFormat", "json"));
    command.addAll(List.of(flags));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().put("LADING_CACHE", distribution.resolveSibling("cache").toString());
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + scratch);
    inherited = within(scratch.toFile()).toList();
    Process started = builder.start();
    process = started;
    listener = new Thread(() -> started.inputReader(UTF_8).lines().forEach(output::add));
    listener.start();
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** The scratch folder of the run that is under way, which it has from its start to its end. */
  Optional<File> run() {
    return isAlive()
        ? within(scratch.toFile())
            .filter(each -> each.getName().startsWith("lading-run-") && !inherited.contains(each))
            .findAny()
        : Optional.empty();
  }

  /** Whether it is reading or committing files, for which a run makes a folder within its own. */
  boolean isLoading() {
    return run().stream().flatMap(Runner::within).anyMatch(File::isDirectory);
  }

  void terminate() {
    process.toHandle().destroy();
  }

  void kill() throws InterruptedException {
    if (isAlive()) {
      process.toHandle().destroyForcibly();
      await();
    }
  }

  int await() throws InterruptedException {
    assertThat(process.waitFor(Patience.LIMIT.toSeconds(), SECONDS)).as("it ends").isTrue();
    listener.join();
    return process.exitValue();
  }

  /** From now on, no file of its process can be written beyond so many bytes. */
  void limitFiles(String bytes) throws IOException, InterruptedException {
    int status =
        new ProcessBuilder("prlimit", "--pid", Long.toString(pid()), "--fsize=" + bytes + ":")
            .start()
            .waitFor();
    assertThat(status == 0 || !isAlive()).as("prlimit works").isTrue();
  }

  private static Stream<File> within(File folder) {
    return Stream.of(Objects.requireNonNullElse(folder.listFiles(), new File[0]));
  }
}
