package imgest.media.picture;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads the first few coefficients of each block of a baseline JPEG's coded data. It passes over
 * the others several at a time, which is why it is faster than a library that decodes them all.
 */
final class ScanReader {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final int COEFFICIENTS = 64;
  private static final int MOST_DC_BITS = 11;

  /** Is more than a block can take, so that a read needs no check of its own. */
  private static final int PADDING = 256;

  /** So many stretches are sure to be among the 57 bits that one read gives. */
  private static final int STRETCHES = 3;

  private final byte[] file;
  private final byte[] data;
  private int next;
  private int intervals;
  private long position;
  private long end;

  /** Takes where the coded data starts in the file, and where a marker ends it. */
  ScanReader(byte[] file, int start, int end) {
    this.file = file;
    this.data = new byte[end - start + PADDING];
    this.next = start;
  }

  /** Takes the data up to the next marker, less the zero that follows each 0xFF in it. */
  void startInterval() throws IOException {
    if (intervals > 0) {
      require(file[next + 1] == (byte) (0xd0 + (intervals - 1) % 8));
      next += 2;
    }
    intervals++;
    int size = 0;
    while (true) {
      int escape = JpegStream.nextEscape(file, next);
      System.arraycopy(file, next, data, size, escape - next + 1);
      size += escape - next;
      next = escape;
      if (file[escape + 1] != 0) {
        break;
      }
      size++;
      next += 2;
    }
    position = 0;
    end = (long) size * Byte.SIZE;
  }

  /** Requires that no whole byte is left over, as damage nearly always leaves some. */
  void endInterval() throws IOException {
    require(end - position < Byte.SIZE);
  }

  /** Fills the array with the change in the DC coefficient, and the first AC coefficients. */
  void readBlock(HuffmanTable dc, HuffmanTable ac, int[] first) throws IOException {
    long bits = peek();
    int entry = dc.first(bits);
    require(entry != 0 && (entry & 0xff) <= MOST_DC_BITS);
    Arrays.fill(first, 0);
    first[0] = take(bits, entry);
    for (int index = 1; index < COEFFICIENTS; ) {
      index = index < first.length ? readOne(ac, index, first) : passOver(ac, index, first);
    }
    require(position <= end);
  }

  /** Returns the index of the coefficient after the next symbol's. */
  private int readOne(HuffmanTable ac, int index, int[] first) throws IOException {
    long bits = peek();
    int entry = ac.first(bits);
    require(HuffmanTable.isAc(entry));
    int value = take(bits, entry);
    if ((entry & 0xff) == HuffmanTable.END_OF_BLOCK) {
      return COEFFICIENTS;
    }
    int own = index + ((entry & 0xff) >> 4);
    require(own < COEFFICIENTS);
    if (own < first.length) {
      first[own] = value;
    }
    return own + 1;
  }

  /** Goes to the end of the block, or past a symbol that must be read alone. */
  private int passOver(HuffmanTable ac, int from, int[] first) throws IOException {
    int index = from;
    while (true) {
      long bits = peek();
      for (int i = 0; i < STRETCHES; i++) {
        int stretch = ac.stretch(bits);
        int further = index + ((stretch >> 8) & 127);
        // A full block has no end symbol, so this stretch might reach into the next.
        if (further >= COEFFICIENTS) {
          return readOne(ac, index, first);
        }
        index = further;
        position += stretch & 0xff;
        bits <<= stretch;
        if (stretch < 0) {
          return COEFFICIENTS;
        }
      }
    }
  }

  /** Moves past a code and its value, which is negative if its first bit is 0, and returns that. */
  private int take(long bits, int entry) {
    int size = entry & 15;
    long rest = bits << (entry >> 8);
    position += (entry >> 8) + size;
    int value = (int) (rest >>> 1 >>> (Long.SIZE - 1 - size));
    return value - (((1 << size) - 1) & ~(int) (rest >> -1));
  }

  private long peek() {
    return (long) LONGS.get(data, (int) (position >> 3)) << (position & 7);
  }

  private static void require(boolean sound) throws IOException {
    if (!sound) {
      throw new IOException("its coded data is invalid");
    }
  }
}
