package dev.lading.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;

/** Makes up files, delivers them, and remembers what it sent. Each row has an id of its own. */
final class Sender {
  static final String ORDERS = "shop.orders";
  static final String EVENTS = "shop.events";

  /** No run can see its writer, which is as if in another container. */
  static final String METERS = "feeds.meters";

  /** For each table, the id and the note of each good row, with a comma between them. */
  final Map<String, List<String>> rows =
      Map.of(ORDERS, new ArrayList<>(), EVENTS, new ArrayList<>(), METERS, new ArrayList<>());

  /** The lines that must be rejected. */
  final List<String> misfits = new ArrayList<>();

  /** The whole content of each file, by its path below the incoming folder. */
  final Map<String, String> files = new LinkedHashMap<>();

  private final Path incoming;
  private final Random random;
  private final List<String> finished = new ArrayList<>();
  private final Queue<String> unwritten = new ArrayDeque<>();
  private final Path hiddenName;
  private OutputStream slowFile;
  private int ids;

  Sender(Path incoming, Random random) throws IOException {
    this.incoming = incoming;
    this.random = random;
    this.hiddenName = incoming.resolveSibling("being-written");
    Files.createDirectories(incoming.resolve("shop"));
    Files.createDirectories(incoming.resolve("feeds"));
  }

  /** A new file, or now and then an earlier one again. */
  void deliver() throws IOException {
    if (!finished.isEmpty() && random.nextInt(10) == 0) {
      put(finished.get(random.nextInt(finished.size())));
    } else {
      deliver(random.nextInt(4) == 0 ? EVENTS : ORDERS);
    }
  }

  void deliver(String table) throws IOException {
    String path = compose(table);
    finished.add(path);
    put(path);
  }

  /** Makes sure that a file lies in the incoming folder with its writer not done. */
  void startWriting() throws IOException {
    if (!unwritten.isEmpty()) {
      return;
    }
    String table = random.nextBoolean() ? ORDERS : METERS;
    String path = compose(table);
    String text = files.get(path);
    int firstRow = text.indexOf('\n', text.indexOf('\n') + 1) + 1;
    for (int from = 0, to; from < text.length(); from = to) {
      to = Math.min(text.length(), from + firstRow + random.nextInt(text.length() / 2));
      to = random.nextInt(4) > 0 ? to : text.indexOf('\n', to - 1) + 1;
      unwritten.add(text.substring(from, to));
    }
    boolean unseen = table.equals(METERS);
    slowFile = Files.newOutputStream(unseen ? hiddenName : incoming.resolve(path), CREATE_NEW);
    if (unseen) {
      // A run knows an open file by its name, and this one was opened by a name that is gone.
      Files.createLink(incoming.resolve(path), hiddenName);
      Files.delete(hiddenName);
    }
    append();
  }

  /** Writes the next piece of that file, wherever it has been moved to. */
  void append() throws IOException {
    slowFile.write(unwritten.remove().getBytes(UTF_8));
    if (unwritten.isEmpty()) {
      slowFile.close();
    }
  }

  void finishWriting() throws IOException {
    while (!unwritten.isEmpty()) {
      append();
    }
  }

  private void put(String path) throws IOException {
    Path draft = Files.writeString(incoming.resolve(".draft"), files.get(path));
    Files.move(draft, incoming.resolve(path), ATOMIC_MOVE);
  }

  /** Later orders have wider amounts and more columns, so that the YAML keeps changing. */
  private String compose(String table) {
    int era = table.equals(ORDERS) ? files.size() / 12 : 0;
    boolean json = table.equals(EVENTS);
    String more = era == 0 ? "" : ",extra_" + era;
    StringBuilder text = new StringBuilder(json ? "" : "id,amount" + more + ",note\n");
    for (int left = random.nextInt(20, 200), row = 0; row < left; row++) {
      int id = ++ids;
      String note = "n" + Long.toString(random.nextLong(1L << 50), 36);
      String amount = random.nextInt(1000) + (era == 0 ? "" : ".25");
      String line =
          json
              ? "{\"id\":%d,\"note\":\"%s\",\"at\":{\"x\":%s}}".formatted(id, note, amount)
              : "%d,%s%s,%s".formatted(id, amount, more.isEmpty() ? "" : ",x", note);
      // Never first, last or next to another, so that no piece of a file holds only misfits.
      boolean mayMisfit = table.equals(ORDERS) && row % 20 == 9 && row < left - 1;
      // Even the shortest campaign has one, so that rejects are always checked.
      if (mayMisfit && (misfits.isEmpty() || random.nextInt(8) == 0)) {
        line += ",one too many";
        misfits.add(line);
      } else {
        rows.get(table).add(id + "," + note);
      }
      text.append(line).append('\n');
    }
    String path = table.replace('.', '/') + "_" + files.size() + (json ? ".jsonl" : ".csv");
    files.put(path, text.toString());
    return path;
  }
}
