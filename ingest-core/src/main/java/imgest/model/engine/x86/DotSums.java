package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.ProductKernel.INPUT;
import static imgest.model.engine.x86.ProductKernel.NEXT_PANEL;
import static imgest.model.engine.x86.ProductKernel.SPANS;
import static imgest.model.engine.x86.ProductKernel.WEIGHTS;
import static imgest.model.engine.x86.Tiling.SPAN;
import static imgest.model.engine.x86.Tiling.STEPS;
import static imgest.model.engine.x86.Tiling.VECTORS;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Op;
import imgest.model.engine.x86.Assembler.Register;
import java.nio.ByteBuffer;

/** Adds products with VNNI's dot-product instruction, which sums four of them into 32 bits. */
record DotSums(Tiling tiling) implements Sums {
  @Override
  public Int8Matrix round(Linear layer) {
    return Int8Matrix.ofBits(layer, Byte.SIZE);
  }

  /** The sum starts at minus what the tokens' offset will add. */
  @Override
  public void pack(byte[] weights, ByteBuffer packed, int at) {
    int sum = 0;
    for (int i = 0; i < weights.length; i++) {
      packed.put(at + (1 + i / 4) * tiling.lineBytes() + i % 4, weights[i]);
      sum += weights[i];
    }
    packed.putInt(at, -Tiling.ZERO * sum);
  }

  @Override
  public void emit(Assembler code) {
    for (int i = 0; i < tiling.tokens * VECTORS; i++) {
      code.emit(Op.VMOVUPS, tiling.vector(i), WEIGHTS.at(i % VECTORS * tiling.vectorBytes));
    }
    code.add(WEIGHTS, tiling.lineBytes());
    code.mov(RCX, SPANS);
    code.repeat(
        RCX,
        () -> {
          for (int step = 0; step < STEPS; step++) {
            step(code, step);
          }
          code.add(WEIGHTS, STEPS * tiling.lineBytes());
          code.add(INPUT, tiling.tokens * SPAN);
        });
  }

  /** Takes four inputs of each token. */
  private void step(Assembler code, int step) {
    int weights = tiling.tokens * VECTORS;
    Register broadcast = tiling.vector(weights + VECTORS);
    if (step % (STEPS / 2) == 0) {
      code.prefetch(NEXT_PANEL.at(0));
      code.add(NEXT_PANEL, 64);
    }
    for (int vector = 0; vector < VECTORS; vector++) {
      int offset = (step * VECTORS + vector) * tiling.vectorBytes;
      code.emit(Op.VMOVUPS, tiling.vector(weights + vector), WEIGHTS.at(offset));
    }
    for (int token = 0; token < tiling.tokens; token++) {
      code.emit(
          Op.VBROADCASTSS, broadcast, INPUT.at(token * SPAN + RoundingKernel.offsetOfStep(step)));
      for (int vector = 0; vector < VECTORS; vector++) {
        Register sum = tiling.vector(token * VECTORS + vector);
        code.emit(Op.VPDPBUSD, sum, broadcast, tiling.vector(weights + vector));
      }
    }
  }
}
