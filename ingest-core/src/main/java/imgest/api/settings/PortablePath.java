package imgest.api.settings;

import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;

/** A path that can be serialised. It arrives absolute, since each process has its own folder. */
public record PortablePath(@SuppressWarnings("serial") Path path) implements Serializable {
  /** A URI keeps the bytes of a name that is not text. */
  private record Serial(URI uri) implements Serializable {
    private Object readResolve() {
      return new PortablePath(Path.of(uri));
    }
  }

  private Object writeReplace() {
    return new Serial(path.toUri());
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
