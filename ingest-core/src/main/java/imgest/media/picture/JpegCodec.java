package imgest.media.picture;

import com.drew.imaging.jpeg.JpegProcessingException;
import com.drew.imaging.jpeg.JpegSegmentData;
import com.drew.imaging.jpeg.JpegSegmentReader;
import com.drew.imaging.jpeg.JpegSegmentType;
import com.drew.lang.SequentialByteArrayReader;
import imgest.media.Framing;
import imgest.media.Pixels;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads JPEG: at a reduced size where that is enough, or else with TwelveMonkeys. What follows the
 * first picture, such as a gain map or an MPO's second view, is never looked at.
 */
final class JpegCodec implements Codec {
  /** Below this margin over the wanted size, a reduced decode loses detail that the model sees. */
  private static final double OVERSAMPLING = 1.5;

  private static final String ICC_TAG = "ICC_PROFILE\0";

  private static final String XMP_TAG = "http://ns.adobe.com/xap/1.0/\0";

  /** Some cameras end their data a block or two early, which loses nothing worth a failure. */
  private static final int HARMLESS_GREY = 32;

  private final byte[] file;
  private final boolean lossless;
  private final Header header;
  private final int components;
  private final long coefficientBytes;

  JpegCodec(byte[] file) throws IOException {
    JpegSegmentData segments;
    try {
      segments = JpegSegmentReader.readSegments(new SequentialByteArrayReader(file), null);
    } catch (JpegProcessingException e) {
      throw new IOException(e);
    }
    // Bits a sample, height, width, the count of components, and three bytes for each.
    ByteBuffer frame = ByteBuffer.wrap(frame(segments));
    if (frame.get(0) != 8) {
      throw ImageDecoder.unsupported(frame.get(0) + "-bit JPEG");
    }
    this.file =
        deniesItsColours(segments, frame) ? JpegStream.without(JpegStream.ADOBE, file) : file;
    this.lossless = segments.containsSegment(JpegSegmentType.SOF3);
    this.header = new Header(frame.getChar(3), frame.getChar(1), exif(segments), profile(segments));
    this.components = frame.get(5);
    // A progressive file is decoded from all its coefficients at once, whatever size is wanted.
    boolean progressive = segments.containsSegment(JpegSegmentType.SOF2);
    this.coefficientBytes = progressive ? (long) (2 * samplesPerPixel(frame) * header.pixels()) : 0;
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    int halvings =
        Math.min(
            ReducedJpegCodec.MAX_HALVINGS,
            Math.getExponent(header.shrinkFor(framing) / OVERSAMPLING));
    if (halvings >= 1 && !lossless && (components == 1 || components == 3)) {
      long rgb = 3 * header.pixelsAt(1 << halvings);
      // FFmpeg holds the file twice, as it is and unescaped, and the picture in YUV and in RGB.
      memory.take(rgb, 2L * file.length + 2 * rgb + coefficientBytes);
      Optional<Picture> reduced = ReducedJpegCodec.decode(file, header, halvings);
      if (reduced.isPresent()) {
        return reduced.get();
      }
    }
    // To convert colours, the reader keeps the file's samples beside its picture.
    boolean converts = components == 4 || (header.profile().length > 0 && !putsOffProfile());
    int step =
        ImageIoInput.reserve(header, (converts ? 16 : 8) * components, coefficientBytes, memory);
    try {
      return read(file, step);
    } catch (EOFException e) {
      throw e;
    } catch (IOException e) {
      // Some phones write a video in place of the end marker.
      JpegStream stream = JpegStream.walk(file, 0);
      if (stream.isWhole() || stream.end() == 0) {
        throw e;
      }
      return read(
          ArrayUtils.addAll(Arrays.copyOf(file, stream.end()), (byte) 0xff, (byte) 0xd9), step);
    }
  }

  /** Says whether a profile is hidden from the reader. For RGB it costs less after resizing. */
  private boolean putsOffProfile() {
    return components == 3;
  }

