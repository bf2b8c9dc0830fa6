package imgest.media.video;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import imgest.api.ImgestException;
import imgest.media.Blob;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;

/**
 * Tells a video that is cut short, by the length that its container states. FFmpeg gives the frames
 * that are there, and no error. MPEG's transport and program streams state no length.
 */
final class Truncation {
  /** A fragmented MP4 has two boxes for every few seconds, and each look may be a request. */
  private static final int MAX_BOXES = 20_000;

  private static final Set<String> FIRST_BOXES =
      Set.of("ftyp", "moov", "mdat", "wide", "free", "skip");
  private static final Set<String> NEEDED_BOXES = Set.of("moov", "moof", "mdat");
  private static final String MATROSKA = "\32E\337\243";
  private static final String SEGMENT = "\30S\200g";
  private static final String ASF = "0&\262u\216f\317\21";
  private static final String ASF_FILE_PROPERTIES = "\241\334\253\214G\251\317\21";

  private Truncation() {}

  static void requireWhole(Blob file) {
    if (file.size() >= 16 && isCut(file)) {
      throw cutShort();
    }
  }

  /**
   * For a video whose frames end early. A download takes its full length at the start, as zeros.
   */
  static void requireWrittenEnd(Blob file) {
    byte[] end = file.range(Math.max(0, file.size() - 1024), 1024);
    if (Arrays.equals(end, new byte[end.length])) {
      throw cutShort();
    }
  }

  private static ImgestException cutShort() {
    return Demuxer.damaged(
        "the file is cut short (copy it again, or keep what is there with `ffmpeg -i OLD -c copy"
            + " NEW`)");
  }

  private static boolean isCut(Blob file) {
    byte[] bytes = Arrays.copyOf(file.range(0, 16 << 10), 17 << 10);
    String head = new String(bytes, ISO_8859_1);
    ByteBuffer little = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    if (FIRST_BOXES.contains(head.substring(4, 8))) {
      return lacksABox(file);
    }
    if (head.startsWith("RIFF")) {
      // A length that was never filled in is all ones, and a length may count its own header.
      return little.getInt(4) != -1 && Integer.toUnsignedLong(little.getInt(4)) > file.size();
    }
    if (head.startsWith(MATROSKA) && head.contains(SEGMENT)) {
      return segmentEnd(bytes, head.indexOf(SEGMENT) + SEGMENT.length()) > file.size();
    }
    if (head.startsWith(ASF) && head.contains(ASF_FILE_PROPERTIES)) {
      int at = head.indexOf(ASF_FILE_PROPERTIES);
      boolean broadcast = (bytes[at + 88] & 1) != 0;
      return !broadcast && little.getLong(at + 40) > file.size();
    }
    return head.startsWith("FLV") && lacksTheEndOfATag(file);
  }

  /** Walks an MP4's boxes. Anything may follow those that hold the video. */
  private static boolean lacksABox(Blob file) {
    boolean indexed = false;
    long at = 0;
    for (int boxes = 0; at + 16 <= file.size(); boxes++) {
      ByteBuffer header = ByteBuffer.wrap(Arrays.copyOf(file.range(at, 16), 16));
      String type = new String(header.array(), 4, 4, ISO_8859_1);
      // A length of 1 means that the real one follows, and 0 that the box runs to the end.
      long length =
          header.getInt(0) == 1 ? header.getLong(8) : Integer.toUnsignedLong(header.getInt(0));
      indexed |= type.equals("moov") || type.equals("meta");
      if (length < 8 || length > file.size() - at || boxes == MAX_BOXES) {
        return !indexed || (length > file.size() - at && NEEDED_BOXES.contains(type));
      }
      at += length;
    }
    return !indexed;
  }

  /**
   * Reads a length whose leading zero bits count its further bytes. All ones mean that it is
   * unknown.
   */
  private static long segmentEnd(byte[] head, int at) {
    int count = Math.min(8, Integer.numberOfLeadingZeros(head[at] & 0xff) - 23);
    long unknown = (1L << (7 * count)) - 1;
    long length = (ByteBuffer.wrap(head).getLong(at) >>> (8 * (8 - count))) & unknown;
    return length == unknown ? 0 : at + count + length;
  }

  /**
   * Each tag of an FLV is followed by its length, so a whole file's last bytes lead back to a tag.
   */
  private static boolean lacksTheEndOfATag(Blob file) {
    long length =
        Integer.toUnsignedLong(
            ByteBuffer.wrap(Arrays.copyOf(file.range(file.size() - 4, 4), 4)).getInt());
    if (length < 11 || length > file.size() - 4) {
      // Some writers leave the lengths at zero.
      return length != 0;
    }
    return !Set.of(8, 9, 18)
        .contains(Arrays.copyOf(file.range(file.size() - 4 - length, 1), 1)[0] & 0x1f);
  }
}
