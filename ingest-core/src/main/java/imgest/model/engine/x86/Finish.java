package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.ProductKernel.OUTPUT;
import static imgest.model.engine.x86.ProductKernel.ROW_BYTES;
import static imgest.model.engine.x86.ProductKernel.STEP_ADDRESS;
import static imgest.model.engine.x86.ProductKernel.TO_RESIDUAL;

import imgest.model.engine.x86.Assembler.Operand;
import imgest.model.engine.x86.Assembler.Register;
import java.util.function.IntFunction;

/**
 * What the product kernel does with each total, after it has scaled it and added the bias.
 *
 * @param gelu whether it applies GELU, which {@link Tiling#hasGelu} must allow
 * @param residual whether it then adds a float from other rows
 * @param bfloats whether it writes bf16, which {@link Tiling#hasBfloats} must allow. It cannot if
 *     it adds a residual.
 */
public record Finish(boolean gelu, boolean residual, boolean bfloats) {
  public Finish {
    if (residual && bfloats) {
      throw new IllegalArgumentException("A residual is added only to outputs in fp32");
    }
  }

  int outputBytes() {
    return bfloats ? Short.BYTES : Float.BYTES;
  }

  /**
   * Emits code that writes one token's outputs, and moves OUTPUT and STEP_ADDRESS to the next. RAX
   * must hold GELU's table, and RCX is overwritten.
   *
   * @param first the first of the registers with the token's totals
   * @param spare the first of four registers that may be overwritten
   * @param trailer gives the vectors of the panel's scales, and after them those of its biases
   */
  void emit(Assembler code, Tiling tiling, int first, int spare, IntFunction<Operand> trailer) {
    Register step = tiling.vector(spare);
    code.emit(Op.VBROADCASTSS, step, STEP_ADDRESS.at(0));
    if (residual) {
      code.mov(RCX, OUTPUT);
      code.add(RCX, TO_RESIDUAL);
    }
    for (int vector = 0; vector < tiling.vectors; vector++) {
      Register value = tiling.vector(first + vector);
      int offset = vector * tiling.vectorBytes;
      code.emit(Op.VCVTDQ2PS, value, value);
      code.emit(Op.VMULPS, value, value, trailer.apply(vector));
      code.emit(Op.VMULPS, value, value, step);
      code.emit(Op.VADDPS, value, value, trailer.apply(tiling.vectors + vector));
      if (gelu) {
        Gelu.emit(code, tiling, value, RAX, spare + 1);
      }
      if (residual) {
        code.emit(Op.VADDPS, value, value, RCX.at(offset));
      }
      if (!bfloats) {
        code.store(OUTPUT.at(offset), value);
      } else if (vector % 2 == 1) {
        code.emit(Op.VCVTNE2PS2BF16, value, value, tiling.vector(first + vector - 1));
        code.store(OUTPUT.at(vector / 2 * tiling.vectorBytes), value);
      }
    }
    code.add(OUTPUT, ROW_BYTES);
    code.add(STEP_ADDRESS, Float.BYTES);
  }
}
