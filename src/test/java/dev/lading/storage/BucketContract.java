package dev.lading.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;
import dev.lading.storage.BucketServer.Kind;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every object store does besides, through its maker's client. */
abstract class BucketContract extends StorageContract {
  abstract BucketServer server();

  /** How many objects the server lists at a time. */
  abstract int pageSize();

  @Override
  final Storage storage() {
    return server().storage();
  }

  @Override
  final String newRoot() {
    return server().createBucket();
  }

  @AfterEach
  final void mendServer() {
    server().reset();
  }

  @Test
  void uploadsMoreThanAClientBuffersAndAgainWhenTheStoreIsBusy() {
    String url = newRoot() + "/large";
    byte[] bytes = new byte[5 << 20];
    new Random(1).nextBytes(bytes);
    server().fail(Kind.WRITE, 503, 1);

    assertThat(storage().put(url, output -> output.write(bytes), null)).isTrue();

    assertThat(Arrays.mismatch(storage().read(storage().find(url).orElseThrow()), bytes))
        .isNegative();
  }

  @Test
  void aCopyLastsUntilItsLastUserIsDone(@TempDir Path copies) {
    StoredFile file = server().write(newRoot() + "/a.zip", "parts");
    Storage.Prefetch first = storage().prefetch(List.of(file), copies);
    try (Storage.Prefetch unused = storage().prefetch(List.of(file, file), copies)) {
      Path copy = storage().fetch(file, copies);
      first.close();

      assertThat(storage().fetch(file, copies)).isEqualTo(copy).hasContent("parts");
    }
    assertThat(copies).isEmptyDirectory();
  }

  @Test
  void followsPages() {
    List<String> keys = IntStream.range(0, pageSize() + 2).mapToObj(each -> "in/" + each).toList();
    Requests.map(keys, key -> storage.put(root + "/" + key, Content.of(""), null));
    server().reset();

    assertThat(names("/in", false)).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(server().count(Kind.LIST)).isEqualTo(2);
    assertThat(storage.changed(storage.list(root, true))).isEmpty();
    assertThat(server().count(Kind.FIND)).isZero();
  }

  @Test
  void readsTheListedVersionOrNothing() {
    StoredFile listed = write("a.csv", "old");
    write("a.csv", "new");

    assertThatThrownBy(() -> storage.fetch(listed, scratch))
        .hasMessage(listed.path() + " changed after it was listed. Run again.");
  }

  @Test
  void outlastsAStoreThatIsBusy() {
    for (Kind kind : Kind.values()) {
      server().fail(kind, 503, 1);
    }

    StoredFile file = write("a.csv", "rows");
    assertThat(storage.fetch(file, scratch)).hasContent("rows");
    assertThat(storage.move(file, root + "/b.csv")).isTrue();
    assertThat(names("", true)).containsExactly("b.csv");
  }

  @Test
  void resumesADownloadThatIsCutShort() {
    String text = "0123456789".repeat(40_000);
    StoredFile file = write("a.csv", text);
    server().reset();
    server().cutShort(2);

    assertThat(storage.fetch(file, scratch)).hasContent(text);
    assertThat(server().count(Kind.READ)).isEqualTo(3);
  }

  @Test
  void neverJoinsTwoVersions() {
    StoredFile file = write("a.csv", "a".repeat(400_000));
    server().reset();
    server().cutShort(1);
    server()
        .before(
            (kind, key) -> {
              if (kind == Kind.READ && server().count(Kind.READ) == 2) {
                write("a.csv", "b".repeat(400_000));
              }
              return 0;
            });

    assertThatThrownBy(() -> storage.fetch(file, scratch)).hasMessageContaining("changed after");
  }

  @Test
  void aPrefetchedObjectIsDownloadedOnce() {
    StoredFile file = write("a.csv", "rows");
    server().reset();
    Path copy;
    try (Storage.Prefetch unused = storage.prefetch(List.of(file), scratch)) {
      copy = storage.fetch(file, scratch);
      assertThat(storage.fetch(file, scratch)).isEqualTo(copy).hasContent("rows");
      assertThat(storage.move(file, scratch.resolve("moved").toString())).isTrue();
    }

    assertThat(server().count(Kind.READ)).isEqualTo(1);
    assertThat(copy).doesNotExist();
  }

  @Test
  void oneOfManyRivalsWinsAnEdit() {
    StoredFile seen = write("table.yml", "start");
    List<String> edits = IntStream.range(0, 8).mapToObj(each -> "edit " + each).toList();

    List<Boolean> won =
        Requests.map(edits, edit -> storage.put(seen.path(), Content.of(edit), seen));

    assertThat(won).containsOnlyOnce(true);
    assertThat(read("table.yml")).isEqualTo(edits.get(won.indexOf(true)));
  }

  @Test
  void aWriteThatIsSentAgainKnowsItsOwnBytes() {
    write("table.yml", "mine");

    assertThat(storage.put(root + "/table.yml", Content.of("mine"), null)).isTrue();
    assertThat(storage.put(root + "/table.yml", Content.of("ours"), null)).isFalse();
  }

  @Test
  void aRefusalNamesTheObject() {
    server().fail(Kind.WRITE, 403, 1);

    assertThatThrownBy(() -> write("a.csv", "rows"))
        .hasMessageStartingWith("Cannot write " + root + "/a.csv: ")
        .hasMessageEndingWith("Check the credentials and what they may do.")
        .hasCauseInstanceOf(AccessDeniedException.class);
  }

  @Test
  void aMissingBucketIsNotAnEmptyOne() {
    assertThatThrownBy(() -> storage.list(root.replace("bucket-", "absent-"), false))
        .isInstanceOfSatisfying(
            LadingException.class, e -> assertThat(e.fault()).isEqualTo(Fault.CONFIGURATION))
        .hasMessageEndingWith("Check the bucket's name.");
  }
}
