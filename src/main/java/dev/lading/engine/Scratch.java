package dev.lading.engine;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNullElse;

import dev.lading.error.LadingException;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private folder for files that last no longer than a run, or a part of one. */
public final class Scratch implements AutoCloseable {
  private static final String PREFIX = "lading-run-";

  /** Containers that share a volume may all have the same process id. */
  private static final String OWN_PREFIX =
      PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-";

  private static final String OWNER = "owner";

  private final Path folder;
  private final @Nullable FileChannel ownership;
  private final AtomicLong names = new AtomicLong();
  private @Nullable Scratch sealed;

  private Scratch(Path folder, @Nullable FileChannel ownership) {
    this.folder = folder;
    this.ownership = ownership;
  }

  /** Makes a run's folder, and removes those that killed runs left. */
  public static Scratch create() {
    Path parent =
        Path.of(
            requireNonNullElse(
                System.getenv("LADING_SCRATCH"), System.getProperty("java.io.tmpdir")));
    try {
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
        for (Path other : others) {
          // Closing any channel on a file drops this process's lock on it.
          if (!other.getFileName().toString().startsWith(OWN_PREFIX)) {
            removeIfAbandoned(other);
          }
        }
      }
      Path folder = Files.createTempDirectory(parent.toAbsolutePath(), OWN_PREFIX);
      Path draft = folder.resolve("." + OWNER);
      FileChannel ownership = FileChannel.open(draft, CREATE, WRITE);
      ownership.lock();
      Files.move(draft, folder.resolve(OWNER));
      return new Scratch(folder, ownership);
    } catch (IOException e) {
      throw LadingException.failure("Cannot make a scratch folder in " + parent, e);
    }
  }

  /** A new folder in the scratch of another process, which is the one to remove it. */
  public static Scratch within(Path folder) {
    try {
      return new Scratch(Files.createTempDirectory(folder, "task-"), null);
    } catch (IOException e) {
      throw LadingException.failure("Cannot write in the scratch folder " + folder, e);
    }
  }

  public Path folder() {
    return folder;
  }

  /** A path that nothing is at yet. */
  public Path newFile() {
    return folder.resolve(Long.toString(names.incrementAndGet()));
  }

  /** All the files below the folder, in the order of their paths. */
  public List<Path> files() {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw LadingException.failure("Cannot read the scratch folder " + folder, e);
    }
  }

  /** A folder within this one, to be closed sooner. */
  public Scratch part() {
    try {
      return new Scratch(Files.createDirectory(newFile()), null);
    } catch (IOException e) {
      throw LadingException.failure("Cannot write in the scratch folder " + folder, e);
    }
  }

  /** A folder within this one whose files are {@link Sealed}. It goes when this one does. */
  public synchronized Scratch sealed() {
    if (sealed == null) {
      try {
        sealed = new Scratch(Files.createDirectory(folder.resolve(Sealed.FOLDER)), null);
      } catch (IOException e) {
        throw LadingException.failure("Cannot write in the scratch folder " + folder, e);
      }
    }
    return sealed;
  }

  boolean isSealed() {
    return folder.endsWith(Sealed.FOLDER);
  }

  @Override
  public void close() {
    try (FileChannel unused = ownership) {
      remove(folder);
    } catch (IOException | UncheckedIOException e) {
      // The next run removes what is left.
    }
  }

  private static void removeIfAbandoned(Path other) {
    try {
      if (isAbandoned(other)) {
        remove(other);
      }
    } catch (IOException | UncheckedIOException | OverlappingFileLockException e) {
      // It is another user's, or another run is removing it.
    }
  }

  private static boolean isAbandoned(Path other) throws IOException {
    try (FileChannel owner =
        FileChannel.open(other.resolve(OWNER), WRITE, LinkOption.NOFOLLOW_LINKS)) {
      return owner.tryLock() != null;
    } catch (NoSuchFileException beingMadeOrRemoved) {
      return Files.getLastModifiedTime(other).toInstant().isBefore(Instant.now().minusSeconds(60));
    }
  }

  private static void remove(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      // The owner's file goes last, so that a kill on the way leaves a folder that is known as
      // ours.
      Comparator<Path> order =
          Comparator.comparing(path -> path.equals(folder) || path.endsWith(OWNER));
      for (Path path : paths.sorted(order.thenComparing(Comparator.reverseOrder())).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
