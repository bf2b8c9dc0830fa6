package imgest.media.picture;

import com.drew.imaging.jpeg.JpegProcessingException;
import com.drew.imaging.jpeg.JpegSegmentData;
import com.drew.imaging.jpeg.JpegSegmentReader;
import com.drew.imaging.jpeg.JpegSegmentType;
import com.drew.lang.SequentialByteArrayReader;
import imgest.media.Framing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * Reads JPEG: at a reduced size with FFmpeg where that is enough, or else with TwelveMonkeys. What
 * follows the first picture, such as a gain map or an MPO's second view, is never looked at.
 */
final class JpegCodec implements Codec {
  /** Below this margin over the wanted size, a reduced decode loses detail that the model sees. */
  private static final double OVERSAMPLING = 1.5;

  private static final String ICC_TAG = "ICC_PROFILE\0";

  private final byte[] file;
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
    this.file = file;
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
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    int halvings =
        Math.min(
            ReducedJpegCodec.MAX_HALVINGS,
            Math.getExponent(header.shrinkFor(framing) / OVERSAMPLING));
    if (halvings >= 1 && (components == 1 || components == 3)) {
      long rgb = 3 * header.pixelsAt(1 << halvings);
      // FFmpeg holds the file twice, as it is and unescaped, and the picture in YUV and in RGB.
      memory.take(rgb, 2L * file.length + 2 * rgb + coefficientBytes);
      Optional<Picture> reduced = ReducedJpegCodec.decode(file, header, halvings);
      if (reduced.isPresent()) {
        return reduced.get();
      }
    }
    // To convert colours, the reader keeps the file's samples beside its picture.
    boolean converts = components == 4 || header.profile().length > 0;
    int step =
        ImageIoInput.reserve(header, (converts ? 16 : 8) * components, coefficientBytes, memory);
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.JPEG, file)) {
      return input.read(header, step, null, Header.NO_PROFILE);
    }
  }

  private static byte[] frame(JpegSegmentData segments) throws IOException {
    for (JpegSegmentType type :
        List.of(JpegSegmentType.SOF0, JpegSegmentType.SOF1, JpegSegmentType.SOF2)) {
      if (segments.containsSegment(type)) {
        return segments.getSegment(type);
      }
    }
    if (segments.containsSegment(JpegSegmentType.SOF9)
        || segments.containsSegment(JpegSegmentType.SOF10)) {
      throw ImageDecoder.unsupported("arithmetic-coded JPEG");
    }
    if (segments.containsSegment(JpegSegmentType.SOF3)) {
      throw ImageDecoder.unsupported("lossless JPEG");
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
    for (byte[] segment : segments.getSegments(JpegSegmentType.APP1)) {
      if (Bytes.has(segment, 0, Exif.TAG)) {
        return Exif.ofBlock(segment);
      }
    }
    return Exif.NONE;
  }

  private static byte[] profile(JpegSegmentData segments) {
    ByteArrayOutputStream profile = new ByteArrayOutputStream();
    for (byte[] segment : segments.getSegments(JpegSegmentType.APP2)) {
      // The tag is followed by the part's number and the count of parts.
      int start = ICC_TAG.length() + 2;
      if (Bytes.has(segment, 0, ICC_TAG) && segment.length > start) {
        profile.write(segment, start, segment.length - start);
      }
    }
    return profile.toByteArray();
  }
}
