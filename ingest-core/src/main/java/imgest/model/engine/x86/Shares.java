package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.NativeFunction.entry;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.function.IntFunction;

/**
 * Emits a softmax that leaves out the division. It takes a power of 2 as a power of the whole part
 * times a cubic of the fraction, which is off by less than bf16 rounds away.
 */
final class Shares {
  /** The scores' factor, the least power, and the coefficients from the cube down. */
  private static final float[] CONSTANTS = {
    (float) (1 / Math.log(2) / Math.sqrt(PackedHead.WIDTH)),
    -64,
    0.07802452f,
    0.22606716f,
    0.6958335f,
    0.9999252f
  };

  private static final int FACTOR = 0;
  private static final int LEAST = 1;
  private static final int HIGHEST_POWER = 2;

  /** Tells VREDUCEPS to give what is left after rounding down. */
  private static final int ABOVE_FLOOR = 0b1001;

  /** The address of a table in which each constant fills a vector. */
  static final long TABLE = NativeFunction.table(CONSTANTS);

  private static final Register LARGEST = zmm(0);
  private static final Register POWER = zmm(1);
  private static final Register FRACTION = zmm(2);
  private static final int FIRST_SHARE = 3;
  private static final int FIRST_CONSTANT = 8;

  private Shares() {}

  /** Replaces a query's vectors of scores in fp32 by half as many vectors of shares in bf16. */
  static void emit(Assembler code, int vectors, IntFunction<Memory> vector, Register table) {
    for (int i = 0; i < CONSTANTS.length; i++) {
      code.emit(Op.VMOVUPS, constant(i), entry(table, i));
    }
    code.emit(Op.VMOVUPS, LARGEST, vector.apply(0));
    for (int i = 1; i < vectors; i++) {
      code.emit(Op.VMAXPS, LARGEST, LARGEST, vector.apply(i));
    }
    code.across(Op.VMAXPS, LARGEST, POWER, 1, 2, 4, 8);
    code.emit(Op.VMULPS, LARGEST, LARGEST, constant(FACTOR));
    for (int i = 0; i < vectors; i++) {
      Register share = zmm(FIRST_SHARE + i % 2);
      share(code, share, vector.apply(i));
      if (i % 2 == 1 || i == vectors - 1) {
        code.emit(Op.VCVTNE2PS2BF16, share, share, zmm(FIRST_SHARE));
        code.store(vector.apply(i / 2), share);
      }
    }
  }

  private static void share(Assembler code, Register share, Memory scores) {
    code.emit(Op.VMOVUPS, POWER, scores);
    code.emit(Op.VFMSUB213PS, POWER, constant(FACTOR), LARGEST);
    // Smaller powers would end in denormal numbers, which are slow.
    code.emit(Op.VMAXPS, POWER, constant(LEAST), POWER);
    code.emit(Op.VREDUCEPS, FRACTION, zmm(0), POWER, ABOVE_FLOOR);
    code.emit(Op.VMOVUPS, share, constant(HIGHEST_POWER));
    for (int i = HIGHEST_POWER + 1; i < CONSTANTS.length; i++) {
      code.emit(Op.VFMADD213PS, share, FRACTION, constant(i));
    }
    code.emit(Op.VSCALEFPS, share, share, POWER);
  }

  private static Register constant(int index) {
    return zmm(FIRST_CONSTANT + index);
  }
}
