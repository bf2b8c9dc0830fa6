package imgest.io;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where this platform keeps a user's data. The XDG variables are honoured on every platform. */
public record UserFolders(Map<String, String> environment) {
  public Path data() {
    return variable("XDG_DATA_HOME").orElseGet(() -> platform(".local/share")).resolve("imgest");
  }

  public Path state() {
    return variable("XDG_STATE_HOME").orElseGet(() -> platform(".local/state")).resolve("imgest");
  }

  public Path cache() {
    return variable("XDG_CACHE_HOME").orElseGet(() -> home().resolve(".cache")).resolve("imgest");
  }

  public Path config() {
    return variable("XDG_CONFIG_HOME").orElseGet(() -> platform(".config")).resolve("imgest");
  }

  public Path home() {
    return variable("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
  }

  private Path platform(String onLinux) {
    String system = System.getProperty("os.name");
    if (system.startsWith("Windows")) {
      return variable("LOCALAPPDATA").orElseGet(() -> home().resolve("AppData/Local"));
    }
    return home().resolve(system.startsWith("Mac") ? "Library/Application Support" : onLinux);
  }

  private Optional<Path> variable(String name) {
    return Optional.ofNullable(environment.get(name)).map(Path::of).filter(Path::isAbsolute);
  }
}
