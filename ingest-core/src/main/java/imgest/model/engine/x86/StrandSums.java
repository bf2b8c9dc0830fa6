package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.ymm;
import static imgest.model.engine.x86.ProductKernel.INPUT;
import static imgest.model.engine.x86.ProductKernel.NEXT_PANEL;
import static imgest.model.engine.x86.ProductKernel.PAIR_OF_ONES;
import static imgest.model.engine.x86.ProductKernel.SCRATCH;
import static imgest.model.engine.x86.ProductKernel.SPANS;
import static imgest.model.engine.x86.ProductKernel.WEIGHTS;
import static imgest.model.engine.x86.Tiling.SPAN;
import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Register;
import java.nio.ByteBuffer;

/**
 * Adds products with AVX2, which has no dot-product instruction. Libraries widen each pair of
 * products to 32 bits at once, which takes a second multiplication. This adds 32 of them in 16 bits
 * first. A tile's 16-bit sums fill twelve registers, and its 32-bit totals wait in memory.
 *
 * <p>Within a span, each output has two 16-bit sums. The first takes inputs 0 and 1 of every four,
 * and the second takes 2 and 3. The 32 inputs of one sum are a <i>strand</i>.
 *
 * <p>A sum is the dot product of a strand of the token and a strand of the weights, so it is at
 * most the product of their lengths. Both are scaled to keep that product within 16 bits, whatever
 * the input is. On its way a sum may wrap around, which does not change where it ends.
 */
final class StrandSums implements Sums {
  private static final int TOKENS = Tiling.AVX2.tokens;
  private static final int VECTORS = Tiling.AVX2.vectors;
  private static final int VECTOR_BYTES = Tiling.AVX2.vectorBytes;
  private static final int LINE_BYTES = Tiling.AVX2.lineBytes();
  private static final int SPAN_BYTES = (1 + Tiling.STEPS) * LINE_BYTES;

  /** Rounding moves each of a strand's 32 values by up to a half, and this allows a little more. */
  private static final double ROUNDING = 2.9;

  /** The most that a strand of a token may measure before it is rounded. */
  static final double TOKEN_LENGTH = 180;

  /** The most that a strand of weights may measure before it is rounded. */
  private static final double WEIGHT_LENGTH =
      Short.MAX_VALUE / (TOKEN_LENGTH + ROUNDING) - ROUNDING;

  private static final Register TOTALS = RAX;
  private static final Register BROADCAST = ymm(14);
  private static final Register SPARE = ymm(15);

  @Override
  public Int8Matrix round(Linear layer) {
    return Int8Matrix.of(layer, StrandSums::finestStep);
  }

  /**
   * Returns the finest step at which no strand is too long, and no pair of weights too large. The
   * instruction adds the products of a pair with bytes of up to 255, and saturates at 16 bits.
   */
  private static double finestStep(float[] weights) {
    double[] squares = new double[2 * covering(weights.length, SPAN)];
    double largestPair = 0;
    for (int i = 0; i < weights.length; i += 2) {
      float first = weights[i];
      float second = i + 1 < weights.length ? weights[i + 1] : 0;
      squares[i / SPAN * 2 + strand(i)] += first * first + second * second;
      largestPair = Math.max(largestPair, Math.abs(first) + Math.abs(second));
    }
    double longest = 0;
    for (double square : squares) {
      longest = Math.max(longest, Math.sqrt(square));
    }
    return Math.max(largestPair / Tiling.LARGEST, longest / WEIGHT_LENGTH);
  }

  private static int strand(int input) {
    return input / 2 % 2;
  }

  /** A span's two sums start at minus what the tokens' offset will add. */
  @Override
  public void pack(byte[] weights, ByteBuffer packed, int at) {
    for (int first = 0, span = at; first < weights.length; first += SPAN, span += SPAN_BYTES) {
      int[] sums = new int[2];
      for (int i = 0; i < Math.min(SPAN, weights.length - first); i++) {
        packed.put(span + (1 + i / 4) * LINE_BYTES + i % 4, weights[first + i]);
        sums[strand(i)] += weights[first + i];
      }
      packed.putShort(span, (short) (-Tiling.ZERO * sums[0]));
      packed.putShort(span + Short.BYTES, (short) (-Tiling.ZERO * sums[1]));
    }
  }

  @Override
  public void emit(Assembler code) {
    code.mov(TOTALS, SCRATCH);
    code.emit(Op.VPXOR, SPARE, SPARE, SPARE);
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.store(TOTALS.at(i * VECTOR_BYTES), SPARE);
    }
    code.mov(RCX, SPANS);
    code.repeat(RCX, () -> span(code));
  }

  private static void span(Assembler code) {
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.emit(Op.VMOVUPS, ymm(i), i < VECTORS ? WEIGHTS.at(i * VECTOR_BYTES) : ymm(i % VECTORS));
    }
    code.prefetch(NEXT_PANEL.at(0));
    code.add(NEXT_PANEL, 64);
    for (int step = 0; step < Tiling.STEPS; step++) {
      step(code, step);
    }
    // Multiplying by ones adds each output's two sums, in 32 bits.
    code.emit(Op.VBROADCASTSS, SPARE, PAIR_OF_ONES);
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.emit(Op.VPMADDWD, ymm(i), ymm(i), SPARE);
      code.emit(Op.VPADDD, ymm(i), ymm(i), TOTALS.at(i * VECTOR_BYTES));
      code.store(TOTALS.at(i * VECTOR_BYTES), ymm(i));
    }
    code.add(WEIGHTS, SPAN_BYTES);
    code.add(INPUT, TOKENS * SPAN);
  }

  /** Takes four inputs of each token. No register is left for the third vector of weights. */
  private static void step(Assembler code, int step) {
    int line = (1 + step) * LINE_BYTES;
    code.emit(Op.VMOVUPS, ymm(12), WEIGHTS.at(line));
    code.emit(Op.VMOVUPS, ymm(13), WEIGHTS.at(line + VECTOR_BYTES));
    for (int token = 0; token < TOKENS; token++) {
      code.emit(
          Op.VBROADCASTSS, BROADCAST, INPUT.at(token * SPAN + 4 * Tiling.AVX2.placeOfStep(step)));
      int first = token * VECTORS;
      code.emit(Op.VPMADDUBSW, SPARE, BROADCAST, ymm(12));
      code.emit(Op.VPADDW, ymm(first), ymm(first), SPARE);
      code.emit(Op.VPMADDUBSW, SPARE, BROADCAST, ymm(13));
      code.emit(Op.VPMADDUBSW, BROADCAST, BROADCAST, WEIGHTS.at(line + 2 * VECTOR_BYTES));
      code.emit(Op.VPADDW, ymm(first + 1), ymm(first + 1), SPARE);
      code.emit(Op.VPADDW, ymm(first + 2), ymm(first + 2), BROADCAST);
    }
  }
}
