package imgest.media.picture;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the segments of a JPEG lie, as far as they can be followed.
 *
 * @param end after its end marker, or else after the last coded data
 */
record JpegStream(List<Segment> segments, int end, boolean isWhole) {
  static final int ADOBE = 0xee;
  static final int PROFILE = 0xe2;
  static final int START_OF_SCAN = 0xda;

  private static final int START_OF_IMAGE = 0xd8;
  private static final int END_OF_IMAGE = 0xd9;
  private static final int COMMENT = 0xfe;
  private static final int PROGRESSIVE_FRAME = 0xc2;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The start and the length are those of its content. */
  record Segment(int marker, int start, int length) {
    /** Says whether it starts a baseline, an extended or a progressive frame. */
    boolean isLossyFrame() {
      return marker <= PROGRESSIVE_FRAME;
    }

    ByteBuffer content(byte[] file) {
      return ByteBuffer.wrap(file, start, length).slice();
    }
  }

  /** Follows the JPEG that starts at this place. */
  static JpegStream walk(byte[] file, int start) {
    List<Segment> segments = new ArrayList<>();
    int end = start;
    for (int at = start + 2; at + 2 <= file.length && file[at] == (byte) 0xff; ) {
      int marker = file[at + 1] & 0xff;
      if (marker == END_OF_IMAGE) {
        return new JpegStream(segments, at + 2, end > start);
      }
      if (marker == 0xff) {
        at++;
        continue;
      }
      int length = at + 4 <= file.length ? ByteBuffer.wrap(file).getChar(at + 2) : 0;
      if (marker < 0xc0
          || marker == START_OF_IMAGE
          || length < 2
          || length > file.length - at - 2) {
        break;
      }
      segments.add(new Segment(marker, at + 4, length - 2));
      at += 2 + length;
      if (marker == START_OF_SCAN) {
        at = nextMarker(file, at);
        end = at;
      }
    }
    return new JpegStream(segments, end, false);
  }

  /** Passes over coded data, in which 0xFF is followed by zero or by a restart's number. */
  private static int nextMarker(byte[] file, int from) {
    int last = file.length - 1;
    for (int at = nextEscape(file, from, last); at < last; at = nextEscape(file, at + 1, last)) {
      if (file[at + 1] != 0 && file[at + 1] != (byte) 0xff && (file[at + 1] & 0xf8) != 0xd0) {
        return at;
      }
    }
    return file.length;
  }

  /** Returns the place of the next 0xFF, or else the limit. It looks at eight bytes at once. */
  static int nextEscape(byte[] file, int from, int limit) {
    int at = from;
    for (; at <= limit - Long.BYTES; at += Long.BYTES) {
      long bytes = (long) LONGS.get(file, at);
      long found = (~bytes - EACH_BYTE) & bytes & (EACH_BYTE << 7);
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < limit && file[at] != (byte) 0xff) {
      at++;
    }
    return at;
  }

  /**
   * Returns a whole progressive file with only the scans of its blocks' means, which are all that
   * an eighth of its size shows. It returns any other file as it is.
   */
  byte[] withoutDetail(byte[] file) {
    if (!isWhole || segments.stream().noneMatch(each -> each.marker() == PROGRESSIVE_FRAME)) {
      return file;
    }
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    int from = 0;
    for (Segment segment : segments) {
      int after = segment.start() + segment.length();
      // A scan's header ends with its first and last coefficients, and their precision.
      if (segment.marker() == START_OF_SCAN && file[after - 3] != 0) {
        kept.write(file, from, segment.start() - 4 - from);
        from = nextMarker(file, after);
      }
    }
    kept.write(file, from, end - from);
    return kept.toByteArray();
  }

  /**
   * Returns a copy in which the header's segments of one kind are comments, or the same array if it
   * has none. Like the decoders, it passes over stray bytes between segments.
   */
  static byte[] without(int marker, byte[] file) {
    byte[] copy = file;
    int at = nextMarker(file, 2);
    while (at + 4 <= file.length && (file[at + 1] & 0xff) != START_OF_SCAN) {
      if ((file[at + 1] & 0xff) == marker) {
        copy = copy == file ? file.clone() : copy;
        copy[at + 1] = (byte) COMMENT;
      }
      at = nextMarker(file, at + 2 + ByteBuffer.wrap(file).getChar(at + 2));
    }
    return copy;
  }
}
