package dev.lading.campaign;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** A warehouse on a server, with a relay for each runner. */
abstract class ServedTarget implements Target {
  private final List<Relay> relays = new ArrayList<>();

  ServedTarget(Pattern commit) throws IOException {
    for (int runner = 0; runner < Campaign.RUNNERS; runner++) {
      relays.add(new Relay(this::port, commit));
    }
  }

  abstract int port();

  /** Returns once the server is up again. */
  abstract void restart(Random random) throws Exception;

  final List<Relay> relays() {
    return relays;
  }

  @Override
  public final long commits(int runner) {
    return relays.get(runner).commits();
  }

  @Override
  public void close() throws IOException {
    for (Relay relay : relays) {
      relay.close();
    }
  }
}
