package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads fields from a file's bytes. */
final class Bytes {
  private Bytes() {}

  /** Whether the text, one byte a character, stands at the offset. */
  static boolean has(byte[] bytes, int offset, String text) {
    int end = offset + text.length();
    return end <= bytes.length
        && Arrays.equals(bytes, offset, end, text.getBytes(ISO_8859_1), 0, text.length());
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads a four-character code. */
  static String code(ByteBuffer in) {
    return new String(copy(take(in, 4)), ISO_8859_1);
  }

  /** Reads a big-endian number of up to eight bytes. */
  static long unsigned(ByteBuffer in, int size) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value = value << 8 | (in.get() & 0xff);
    }
    return value;
  }

  /** Moves past the next bytes, and returns a view of them. */
  static ByteBuffer take(ByteBuffer in, long length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer part = in.slice(in.position(), (int) length).order(in.order());
    in.position(in.position() + (int) length);
    return part;
  }

  static void skip(ByteBuffer in, long length) {
    take(in, length);
  }

  static byte[] copy(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(in.position(), bytes);
    return bytes;
  }
}
