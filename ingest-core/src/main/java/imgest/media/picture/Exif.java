package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Directory;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import com.drew.metadata.xmp.XmpDirectory;
import com.drew.metadata.xmp.XmpReader;
import imgest.media.CaptureTime;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a file says that it is turned, and when it was taken. Damaged metadata never fails a picture.
 *
 * @param turn null if the file does not say
 * @param edited the time of its last change, which stands in where there is no other
 */
record Exif(
    @Nullable Orientation turn, @Nullable LocalDateTime taken, @Nullable LocalDateTime edited) {
  static final Exif NONE = new Exif(null, null, null);
  static final String TAG = "Exif\0\0";

  private static final String XMP_TURN = "tiff:Orientation";
  private static final List<String> XMP_TIMES =
      List.of("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate");
  private static final Pattern IN_XMP =
      Pattern.compile(":(Orientation|DateTimeOriginal|DateCreated|CreateDate)\\b");

  Orientation orientation() {
    return requireNonNullElse(turn, Orientation.UPRIGHT);
  }

  @Nullable LocalDateTime capturedAt() {
    return taken != null ? taken : edited;
  }

  /** Returns the same times, with the turn that another place gives. */
  Exif turned(@Nullable Orientation other) {
    return new Exif(other, taken, edited);
  }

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
    return new Exif(
        code == null ? null : Orientation.ofExif(code),
        time(
            metadata,
            ExifDirectoryBase.TAG_DATETIME_ORIGINAL,
            ExifDirectoryBase.TAG_DATETIME_DIGITIZED),
        time(metadata, ExifDirectoryBase.TAG_DATETIME));
  }

  /**
   * Looks in every directory, since writers put a time in the wrong one, and RAW files have
   * several.
   */
  private static @Nullable LocalDateTime time(Metadata metadata, Integer... tags) {
    return firstTime(
        Stream.of(tags)
            .flatMap(
                tag ->
                    metadata.getDirectoriesOfType(ExifDirectoryBase.class).stream()
                        .map(each -> each.getString(tag))));
  }

  private static @Nullable LocalDateTime firstTime(Stream<@Nullable String> texts) {
    return texts
        .filter(Objects::nonNull)
        .map(CaptureTime::parse)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Takes what EXIF has left open from an XMP packet, if the file has one. */
  Exif orXmp(byte @Nullable [] packet) {
    if (packet == null
        || (turn != null && taken != null)
        || !IN_XMP.matcher(new String(packet, ISO_8859_1)).find()) {
      return this;
    }
    Metadata metadata = new Metadata();
    Map<String, String> stated;
    try {
      new XmpReader().extract(new String(packet, UTF_8).replace("\0", ""), metadata);
      XmpDirectory xmp = metadata.getFirstDirectoryOfType(XmpDirectory.class);
      stated = xmp == null ? Map.of() : xmp.getXmpProperties();
    } catch (RuntimeException e) {
      return this;
    }
    String code = stated.getOrDefault(XMP_TURN, "").strip();
    return new Exif(
        turn == null && code.matches("[1-8]") ? Orientation.ofExif(Integer.parseInt(code)) : turn,
        taken != null ? taken : firstTime(XMP_TIMES.stream().map(stated::get)),
        edited);
  }
}
