package imgest.source.table;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.io.TextInput;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A file that is a table, or a part of one.
 *
 * @param place where it is, as {@link Locations#text} gives it
 * @param table the key of the table: of this file, or of the folder that the user named
 * @param partition the columns that the names of its folders give, as in {@code category=pets}
 */
record TableFile(
    String place, Format format, Version stamp, String table, Map<String, String> partition)
    implements Serializable {
  /** The formats of tables, by the names of their files. */
  enum Format {
    PARQUET("parquet|parq|pq"),
    JSONL("(jsonl|ndjson|(?<=part-[^/]{1,99}\\.)json)(\\.gz)?"),
    CSV("(csv|tsv)(\\.gz)?");

    private final Pattern names;

    Format(String suffixes) {
      this.names = Pattern.compile("(?is).*\\.(" + suffixes + ")");
    }

    static Optional<Format> of(String name) {
      return Stream.of(values()).filter(format -> format.names.matcher(name).matches()).findFirst();
    }
  }

  long size() {
    return stamp.size();
  }

  /** It is read more than once, and piece by piece, so a change would splice two versions. */
  void requireUnchanged(Storage storage) {
    if (!storage.stamp(location()).equals(Optional.of(stamp))) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Cannot go on with %s: it changed while it was being read. Nothing was deleted. Run again."
              .formatted(place));
    }
  }

  Location location() {
    return Locations.of(place);
  }

  BufferedReader text(Charset encoding, Storage storage) {
    try {
      InputStream in = storage.stream(location(), 0, size());
      boolean gzipped = place.toLowerCase(Locale.ROOT).endsWith(".gz");
      return TextInput.reader(gzipped ? new GZIPInputStream(in) : in, encoding);
    } catch (IOException e) {
      throw FileEntry.unreadable(place, e);
    }
  }

  /** Gives a bare reason, such as "permission denied", the name of this file. */
  ImgestException explained(ImgestException error) {
    return error.getMessage().startsWith("Cannot ") || error.code() == ErrorCode.INTERRUPTED
        ? error
        : new ImgestException(
            error.code(),
            "Cannot read %s: %s. Check it, and run again.".formatted(place, error.getMessage()),
            error);
  }
}
