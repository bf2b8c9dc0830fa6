package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a camera's RAW file by its largest JPEG preview. Makers keep previews in many places, so it
 * looks for them through the whole file. A preview may lack the orientation and the time, so those
 * are the RAW file's own.
 */
final class RawCodec implements Codec {
  /**
   * The least length of a usable preview's longer side. Most files also have a thumbnail of 160.
   */
  private static final int LEAST_SIDE = 256;

  /** Canon's CR3 has its EXIF in boxes within so many bytes of its start. */
  private static final int CR3_HEADER_BYTES = 64 << 10;

  private final JpegCodec preview;
  private final Header header;

  private record Preview(int start, int end, int width, int height) {}

  private RawCodec(byte[] file, @Nullable Exif own, Set<Long> sensorData) throws IOException {
    Preview largest =
        previews(file).stream()
            .filter(found -> !sensorData.contains((long) found.start()))
            .max(Comparator.comparingLong(found -> (long) found.width() * found.height()))
            .filter(found -> Math.max(found.width(), found.height()) >= LEAST_SIDE)
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.BAD_IMAGE,
                        "this RAW file has no whole JPEG preview of %s pixels or more (export it as a JPEG)"
                            .formatted(LEAST_SIDE)));
    this.preview = new JpegCodec(Arrays.copyOfRange(file, largest.start(), largest.end()));
    Header stated = preview.header();
    this.header =
        new Header(
            stated.width(),
            stated.height(),
            requireNonNullElse(own, stated.exif()),
            stated.profile());
  }

  /** For a format that passes for a TIFF. A lossy DNG keeps its sensor's data in JPEGs too. */
  static RawCodec of(TiffFile file) throws IOException {
    Set<Long> sensorData = new HashSet<>();
    for (TiffDirectory top : file.directories) {
      Stream.concat(Stream.of(top), top.children().stream())
          .filter(TiffDirectory::holdsSensorData)
          .flatMap(
              data ->
                  Stream.of(
                      data.numbers(TIFF.TAG_TILE_OFFSETS), data.numbers(TIFF.TAG_STRIP_OFFSETS)))
          .flatMapToLong(Arrays::stream)
          .forEach(sensorData::add);
    }
    return new RawCodec(file.bytes, file.exif, sensorData);
  }

  /** For a format with a signature of its own. RAF and RW2 keep their EXIF in the preview. */
  static RawCodec of(byte[] file) throws IOException {
    Exif own = null;
    if (Bytes.has(file, 4, "ftyp")) {
      own = inBox(file, "CMT2").turned(inBox(file, "CMT1").turn());
    } else if (Stream.of("II*", "IIR", "MMO").anyMatch(start -> Bytes.has(file, 0, start))) {
      own = Exif.read(file, 0);
    }
    return new RawCodec(file, own, Set.of());
  }

  private static Exif inBox(byte[] file, String type) {
    int at = new String(file, 0, Math.min(file.length, CR3_HEADER_BYTES), ISO_8859_1).indexOf(type);
    return at < 0 ? Exif.NONE : Exif.read(file, at + type.length());
  }

  private static List<Preview> previews(byte[] file) {
    List<Preview> found = new ArrayList<>();
    for (int at = 0; at + 3 < file.length; at++) {
      if (file[at] == (byte) 0xff && file[at + 1] == (byte) 0xd8 && file[at + 2] == (byte) 0xff) {
        previewAt(file, at).ifPresent(found::add);
      }
    }
    return found;
  }

  /** Takes a JPEG that is whole and in colour. Sensor data is lossless, and masks are grey. */
  private static Optional<Preview> previewAt(byte[] file, int start) {
    JpegStream jpeg = JpegStream.walk(file, start);
    ByteBuffer in = ByteBuffer.wrap(file);
    return jpeg.segments().stream()
        .filter(segment -> jpeg.isWhole() && segment.isLossyFrame() && segment.length() > 5)
        .map(JpegStream.Segment::start)
        .filter(at -> file[at] == 8 && file[at + 5] == 3)
        .findFirst()
        .map(at -> new Preview(start, jpeg.end(), in.getChar(at + 3), in.getChar(at + 1)));
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    return preview.decode(framing, backdrop, memory);
  }

  @Override
  public boolean holdsMore() {
    return true;
  }
}
