package imgest.media.picture;

import java.nio.ByteBuffer;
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

  private static final int START_OF_IMAGE = 0xd8;
  private static final int END_OF_IMAGE = 0xd9;
  private static final int START_OF_SCAN = 0xda;

  /** The start and the length are those of its content. */
  record Segment(int marker, int start, int length) {
    /** Says whether it starts a baseline, an extended or a progressive frame. */
    boolean isLossyFrame() {
      return marker <= 0xc2;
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
    for (int at = from; at + 1 < file.length; at++) {
      if (file[at] == (byte) 0xff
          && file[at + 1] != 0
          && file[at + 1] != (byte) 0xff
          && (file[at + 1] & 0xf8) != 0xd0) {
        return at;
      }
    }
    return file.length;
  }

  /**
   * Returns a copy in which the segments of one kind are comments, or the same array if it has
   * none.
   */
  static byte[] without(int marker, byte[] file) {
    byte[] copy = file;
    for (Segment segment : walk(file, 0).segments()) {
      if (segment.marker() == marker) {
        copy = copy == file ? file.clone() : copy;
        copy[segment.start() - 3] = (byte) 0xfe;
      }
    }
    return copy;
  }
}
