package dev.lading.project;

import static java.util.Objects.requireNonNull;

import dev.lading.error.LadingException;
import dev.lading.storage.Locations;
import dev.lading.storage.StoredFile;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.NodeTuple;

/**
 * A project's variables. From the strongest: paths, options, the named env file, {@code
 * env.sl.yml}, dates, the process's environment.
 */
final class Variables implements Scope {
  private static final Map<String, String> DATE_PATTERNS =
      Map.of(
          "sl_date",
          "yyyyMMdd",
          "sl_datetime",
          "yyyyMMddHHmmss",
          "sl_year",
          "yyyy",
          "sl_month",
          "MM",
          "sl_day",
          "dd",
          "sl_hour",
          "HH",
          "sl_minute",
          "mm",
          "sl_second",
          "ss",
          "sl_milli",
          "SSS");

  private final ProjectRequest request;
  private final MetadataFiles files;
  private final Instant now;
  private final List<StoredFile> inactiveFiles;
  private final Map<String, String> paths = new HashMap<>();
  private ZoneId zone = ZoneOffset.UTC;
  private Scope base = Scope.EMPTY;
  private Scope named = Scope.EMPTY;
  private @Nullable Set<String> inactiveNames;

  Variables(ProjectRequest request, MetadataFiles files, Instant now) {
    this.request = request;
    this.files = files;
    this.now = now;
    paths.put("SL_ROOT", request.root());
    paths.put("SL_METADATA", files.home());
    Map<String, StoredFile> settings = new HashMap<>();
    files.list("").forEach(file -> settings.put(file.name(), file));
    StoredFile common = settings.remove("env.sl.yml");
    if (common != null) {
      base = envFile(common, this::seenFromBase);
    }
    String active = first("SL_ENV", request.options()::get, request.environment()::get, base);
    if (active != null && !active.isEmpty() && !active.equals("None")) {
      StoredFile own = settings.remove("env." + active + ".sl.yml");
      if (own == null) {
        throw LadingException.configuration(
            "SL_ENV is %1$s, but %2$s has no env.%1$s.sl.yml. Add that file, or unset SL_ENV."
                .formatted(active, files.home()));
      }
      named = envFile(own, this);
    }
    inactiveFiles =
        settings.values().stream().filter(file -> file.name().startsWith("env.")).toList();
  }

  /** Fixes a path, once the settings have decided it. */
  void setPath(String name, String location) {
    paths.put(name, location);
  }

  void setZone(ZoneId zone) {
    this.zone = zone;
  }

  /** As in Starlake, a name that only the env file of another environment has is empty. */
  @Override
  public @Nullable String find(String name) {
    String value = declared(name);
    return value == null && inactiveNames().contains(name) ? "" : value;
  }

  /** A variable that this environment really has. */
  @Nullable String declared(String name) {
    return first(
        name, paths::get, request.options()::get, named, base, this::ambient, this::defaultPath);
  }

  /** Values in env.sl.yml prefer the process to their siblings, as in Starlake. */
  private @Nullable String seenFromBase(String name) {
    return first(name, paths::get, request.options()::get, this::ambient, base, this::defaultPath);
  }

  private @Nullable String ambient(String name) {
    String pattern = DATE_PATTERNS.get(name);
    if (pattern != null) {
      return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(now.atZone(zone));
    }
    return switch (name) {
      case "sl_epoch_second" -> Long.toString(now.getEpochSecond());
      case "sl_epoch_milli" -> Long.toString(now.toEpochMilli());
      default -> request.environment().get(name);
    };
  }

  private @Nullable String defaultPath(String name) {
    return switch (name) {
      case "SL_DATASETS" -> Locations.join(request.root(), "datasets");
      case "SL_INCOMING" -> Locations.join(requireNonNull(declared("SL_DATASETS")), "incoming");
      default -> null;
    };
  }

  /** Values are worked out when asked for. Within its own value, a name means the weaker one. */
  private Scope envFile(StoredFile stored, Scope scope) {
    YamlFile file = files.read(stored, scope);
    Map<String, NodeTuple> entries = file.entries(Documents.body(file, "env"));
    Set<String> underWay = new HashSet<>();
    return name -> {
      NodeTuple entry = entries.get(name);
      if (entry == null || !underWay.add(name)) {
        return null;
      }
      try {
        return YamlFile.isNull(entry.getValueNode()) ? "" : file.text(entry.getValueNode());
      } finally {
        underWay.remove(name);
      }
    };
  }

  private Set<String> inactiveNames() {
    if (inactiveNames == null) {
      inactiveNames = new HashSet<>();
      for (StoredFile stored : inactiveFiles) {
        YamlFile file = files.read(stored, name -> "");
        inactiveNames.addAll(file.entries(Documents.body(file, "env")).keySet());
      }
    }
    return inactiveNames;
  }

  private static @Nullable String first(String name, Scope... scopes) {
    for (Scope scope : scopes) {
      String value = scope.find(name);
      if (value != null) {
        return value;
      }
    }
    return null;
  }
}
