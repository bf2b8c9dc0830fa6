package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.zmm;

import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Register;
import java.util.Arrays;

/**
 * Emits {@link Int8Matrix#mixing} for one token: a change of signs, and a Hadamard transform of 32
 * vectors, which fill the registers of AVX-512.
 */
final class Mixing {
  private static final int SIZE = Int8Matrix.MOST_MIXED;
  private static final int VECTOR_BYTES = Tiling.AVX512_VNNI.vectorBytes;

  /** The address of a table with each channel's factor, and then -2. */
  static final long TABLE = NativeFunction.table(constants());

  private Mixing() {}

  static boolean fits(int width) {
    return width * Float.BYTES % (SIZE * VECTOR_BYTES) == 0;
  }

  /** The first row of a Hadamard matrix is all ones, so that of the rotation holds the factors. */
  private static float[] constants() {
    float[] constants = Arrays.copyOf(Int8Matrix.mixing(SIZE).matrix(), SIZE + 1);
    constants[SIZE] = -2;
    return constants;
  }

  /** Takes registers with addresses. It overwrites the first two, RCX and every vector. */
  static void emit(
      Assembler code, int width, boolean bfloats, Register from, Register to, Register table) {
    int stride = width * Float.BYTES / SIZE;
    int narrowing = bfloats ? 2 : 1;
    code.mov(RCX, stride / VECTOR_BYTES);
    code.repeat(
        RCX,
        () -> {
          for (int i = 0; i < SIZE; i++) {
            if (bfloats) {
              code.loadBfloats(zmm(i), from.at(i * stride / narrowing));
            } else {
              code.emit(Op.VMOVUPS, zmm(i), from.at(i * stride));
            }
            // This asks for the same place in the next token.
            code.prefetch(from.at((SIZE + i) * stride / narrowing));
            code.emit(Op.VMULPS, zmm(i), zmm(i), NativeFunction.entry(table, i));
          }
          for (int half = 1; half < SIZE; half *= 2) {
            for (int i = 0; i < SIZE; i++) {
              if ((i & half) == 0) {
                // No register is spare, so the difference is the sum less twice the second value.
                code.emit(Op.VADDPS, zmm(i), zmm(i), zmm(i + half));
                code.emit(Op.VFMADD132PS, zmm(i + half), zmm(i), NativeFunction.entry(table, SIZE));
              }
            }
          }
          for (int i = 0; i < SIZE; i++) {
            code.store(to.at(i * stride), zmm(i));
          }
          code.add(from, VECTOR_BYTES / narrowing);
          code.add(to, VECTOR_BYTES);
        });
  }
}
