package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.ProductKernel.INPUT;
import static imgest.model.engine.x86.ProductKernel.NEXT_PANEL;
import static imgest.model.engine.x86.ProductKernel.SPANS;
import static imgest.model.engine.x86.ProductKernel.WEIGHTS;
import static imgest.model.engine.x86.Tiling.SPAN;
import static imgest.model.engine.x86.Tiling.STEPS;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Register;
import java.nio.ByteBuffer;

/** Adds products with VNNI's dot-product instruction, which sums four of them into 32 bits. */
record DotSums(Tiling tiling) implements Sums {
  @Override
  public Int8Matrix round(Linear layer) {
    return Int8Matrix.ofBits(layer, Byte.SIZE);
  }

  /** Orders the lines as a token's bytes are. The sum starts at minus what their offset adds. */
  @Override
  public void pack(byte[] weights, ByteBuffer packed, int at) {
    int sum = 0;
    for (int i = 0; i < weights.length; i++) {
      packed.put(at + (1 + tiling.placeOfStep(i / 4)) * tiling.lineBytes() + i % 4, weights[i]);
      sum += weights[i];
    }
    packed.putInt(at, -Tiling.ZERO * sum);
  }

  @Override
  public void emit(Assembler code) {
    for (int i = 0; i < tiling.tokens * tiling.vectors; i++) {
      code.emit(Op.VMOVUPS, tiling.vector(i), WEIGHTS.at(i % tiling.vectors * tiling.vectorBytes));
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
    int weights = tiling.tokens * tiling.vectors;
    Register broadcast = tiling.vector(weights + tiling.vectors);
    if (step % (STEPS / 2) == 0) {
      code.prefetch(NEXT_PANEL.at(0));
      code.add(NEXT_PANEL, 64);
    }
    for (int vector = 0; vector < tiling.vectors; vector++) {
      int offset = (step * tiling.vectors + vector) * tiling.vectorBytes;
      code.emit(Op.VMOVUPS, tiling.vector(weights + vector), WEIGHTS.at(offset));
    }
    for (int token = 0; token < tiling.tokens; token++) {
      code.emit(Op.VBROADCASTSS, broadcast, INPUT.at(token * SPAN + 4 * step));
      for (int vector = 0; vector < tiling.vectors; vector++) {
        Register sum = tiling.vector(token * tiling.vectors + vector);
        code.emit(Op.VPDPBUSD, sum, broadcast, tiling.vector(weights + vector));
      }
    }
  }
}
