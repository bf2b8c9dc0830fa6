package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.Tiling.SPAN;

import imgest.model.engine.x86.Assembler.Register;
import java.util.function.ObjIntConsumer;

/** A layer norm without a gain or a bias. */
public record Normalising(int width, float epsilon) implements Preparation {
  private static final int VECTOR_BYTES = Tiling.AVX512_VNNI.vectorBytes;

  /** Several sums run side by side, so that none waits for its last addition. */
  private static final int SUMS = 4;

  private static final Register SUM = zmm(0);
  private static final Register VALUE = zmm(SUMS);
  private static final Register MEAN = zmm(SUMS + 1);

  public static boolean fits(Tiling tiling, int width) {
    return tiling.is512() && width % SPAN == 0;
  }

  @Override
  public int tokenBytes() {
    return width * Float.BYTES;
  }

  @Override
  public byte[] code() {
    Assembler code = new Assembler();
    average(code, (sum, at) -> code.emit(Op.VADDPS, sum, sum, RSI.at(at)));
    code.emit(Op.VMOVUPS, MEAN, SUM);
    average(
        code,
        (sum, at) -> {
          deviation(code, at);
          code.emit(Op.VFMADD231PS, sum, VALUE, VALUE);
        });
    constant(code, epsilon);
    code.emit(Op.VADDPS, SUM, SUM, VALUE);
    code.emit(Op.VSQRTPS, SUM, SUM);
    constant(code, 1);
    code.emit(Op.VDIVPS, SUM, VALUE, SUM);
    for (int at = 0; at < tokenBytes(); at += VECTOR_BYTES) {
      deviation(code, at);
      code.emit(Op.VMULPS, VALUE, VALUE, SUM);
      code.store(RDX.at(at), VALUE);
    }
    return code.bytes();
  }

  /** Fills SUM with the mean of what the function adds to a sum for each offset in the token. */
  private void average(Assembler code, ObjIntConsumer<Register> add) {
    for (int i = 0; i < SUMS; i++) {
      code.emit(Op.VPXOR, zmm(i), zmm(i), zmm(i));
    }
    for (int at = 0; at < tokenBytes(); at += VECTOR_BYTES) {
      add.accept(zmm(at / VECTOR_BYTES % SUMS), at);
    }
    for (int i = 1; i < SUMS; i++) {
      code.emit(Op.VADDPS, SUM, SUM, zmm(i));
    }
    code.across(Op.VADDPS, SUM, VALUE, 1, 2, 4, 8);
    constant(code, 1f / width);
    code.emit(Op.VMULPS, SUM, SUM, VALUE);
  }

  private static void deviation(Assembler code, int at) {
    code.emit(Op.VMOVUPS, VALUE, RSI.at(at));
    code.emit(Op.VSUBPS, VALUE, VALUE, MEAN);
  }

  private static void constant(Assembler code, float value) {
    code.broadcast(VALUE, Float.floatToIntBits(value), RCX);
  }
}
