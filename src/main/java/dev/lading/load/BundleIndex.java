package dev.lading.load;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lading.error.LadingException;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the parts of the zips and workbooks in a bucket, so that a kept one is not downloaded
 * by every run. Only the ledger says what is loaded, so losing this costs no more than downloads.
 */
final class BundleIndex {
  private final Storage storage;
  private final String path;
  private final Function<StoredFile, List<String>> lookInside;
  private final Map<String, List<String>> seen = new TreeMap<>();
  private @Nullable Map<String, List<String>> saved;
  private @Nullable StoredFile file;

  BundleIndex(Storage storage, String path, Function<StoredFile, List<String>> lookInside) {
    this.storage = storage;
    this.path = path;
    this.lookInside = lookInside;
  }

  List<String> partsOf(StoredFile bundle) {
    if (!Locations.isUrl(bundle.path())) {
      return lookInside.apply(bundle);
    }
    String key = bundle.path() + " " + bundle.size() + " " + bundle.version();
    List<String> known = saved().get(key);
    List<String> parts = known == null ? lookInside.apply(bundle) : known;
    // Finding none may be the fault of a moment, such as a full disk.
    if (!parts.isEmpty()) {
      seen.put(key, parts);
    }
    return parts;
  }

  /** Keeps the bundles that this run has asked about, and forgets the others. */
  void save() {
    if (saved == null || saved.equals(seen)) {
      return;
    }
    try {
      storage.put(path, output -> output.write(new ObjectMapper().writeValueAsBytes(seen)), file);
    } catch (LadingException e) {
      // The next run looks into them again.
    }
  }

  private Map<String, List<String>> saved() {
    if (saved == null) {
      saved = read();
    }
    return saved;
  }

  private Map<String, List<String>> read() {
    try {
      file = storage.find(path).orElse(null);
      return file == null
          ? Map.of()
          : new ObjectMapper().readValue(storage.read(file), new TypeReference<>() {});
    } catch (IOException | LadingException e) {
      return Map.of();
    }
  }
}
