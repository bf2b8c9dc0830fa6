package imgest.media.picture;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One of a JPEG's Huffman codes, as tables that take the next bits of the data. A symbol gives the
 * number of zeros before a coefficient, and the number of bits of its value, which follow the code.
 */
final class HuffmanTable {
  /** How many bits {@link #stretch} looks at. */
  static final int STRETCH_BITS = 12;

  /** The most bits that the value of an AC coefficient has. */
  static final int MOST_VALUE_BITS = 10;

  static final int END_OF_BLOCK = 0;

  private static final int LONGEST = 16;
  private static final int SHORT = 10;

  private final char[] shortCodes = new char[1 << SHORT];
  private final char[] longCodes = new char[1 << LONGEST];
  private final short[] stretches = new short[1 << STRETCH_BITS];

  /** Reads the counts of the codes of each length, and then their symbols. */
  HuffmanTable(ByteBuffer definition) {
    byte[] counts = new byte[LONGEST];
    definition.get(counts);
    int code = 0;
    for (int length = 1; length <= LONGEST; length++, code <<= 1) {
      char[] table = length <= SHORT ? shortCodes : longCodes;
      int rest = (length <= SHORT ? SHORT : LONGEST) - length;
      for (int i = 0; i < (counts[length - 1] & 0xff); i++, code++) {
        char entry = (char) (length << 8 | (definition.get() & 0xff));
        Arrays.fill(table, code << rest, (code + 1) << rest, entry);
      }
    }
    for (int bits = 0; bits < stretches.length; bits++) {
      stretches[bits] = findStretch((long) bits << (Long.SIZE - STRETCH_BITS));
    }
  }

  /** Returns the first code's length times 256, plus its symbol, or 0 if there is no such code. */
  int first(long bits) {
    int entry = shortCodes[(int) (bits >>> (Long.SIZE - SHORT))];
    return entry != 0 ? entry : longCodes[(int) (bits >>> (Long.SIZE - LONGEST))];
  }

  /**
   * Describes all the AC symbols whose codes lie in the first bits. The low byte is their length
   * with their values. The next seven bits count their coefficients, or are 64 if there is no such
   * symbol. It is negative if the last one ends the block.
   */
  int stretch(long bits) {
    return stretches[(int) (bits >>> (Long.SIZE - STRETCH_BITS))];
  }

  private short findStretch(long bits) {
    int length = 0;
    int coefficients = 0;
    while (true) {
      int entry = first(bits << length);
      int symbol = entry & 0xff;
      int further = coefficients + (symbol >> 4) + 1;
      if (!isAc(entry) || length + (entry >> 8) > STRETCH_BITS || further > 63) {
        return (short) ((length == 0 ? 64 : coefficients) << 8 | length);
      }
      length += (entry >> 8) + (symbol & 15);
      if (symbol == END_OF_BLOCK) {
        return (short) (Short.MIN_VALUE | coefficients << 8 | length);
      }
      coefficients = further;
    }
  }

  /** Says whether {@link #first} found a symbol that the AC coefficients of a block may have. */
  static boolean isAc(int entry) {
    int symbol = entry & 0xff;
    int size = symbol & 15;
    int sixteenZeros = 0xf0;
    return entry != 0
        && (size == 0 ? symbol == END_OF_BLOCK || symbol == sixteenZeros : size <= MOST_VALUE_BITS);
  }
}
