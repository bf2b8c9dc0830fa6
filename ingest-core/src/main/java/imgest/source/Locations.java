package imgest.source;

import imgest.api.Location;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What {@link FileNames} does for paths, for bucket addresses and URLs as well. */
public final class Locations {
  private Locations() {}

  /** Returns the absolute form, which is the key unless a path map changes it. */
  public static String text(Location location) {
    if (location instanceof Location.OnWeb web) {
      return web.url();
    }
    return location instanceof Location.Local local
        ? FileNames.text(local.path())
        : location.toString();
  }

  /** Takes what {@link #text} gave. */
  public static Location of(String text) {
    return text.startsWith("s3://") || Location.OnWeb.isAddress(text)
        ? Location.parse(text)
        : Location.of(FileNames.path(text));
  }

  /** Takes what a person or a script wrote. */
  public static Location typed(String text) {
    return isAddress(text) ? Location.parse(text) : Location.of(FileNames.typed(text));
  }

  /** Says whether a text names something in a bucket or on the web. */
  public static boolean isAddress(String text) {
    return Location.InBucket.isAddress(text) || Location.OnWeb.isAddress(text);
  }

  static List<Path> paths(List<Location> locations) {
    return locations.stream()
        .flatMap(
            each -> each instanceof Location.Local local ? Stream.of(local.path()) : Stream.empty())
        .toList();
  }

  static List<Location.InBucket> objects(List<Location> locations) {
    return locations.stream()
        .flatMap(
            each -> each instanceof Location.InBucket object ? Stream.of(object) : Stream.empty())
        .toList();
  }
}
