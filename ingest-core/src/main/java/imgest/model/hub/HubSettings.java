package imgest.model.hub;

import imgest.api.ImgestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment, read as {@code huggingface_hub} reads it, except that empty means unset. */
final class HubSettings {
  private static final Set<String> TRUE_VALUES = Set.of("1", "ON", "YES", "TRUE");
  private static final Pattern VARIABLE_REFERENCE = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)})");
  private static final double LONGEST_TIMEOUT_SECONDS = 3600;

  private final Map<String, String> environment;

  HubSettings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  Map<String, String> environment() {
    return environment;
  }

  /** Returns the value of the first of these variables that is set. */
  Optional<String> variable(String... names) {
    for (String name : names) {
      String value = environment.getOrDefault(name, "").strip();
      if (!value.isEmpty()) {
        return Optional.of(value);
      }
    }
    return Optional.empty();
  }

  Path cacheFolder() {
    return path("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE").orElseGet(() -> home().resolve("hub"));
  }

  boolean isOffline() {
    return variable("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")
        .filter(value -> TRUE_VALUES.contains(value.toUpperCase(Locale.ROOT)))
        .isPresent();
  }

  String endpoint() {
    return variable("HF_ENDPOINT").orElse("https://huggingface.co");
  }

  Optional<String> token() {
    Optional<String> token = variable("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN").or(this::savedToken);
    if (token.isPresent() && !token.get().matches("\\p{Graph}+")) {
      throw Failures.cannot(
          "use the Hugging Face token",
          "it has spaces or characters outside ASCII",
          "Copy it again into HF_TOKEN or the token file");
    }
    return token;
  }

  Duration timeout(String name, int defaultSeconds) {
    double seconds =
        variable(name)
            .filter(value -> value.matches("\\d+(\\.\\d+)?"))
            .map(Double::valueOf)
            .orElse((double) defaultSeconds);
    return Duration.ofMillis((long) (1000 * Math.min(seconds, LONGEST_TIMEOUT_SECONDS)));
  }

  private Optional<String> savedToken() {
    Path file = path("HF_TOKEN_PATH").orElseGet(() -> home().resolve("token"));
    // In a shared HF_HOME the file may be someone else's; public models need no token.
    if (!Files.isReadable(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(Files.readString(file).strip()).filter(token -> !token.isEmpty());
    } catch (IOException e) {
      throw Failures.cannot(
          "read the token in " + file, ImgestException.reason(e), "Remove it, or set HF_TOKEN");
    }
  }

  private Path home() {
    Path caches = path("XDG_CACHE_HOME").orElseGet(() -> Path.of(userHome(), ".cache"));
    return path("HF_HOME").orElse(caches.resolve("huggingface")).toAbsolutePath();
  }

  // Python goes by HOME, which in a container often differs from the JVM's user.home.
  private String userHome() {
    return variable("USERPROFILE", "HOME").orElse(System.getProperty("user.home"));
  }

  private Optional<Path> path(String... names) {
    return variable(names).map(value -> Path.of(expand(value)).toAbsolutePath());
  }

  private String expand(String value) {
    boolean inHome = value.equals("~") || value.startsWith("~/");
    return VARIABLE_REFERENCE
        .matcher(inHome ? userHome() + value.substring(1) : value)
        .replaceAll(
            reference -> {
              String name = reference.group(reference.group(1) != null ? 1 : 2);
              return Matcher.quoteReplacement(variable(name).orElse(reference.group()));
            });
  }
}
