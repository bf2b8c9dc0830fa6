package imgest.model.engine.x86;

import static imgest.model.engine.x86.NativeFunction.entry;

import imgest.model.engine.x86.Assembler.Register;

/**
 * Emits GELU, which is x times the normal distribution's share below x. That share is taken as a
 * half plus an odd polynomial, which reaches 0 at -4 and 1 at 4. The result is off by at most
 * 0.0002, far less than rounding to int8 takes away.
 */
final class Gelu {
  /** The ends, the half, and the coefficients from the 13th power down, from a minimax fit. */
  private static final float[] CONSTANTS = {
    -4,
    4,
    0.5f,
    2.258851e-8f,
    -1.588844e-6f,
    4.776427e-05f,
    -0.0008121917f,
    0.008763715f,
    -0.06455447f,
    0.3978703f
  };

  private static final int LEAST = 0;
  private static final int MOST = 1;
  private static final int HALF = 2;
  private static final int HIGHEST_POWER = 3;

  /** The address of a table in which each constant fills a vector. */
  static final long TABLE = NativeFunction.table(CONSTANTS);

  private Gelu() {}

  /** Replaces the value, given the table's address and the first of three spare registers. */
  static void emit(Assembler code, Tiling tiling, Register value, Register table, int spare) {
    Register clamped = tiling.vector(spare);
    Register square = tiling.vector(spare + 1);
    Register share = tiling.vector(spare + 2);
    // Without this bound, a large negative value would magnify the polynomial's rounding error.
    code.emit(Op.VMAXPS, value, value, entry(table, LEAST));
    code.emit(Op.VMINPS, clamped, value, entry(table, MOST));
    code.emit(Op.VMULPS, square, clamped, clamped);
    code.emit(Op.VMOVUPS, share, entry(table, HIGHEST_POWER));
    for (int i = HIGHEST_POWER + 1; i < CONSTANTS.length; i++) {
      code.emit(Op.VFMADD213PS, share, square, entry(table, i));
    }
    code.emit(Op.VFMADD213PS, share, clamped, entry(table, HALF));
    code.emit(Op.VMULPS, value, value, share);
  }
}
