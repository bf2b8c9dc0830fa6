package imgest.media.picture;

import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Directory;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import imgest.media.CaptureTime;
import java.time.LocalDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The two EXIF tags that imgest uses. Damaged EXIF never fails a picture. */
record Exif(Orientation orientation, @Nullable LocalDateTime capturedAt) {
  static final Exif NONE = new Exif(Orientation.UPRIGHT, null);
  static final String TAG = "Exif\0\0";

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

    Integer code = main == null ? null : main.getInteger(ExifDirectoryBase.TAG_ORIENTATION);
    // A RAW file has several directories of the camera's kind, and only one has the time.
    String time =
        metadata.getDirectoriesOfType(ExifDirectoryBase.class).stream()
            .map(directory -> directory.getString(ExifDirectoryBase.TAG_DATETIME_ORIGINAL))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return new Exif(
        Orientation.ofExif(code == null ? 1 : code), time == null ? null : CaptureTime.parse(time));
  }
}