  private Picture read(byte[] bytes, int step) throws IOException {
    byte[] putOff = putsOffProfile() ? header.profile() : Header.NO_PROFILE;
    byte[] shown = putOff.length == 0 ? bytes : JpegStream.without(JpegStream.PROFILE, bytes);
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.JPEG, shown)) {
      Picture picture = input.read(header, step, Backdrop.WHITE, null, putOff);
      // libjpeg gives only its first warning, so a harmless one may hide that of lost data.
      if (input.warnedOf("instead of RST")
          || input.warnedOf("bad Huffman code")
          || (input.hasWarned() && endsInGrey(picture.pixels()))) {
        throw new IOException("part of its data is lost");
      }
      return picture;
    }
  }

  /**
   * libjpeg paints what it has no data for in middle grey, which a colour profile may shift a
   * little.
   */
  private static boolean endsInGrey(Pixels picture) {
    byte[] rgb = picture.rgb();
    int last = rgb[rgb.length - 1] & 0xff;
    return Math.abs(last - 128) < 24
        && IntStream.range(
                Math.max(0, rgb.length - 3 * Math.min(picture.width(), HARMLESS_GREY + 16)),
                rgb.length)
            .allMatch(at -> Math.abs((rgb[at] & 0xff) - last) <= 1);
  }

  /**
   * Says whether Adobe's segment calls the samples RGB although JFIF's says YCbCr, which is what
   * they are.
   */
  private static boolean deniesItsColours(JpegSegmentData segments, ByteBuffer frame) {
    byte[] jfif = segments.getSegment(JpegSegmentType.APP0);
    byte[] adobe = segments.getSegment(JpegSegmentType.APPE);
    return jfif != null
        && Bytes.has(jfif, 0, "JFIF")
        && adobe != null
        && adobe.length >= 12
        && adobe[11] == 0
        && frame.get(5) == 3
        && frame.get(6) != 'R';
  }

  private static byte[] frame(JpegSegmentData segments) throws IOException {
    for (JpegSegmentType type :
        List.of(
            JpegSegmentType.SOF0,
            JpegSegmentType.SOF1,
            JpegSegmentType.SOF2,
            JpegSegmentType.SOF3)) {
      if (segments.containsSegment(type)) {
        return segments.getSegment(type);
      }
    }
    if (segments.containsSegment(JpegSegmentType.SOF9)
        || segments.containsSegment(JpegSegmentType.SOF10)) {
      throw ImageDecoder.unsupported("arithmetic-coded JPEG");
    }

    throw new IOException("it has no baseline or progressive frame");
  }

  private static double samplesPerPixel(ByteBuffer frame) {
    int total = 0;
    int most = 1;
    for (int component = 0; component < frame.get(5); component++) {
      int factors = frame.get(7 + 3 * component) & 0xff;
      int blocks = (factors >> 4) * (factors & 15);
      total += blocks;
      most = Math.max(most, blocks);
    }
    return (double) total / most;
  }

  private static Exif exif(JpegSegmentData segments) {
    byte[] exif = tagged(segments, Exif.TAG);
    return (exif == null ? Exif.NONE : Exif.ofBlock(exif)).orXmp(tagged(segments, XMP_TAG));
  }

  private static byte @Nullable [] tagged(JpegSegmentData segments, String tag) {
    for (byte[] segment : segments.getSegments(JpegSegmentType.APP1)) {
      if (Bytes.has(segment, 0, tag)) {
        return Arrays.copyOfRange(segment, tag.length(), segment.length);
      }
    }
    return null;
  }

  private static byte[] profile(JpegSegmentData segments) {
    // The tag is followed by the part's number and the count of parts.
    int start = ICC_TAG.length() + 2;
    ByteArrayOutputStream profile = new ByteArrayOutputStream();
    StreamSupport.stream(segments.getSegments(JpegSegmentType.APP2).spliterator(), false)
        .filter(part -> Bytes.has(part, 0, ICC_TAG) && part.length > start)
        .sorted(Comparator.comparingInt(part -> part[ICC_TAG.length()] & 0xff))
        .forEach(part -> profile.write(part, start, part.length - start));
    return profile.toByteArray();
  }
}
