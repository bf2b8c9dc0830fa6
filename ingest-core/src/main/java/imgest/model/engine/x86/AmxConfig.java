package imgest.model.engine.x86;

import com.sun.jna.Pointer;
import java.util.stream.IntStream;

/** The tables that tell AMX how many rows each of its eight registers has. */
final class AmxConfig {
  /** The most rows that a register can have. */
  static final int ROWS = 16;

  static final int ROW_BYTES = 64;

  private static final long[] TABLES =
      IntStream.rangeClosed(1, ROWS).mapToLong(AmxConfig::table).toArray();

  private AmxConfig() {}

  /** Returns the address of a table in which registers 0 to 5 have these rows, and 6 and 7 all. */
  static long withRows(int rows) {
    return TABLES[rows - 1];
  }

  private static long table(int rows) {
    long address = NativeFunction.table(new float[1]);
    Pointer table = new Pointer(address);
    byte palette = 1;
    table.setByte(0, palette);
    for (int register = 0; register < 8; register++) {
      table.setShort(16 + 2L * register, (short) ROW_BYTES);
      table.setByte(48L + register, (byte) (register < 6 ? rows : ROWS));
    }
    return address;
  }
}
