package imgest.media.picture;

import static java.util.Objects.requireNonNullElse;

import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Directory;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import com.drew.metadata.exif.ExifSubIFDDirectory;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The two EXIF tags that imgest uses. Damaged EXIF never fails a picture. */
record Exif(Orientation orientation, @Nullable LocalDateTime capturedAt) {
  static final Exif NONE = new Exif(Orientation.UPRIGHT, null);
  static final String TAG = "Exif\0\0";

  /** The standard has colons in the date; editors also write dashes, slashes and a T. */
  private static final Pattern TIME =
      Pattern.compile("\\s*(\\d{4})\\D(\\d\\d)\\D(\\d\\d)\\D(\\d\\d)\\D(\\d\\d)(?:\\D(\\d\\d))?");

  /** Reads a TIFF structure, with or without the tag that precedes it in a JPEG. */
  static Exif ofBlock(byte[] block) {
    return read(block, Bytes.has(block, 0, TAG) ? TAG.length() : 0);
  }

  /** Reads the TIFF structure that starts at the offset. */
  static Exif read(byte[] bytes, int offset) {
    Metadata metadata = new Metadata();
    try {
      new ExifReader().extract(new ByteArrayReader(bytes, offset), metadata, 0);
    } catch (RuntimeException e) {
      // Makers' notes are often broken; the tags read before them still count.
      return of(metadata);
    }
    return of(metadata);
  }

  private static Exif of(Metadata metadata) {
    Directory main = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
    Directory camera = metadata.getFirstDirectoryOfType(ExifSubIFDDirectory.class);
    Integer code = main == null ? null : main.getInteger(ExifDirectoryBase.TAG_ORIENTATION);
    String time = camera == null ? null : camera.getString(ExifDirectoryBase.TAG_DATETIME_ORIGINAL);
    return new Exif(Orientation.ofExif(code == null ? 1 : code), time == null ? null : time(time));
  }

  static @Nullable LocalDateTime time(String text) {
    Matcher match = TIME.matcher(text);
    if (!match.lookingAt()) {
      return null;
    }
    int[] parts =
        IntStream.rangeClosed(1, 6)
            .map(group -> Integer.parseInt(requireNonNullElse(match.group(group), "0")))
            .toArray();
    try {
      return parts[0] == 0
          ? null
          : LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
