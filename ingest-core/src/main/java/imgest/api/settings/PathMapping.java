package imgest.api.settings;

import imgest.api.ImgestException;
import java.io.Serializable;
import java.nio.file.Path;

/** A folder of this machine, and the name under which its files are stored. */
public record PathMapping(PortablePath local, String stored) implements Serializable {
  static PathMapping parse(Setting<?> setting, String text) {
    // Folders such as day=1 are common, so among several "=" the one before a root counts.
    boolean single = text.indexOf('=') == text.lastIndexOf('=');
    String[] sides = text.split(single ? "=" : "=(?=/|[A-Za-z]\\w*:[/\\\\])", -1);
    if (sides.length != 2 || sides[0].isEmpty()) {
      throw ImgestException.invalid(
          "Cannot use %s %s. Write LOCAL=STORED, such as /mnt/photos=/Volumes/photos.",
          setting, text);
    }
    return new PathMapping(new PortablePath(Path.of(sides[0])), sides[1]);
  }

  static void check(Setting<?> setting, PathMapping mapping) {
    ValueType.requireFilled(setting, mapping.stored);
  }

  @Override
  public String toString() {
    return local + "=" + stored;
  }
}
