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
  private static final int BLOCK_BYTES = 256;

  private static final int WINDOW_BYTES = 4096;

  /** So many stretches are sure to be among the 57 bits that one read gives. */
  private static final int STRETCHES = 3;

  private final byte[] file;
  private int next;
  private int intervals;

  /** The data that comes next, less the zero that follows each 0xFF in the file. */
  private final byte[] window = new byte[WINDOW_BYTES + BLOCK_BYTES];

  private boolean reachedMarker;

  /** The next bit of the window. */
  private int position;

  /** The bits in the window. */
  private int end;

  /** Takes where the coded data starts in the file. A marker must end it. */
  ScanReader(byte[] file, int start) {
    this.file = file;
    this.next = start;
  }

  /** Starts on the data up to the next marker. After the first, a restart marker must lead it. */
  void startInterval() throws IOException {
    if (intervals > 0) {
      require(file[next + 1] == (byte) (0xd0 + (intervals - 1) % 8));
      next += 2;
    }
    intervals++;
    position = 0;
    end = 0;
    reachedMarker = false;
  }

  private void fillWindow() {
    int size = end / Byte.SIZE - position / Byte.SIZE;
    System.arraycopy(window, position / Byte.SIZE, window, 0, size);
    while (!reachedMarker && size < WINDOW_BYTES) {
      int limit = Math.min(file.length, next + WINDOW_BYTES - size);
      int escape = JpegStream.nextEscape(file, next, limit);
      System.arraycopy(file, next, window, size, escape - next);
      size += escape - next;
      next = escape;
      if (file[next] == (byte) 0xff) {
        reachedMarker = file[next + 1] != 0;
        if (!reachedMarker) {
          window[size++] = (byte) 0xff;
          next += 2;
        }
      }
    }
    position %= Byte.SIZE;
    end = size * Byte.SIZE;
  }

  /** Requires that no whole byte is left over, as damage nearly always leaves some. */
  void endInterval() throws IOException {
    require(end - position < Byte.SIZE);
  }

  /** Fills the array with the change in the DC coefficient, and the first AC coefficients. */
  void readBlock(HuffmanTable dc, HuffmanTable ac, int[] first) throws IOException {
    if (end - position < BLOCK_BYTES * Byte.SIZE && !reachedMarker) {
      fillWindow();
    }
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
        bits <<= stretch & 0xff;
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
    return value - (((1 << size) - 1) & ~(int) (rest >> (Long.SIZE - 1)));
  }

  private long peek() {
    return (long) LONGS.get(window, position >> 3) << (position & 7);
  }

  private static void require(boolean sound) throws IOException {
    if (!sound) {
      throw new IOException("its coded data is invalid");
    }
  }
}
