package dev.lading.load;

import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The archived files that a slow writer may still have open, with the sizes that a run saw. */
final class LatelyArchived {
  private final Map<String, Long> sizes = new ConcurrentHashMap<>();

  void add(String path, long size) {
    if (!Locations.isUrl(path)) {
      sizes.put(path, size);
    }
  }

  boolean haveGrown(Storage storage) {
    return sizes.entrySet().stream()
        .anyMatch(
            seen ->
                storage
                    .find(seen.getKey())
                    .filter(now -> now.size() > seen.getValue())
                    .isPresent());
  }
}
