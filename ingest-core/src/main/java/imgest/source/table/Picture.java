package imgest.source.table;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.source.FileNames;
import imgest.source.Locations;
import imgest.source.PathList;
import java.io.File;
import java.nio.file.Path;
import java.util.Base64;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** What a table's cell says about its row's picture. */
sealed interface Picture {
  /** The picture is in the cell. */
  @SuppressWarnings("ArrayRecordComponent")
  record Inline(byte[] bytes) implements Picture {}

  /** The picture is a file, an object or on the web. */
  record Elsewhere(Location location) implements Picture {}

  /** The row has none that could be read. */
  record Absent(String reason) implements Picture {}

  /** Reads a cell of the column with this name, in a file at this place. */
  static Picture of(@Nullable Object cell, String column, String file) {
    if (cell instanceof byte[] bytes && bytes.length > 0) {
      return new Inline(bytes);
    }
    if (cell == null || cell instanceof byte[] || Cells.isGap(cell)) {
      return new Absent("its %s is empty".formatted(column));
    }
    try {
      return cell instanceof String text
          ? ofText(text.strip(), file)
          : new Absent("its %s is neither a path, a URL nor bytes".formatted(column));
    } catch (IllegalArgumentException | ImgestException e) {
      return new Absent("its %s is no path, http(s) URL or s3:// address".formatted(column));
    }
  }

  private static Picture ofText(String text, String file) {
    if (Locations.isAddress(text)) {
      return new Elsewhere(Location.parse(text));
    }
    if (text.startsWith("data:") && text.contains(";base64,")) {
      return new Inline(Base64.getMimeDecoder().decode(text.substring(text.indexOf(',') + 1)));
    }
    // Shops' exports leave the scheme out, as their pages do.
    if (text.startsWith("//")) {
      return new Elsewhere(new Location.OnWeb("https:" + text));
    }
    if (text.startsWith("file:/")) {
      return new Elsewhere(Location.of(Path.of(PathList.uri(text))));
    }
    // A URL without its scheme is no path, and its query must not show in messages as one.
    if (text.contains("://") || text.matches("(?s)[\\w-]+(\\.[\\w-]+)+/[^?]*\\?.*=.*")) {
      throw new IllegalArgumentException();
    }
    if (new File(text).isAbsolute()) {
      return new Elsewhere(Location.of(FileNames.typed(text)));
    }
    String beside =
        file.substring(0, Math.max(file.lastIndexOf('/'), file.lastIndexOf(File.separatorChar)) + 1)
            + text.replace('\\', '/').replaceAll("//+", "/");
    if (Locations.of(beside) instanceof Location.InBucket object) {
      String key = FilenameUtils.normalize(object.key(), true);
      return new Elsewhere(
          new Location.InBucket(object.bucket(), requireNonNullElse(key, object.key())));
    }
    return new Elsewhere(Locations.of(beside));
  }
}
