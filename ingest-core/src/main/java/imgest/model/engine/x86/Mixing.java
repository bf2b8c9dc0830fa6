package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.zmm;

import imgest.model.engine.Int8Matrix;
import java.util.Arrays;

/**
 * {@link Int8Matrix#mixing}: a change of signs, and a Hadamard transform of 32 vectors.
 *
 * @param bfloats whether the token is in bf16
 */
public record Mixing(int width, boolean bfloats) implements Preparation {
  private static final int SIZE = Int8Matrix.MOST_MIXED;
  private static final int VECTOR_BYTES = Tiling.AVX512_VNNI.vectorBytes;

  /** The address of a table with each channel's factor, and then -2. */
  private static final long TABLE = NativeFunction.table(constants());

  public static boolean fits(Tiling tiling, int width) {
    return tiling.is512() && width * Float.BYTES % (SIZE * VECTOR_BYTES) == 0;
  }

  @Override
  public int tokenBytes() {
    return width * (bfloats ? Short.BYTES : Float.BYTES);
  }

  /** The first row of a Hadamard matrix is all ones, so that of the rotation holds the factors. */
  private static float[] constants() {
    float[] constants = Arrays.copyOf(Int8Matrix.mixing(SIZE).matrix(), SIZE + 1);
    constants[SIZE] = -2;
    return constants;
  }

  @Override
  public byte[] code() {
    Assembler code = new Assembler();
    code.movabs(R11, TABLE);
    int stride = width * Float.BYTES / SIZE;
    int narrowing = bfloats ? 2 : 1;
    code.mov(RCX, stride / VECTOR_BYTES);
    code.repeat(
        RCX,
        () -> {
          for (int i = 0; i < SIZE; i++) {
            if (bfloats) {
              code.loadBfloats(zmm(i), RSI.at(i * stride / narrowing));
            } else {
              code.emit(Op.VMOVUPS, zmm(i), RSI.at(i * stride));
            }
            // This asks for the same place in the next token.
            code.prefetch(RSI.at((SIZE + i) * stride / narrowing));
            code.emit(Op.VMULPS, zmm(i), zmm(i), NativeFunction.entry(R11, i));
          }
          for (int half = 1; half < SIZE; half *= 2) {
            for (int i = 0; i < SIZE; i++) {
              if ((i & half) == 0) {
                // No register is spare, so the difference is the sum less twice the second value.
                code.emit(Op.VADDPS, zmm(i), zmm(i), zmm(i + half));
                code.emit(Op.VFMADD132PS, zmm(i + half), zmm(i), NativeFunction.entry(R11, SIZE));
              }
            }
          }
          for (int i = 0; i < SIZE; i++) {
            code.store(RDX.at(i * stride), zmm(i));
          }
          code.add(RSI, VECTOR_BYTES / narrowing);
          code.add(RDX, VECTOR_BYTES);
        });
    return code.bytes();
  }
}
