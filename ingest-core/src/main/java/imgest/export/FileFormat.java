package imgest.export;

import imgest.api.Location;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The single-file formats, each named for its suffix. */
enum FileFormat {
  PARQUET,
  JSONL,
  CSV,
  NPY;

  static Optional<FileFormat> of(Location place) {
    String name = place.toString().toUpperCase(Locale.ROOT);
    return Arrays.stream(values()).filter(format -> name.endsWith("." + format)).findFirst();
  }
}
