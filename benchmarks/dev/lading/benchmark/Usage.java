package dev.lading.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a whole process took, by GNU {@code time}, and what it printed. */
public record Usage(double seconds, double cpuSeconds, double mebibytes, String output) {
  /**
   * Runs a command, which must succeed.
   *
   * @param environment takes the place of the caller's AWS variables
   * @param folder where its output is kept meanwhile
   */
  public static Usage of(List<String> command, Map<String, String> environment, Path folder)
      throws IOException, InterruptedException {
    Path log = folder.resolve("output.log");
    Path usage = folder.resolve("usage");
    List<String> timed = new ArrayList<>(List.of("time", "-f", "%U %S %M", "-o", usage.toString()));
    timed.addAll(command);
    ProcessBuilder process =
        new ProcessBuilder(timed).redirectErrorStream(true).redirectOutput(log.toFile());
    process.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    process.environment().putAll(environment);
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");

    long start = System.nanoTime();
    int exitStatus = process.start().waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;

    if (exitStatus != 0) {
      throw new IllegalStateException(command + " failed:\n" + Files.readString(log));
    }
    String[] used = Files.readString(usage).strip().split(" ", -1);
    return new Usage(
        seconds,
        Double.parseDouble(used[0]) + Double.parseDouble(used[1]),
        Long.parseLong(used[2]) / 1024.0,
        Files.readString(log));
  }
}
