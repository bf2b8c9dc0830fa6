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

  private static final int START_OF_SCAN = 0xda;
  private static final int END_OF_IMAGE = 0xd9;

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
      own = new Exif(inBox(file, "CMT1").orientation(), inBox(file, "CMT2").capturedAt());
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

  /**
   * Follows a JPEG to its end, if it is whole and in colour. Sensor data is lossless, and masks are
   * grey.
   */
  private static Optional<Preview> previewAt(byte[] file, int start) {
    ByteBuffer in = ByteBuffer.wrap(file);
    int width = 0;
    int height = 0;
    boolean scanned = false;
    for (int at = start + 2; at + 2 <= file.length && file[at] == (byte) 0xff; ) {
      int marker = file[at + 1] & 0xff;
      if (marker == END_OF_IMAGE && scanned) {
        return Optional.of(new Preview(start, at + 2, width, height));
      }
      if (marker < 0xc0
          || marker == 0xd8
          || at + 10 > file.length
          || (marker == START_OF_SCAN && width == 0)) {
        break;
      }
      // These three start a baseline, an extended and a progressive frame.
      if (marker <= 0xc2 && file[at + 4] == 8 && file[at + 9] == 3) {
        height = in.getChar(at + 5);
        width = in.getChar(at + 7);
      }
      at += marker == 0xff ? 1 : 2 + in.getChar(at + 2);
      if (marker == START_OF_SCAN) {
        scanned = true;
        at = nextMarker(file, at);
      }
    }
    return Optional.empty();
  }

  /** Passes over coded data, in which 0xFF is followed by zero or by a restart's number. */
  private static int nextMarker(byte[] file, int from) {
    int at = from;
    while (at + 1 < file.length
        && (file[at] != (byte) 0xff || file[at + 1] == 0 || (file[at + 1] & 0xf8) == 0xd0)) {
      at++;
    }
    return at;
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    return preview.decode(framing, memory);
  }
}
