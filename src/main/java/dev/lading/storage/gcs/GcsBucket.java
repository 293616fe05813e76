package dev.lading.storage.gcs;

import static java.util.Objects.requireNonNullElse;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.AbstractInputStreamContent;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.api.services.storage.model.Objects;
import com.google.api.services.storage.model.RewriteResponse;
import com.google.api.services.storage.model.StorageObject;
import dev.lading.storage.Bucket;
import dev.lading.storage.Payload;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A bucket of Google Cloud Storage. An object's version is its generation. */
public final class GcsBucket implements Bucket {
  private static final String FIELDS = "name,size,timeCreated,generation";
  private static final long ABSENT = 0;

  private final String name;
  private final Storage.Objects objects;

  public GcsBucket(String name, Map<String, String> variables, @Nullable String accessToken) {
    String emulator = variables.getOrDefault("STORAGE_EMULATOR_HOST", "");
    Storage.Builder builder =
        new Storage.Builder(
                new NetHttpTransport(),
                GsonFactory.getDefaultInstance(),
                GcsRequests.of(accessToken, !emulator.isEmpty()))
            .setApplicationName("lading");
    if (!emulator.isEmpty()) {
      builder.setRootUrl(emulator.contains("://") ? emulator : "http://" + emulator);
    }
    this.name = name;
    this.objects = builder.build().objects();
  }

  @Override
  public Page list(String prefix, boolean recursive, @Nullable String next) throws IOException {
    Objects page =
        objects
            .list(name)
            .setPrefix(prefix)
            .setDelimiter(recursive ? null : "/")
            .setPageToken(next)
            .setFields("nextPageToken,prefixes,items(" + FIELDS + ")")
            .execute();
    List<StorageObject> items = requireNonNullElse(page.getItems(), List.of());
    return new Page(
        items.stream().map(GcsBucket::entry).toList(),
        requireNonNullElse(page.getPrefixes(), List.of()),
        page.getNextPageToken());
  }

  @Override
  public Optional<Entry> find(String key) throws IOException {
    return Optional.of(entry(objects.get(name, key).setFields(FIELDS).execute()));
  }

  @Override
  public InputStream open(Entry object, long start, long end) throws IOException {
    Storage.Objects.Get request =
        objects.get(name, object.key()).setIfGenerationMatch(generation(object));
    // An object with a Content-Encoding would else be unpacked, and not have its listed size.
    request.setReturnRawInputStream(true);
    request
        .getRequestHeaders()
        .setAcceptEncoding("gzip")
        .setRange("bytes=" + start + "-" + (end - 1));
    return request.set("alt", "media").executeAsInputStream();
  }

  @Override
  public void upload(String key, Payload content, @Nullable String version) throws IOException {
    Storage.Objects.Insert request =
        objects
            .insert(name, null, new Media(content))
            .setName(key)
            .setIfGenerationMatch(version == null ? ABSENT : Long.parseLong(version));
    request.setDisableGZipContent(true);
    request.getMediaHttpUploader().setDirectUploadEnabled(true);
    request.execute();
  }

  @Override
  public boolean copy(Entry object, String key) throws IOException {
    RewriteResponse progress = new RewriteResponse().setDone(false);
    while (!progress.getDone()) {
      progress =
          objects
              .rewrite(name, object.key(), name, key, null)
              .setIfSourceGenerationMatch(generation(object))
              .setIfGenerationMatch(ABSENT)
              .setRewriteToken(progress.getRewriteToken())
              .execute();
    }
    return true;
  }

  @Override
  public void delete(Entry object) throws IOException {
    objects.delete(name, object.key()).setIfGenerationMatch(generation(object)).execute();
  }

  @Override
  public Failure explain(Exception failure) {
    if (!(failure instanceof HttpResponseException answer)) {
      return new Failure(Failure.NO_ANSWER, String.valueOf(failure.getMessage()));
    }
    String words =
        answer instanceof GoogleJsonResponseException json && json.getDetails() != null
            ? json.getDetails().getMessage()
            : answer.getStatusMessage();
    return Failure.answered(answer.getStatusCode(), words);
  }

  private static final class Media extends AbstractInputStreamContent {
    private final Payload payload;

    Media(Payload payload) {
      super("application/octet-stream");
      this.payload = payload;
    }

    @Override
    public InputStream getInputStream() {
      return payload.open();
    }

    @Override
    public long getLength() {
      return payload.size();
    }

    @Override
    public boolean retrySupported() {
      return true;
    }
  }

  /** A new generation has a new creation time, where {@code updated} follows labels too. */
  private static Entry entry(StorageObject object) {
    return new Entry(
        object.getName(),
        object.getSize().longValueExact(),
        Instant.ofEpochMilli(object.getTimeCreated().getValue()),
        object.getGeneration().toString());
  }

  private static long generation(Entry object) {
    return Long.parseLong(object.version());
  }
}
