package imgest.model.engine.avx2;

import static imgest.model.engine.avx2.Assembler.R10;
import static imgest.model.engine.avx2.Assembler.R11;
import static imgest.model.engine.avx2.Assembler.R8;
import static imgest.model.engine.avx2.Assembler.R9;
import static imgest.model.engine.avx2.Assembler.RAX;
import static imgest.model.engine.avx2.Assembler.RCX;
import static imgest.model.engine.avx2.Assembler.RDX;
import static imgest.model.engine.avx2.Assembler.RSI;
import static imgest.model.engine.avx2.Assembler.ymm;
import static imgest.model.engine.avx2.NativeFunction.argument;
import static imgest.model.engine.avx2.Tiling.LINE_BYTES;
import static imgest.model.engine.avx2.Tiling.SPAN;
import static imgest.model.engine.avx2.Tiling.TOKENS;
import static imgest.model.engine.avx2.Tiling.VECTORS;
import static imgest.model.engine.avx2.Tiling.VECTOR_BYTES;

import imgest.model.engine.avx2.Assembler.Memory;
import imgest.model.engine.avx2.Assembler.Register;
import imgest.model.engine.avx2.Assembler.Vex;

/**
 * Multiplies rounded tokens by panels of packed weights, and adds the bias and a residual. A tile's
 * 16-bit sums fill twelve registers, and its 32-bit totals wait in memory.
 */
final class ProductKernel {
  /** The room that a tile's totals need. */
  static final int TOTALS_BYTES = TOKENS * LINE_BYTES;

  private static final Memory BYTES = argument(0);
  private static final Memory STEPS = argument(1);
  private static final Memory TOTALS_ADDRESS = argument(2);
  private static final Memory SPANS = argument(3);
  private static final Memory TILES = argument(4);
  private static final Memory PANEL = argument(5);
  private static final Memory PANELS = argument(6);
  private static final Memory PANEL_BYTES = argument(7);
  private static final Memory COLUMN = argument(8);
  private static final Memory ROW_BYTES = argument(9);
  private static final Memory TO_RESIDUAL = argument(10);
  private static final Memory PAIR_OF_ONES = argument(11);

  private static final Register TOTALS = RAX;
  private static final Register WEIGHTS = RDX;
  private static final Register INPUT = RSI;
  private static final Register STEP_ADDRESS = R8;
  private static final Register OUTPUT = R9;
  private static final Register TILES_LEFT = R10;
  private static final Register NEXT_PANEL = R11;

  private static final Register BROADCAST = ymm(14);
  private static final Register SPARE = ymm(15);

  private static final NativeFunction PLAIN =
      new NativeFunction(new ProductKernel(false).assemble());
  private static final NativeFunction ADDING =
      new NativeFunction(new ProductKernel(true).assemble());

  private final Assembler code = new Assembler();
  private final boolean addsResidual;

  private ProductKernel(boolean addsResidual) {
    this.addsResidual = addsResidual;
  }

  /** Assembles the code, by having the class initialised. */
  static void load() {}

  /**
   * Works out the outputs of some neighbouring panels.
   *
   * @param output the address of the first panel's first output
   * @param toResidual how far from each output its residual is, or 0 for none
   */
  static void run(
      RoundedTokens input, long panel, int panels, long output, int rowBytes, long toResidual) {
    (toResidual == 0 ? PLAIN : ADDING)
        .call(
            new long[] {
              input.bytes(),
              input.steps(),
              input.totals(),
              input.spans(),
              input.tiles(),
              panel,
              panels,
              Tiling.panelBytes(input.width()),
              output,
              rowBytes,
              toResidual,
              0x00010001
            });
  }

  private byte[] assemble() {
    code.mov(TOTALS, TOTALS_ADDRESS);
    code.repeat(
        PANELS,
        () -> {
          code.mov(INPUT, BYTES);
          code.mov(STEP_ADDRESS, STEPS);
          code.mov(OUTPUT, COLUMN);
          code.mov(NEXT_PANEL, PANEL);
          code.add(NEXT_PANEL, PANEL_BYTES);
          code.mov(TILES_LEFT, TILES);
          code.repeat(TILES_LEFT, this::tile);
          code.add(WEIGHTS, 2 * LINE_BYTES);
          code.mov(PANEL, WEIGHTS);
          code.add(COLUMN, LINE_BYTES);
        });
    return code.finish();
  }

  private void tile() {
    prefetchOutputs();
    code.emit(Vex.VPXOR, SPARE, SPARE, SPARE);
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.store(TOTALS.at(i * VECTOR_BYTES), SPARE);
    }
    code.mov(WEIGHTS, PANEL);
    code.mov(RCX, SPANS);
    code.repeat(RCX, this::span);
    storeOutputs();
    code.add(STEP_ADDRESS, TOKENS * Float.BYTES);
  }

  /** Asks early for the rows that the tile will write and add, which lie far apart. */
  private void prefetchOutputs() {
    code.mov(RCX, OUTPUT);
    prefetchRows();
    if (addsResidual) {
      code.mov(RCX, OUTPUT);
      code.add(RCX, TO_RESIDUAL);
      prefetchRows();
    }
  }

  private void prefetchRows() {
    for (int token = 0; token < TOKENS; token++) {
      code.prefetch(RCX.at(0));
      code.prefetch(RCX.at(LINE_BYTES - 1));
      code.add(RCX, ROW_BYTES);
    }
  }

  private void span() {
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.emit(Vex.VMOVUPS, ymm(i), i < VECTORS ? WEIGHTS.at(i * VECTOR_BYTES) : ymm(i % VECTORS));
    }
    code.prefetch(NEXT_PANEL.at(0));
    code.add(NEXT_PANEL, 64);
    for (int step = 0; step < Tiling.STEPS; step++) {
      step(step);
    }
    // Multiplying by ones adds each output's two sums, in 32 bits.
    code.emit(Vex.VBROADCASTSS, SPARE, PAIR_OF_ONES);
    for (int i = 0; i < TOKENS * VECTORS; i++) {
      code.emit(Vex.VPMADDWD, ymm(i), ymm(i), SPARE);
      code.emit(Vex.VPADDD, ymm(i), ymm(i), TOTALS.at(i * VECTOR_BYTES));
      code.store(TOTALS.at(i * VECTOR_BYTES), ymm(i));
    }
    code.add(WEIGHTS, Tiling.SPAN_BYTES);
    code.add(INPUT, TOKENS * SPAN);
  }

  /** Takes four inputs of each token. No register is left for the third vector of weights. */
  private void step(int step) {
    int line = (1 + step) * LINE_BYTES;
    code.emit(Vex.VMOVUPS, ymm(12), WEIGHTS.at(line));
    code.emit(Vex.VMOVUPS, ymm(13), WEIGHTS.at(line + VECTOR_BYTES));
    for (int token = 0; token < TOKENS; token++) {
      code.emit(
          Vex.VBROADCASTSS, BROADCAST, INPUT.at(token * SPAN + RoundingKernel.offsetOfStep(step)));
      int first = token * VECTORS;
      code.emit(Vex.VPMADDUBSW, SPARE, BROADCAST, ymm(12));
      code.emit(Vex.VPADDW, ymm(first), ymm(first), SPARE);
      code.emit(Vex.VPMADDUBSW, SPARE, BROADCAST, ymm(13));
      code.emit(Vex.VPMADDUBSW, BROADCAST, BROADCAST, WEIGHTS.at(line + 2 * VECTOR_BYTES));
      code.emit(Vex.VPADDW, ymm(first + 1), ymm(first + 1), SPARE);
      code.emit(Vex.VPADDW, ymm(first + 2), ymm(first + 2), BROADCAST);
    }
  }

  /** Scales the totals, which the last span left in the registers, and adds what follows. */
  private void storeOutputs() {
    for (int token = 0; token < TOKENS; token++) {
      code.emit(Vex.VBROADCASTSS, BROADCAST, STEP_ADDRESS.at(token * Float.BYTES));
      code.mov(RCX, OUTPUT);
      code.add(RCX, TO_RESIDUAL);
      for (int vector = 0; vector < VECTORS; vector++) {
        Register value = ymm(token * VECTORS + vector);
        int offset = vector * VECTOR_BYTES;
        code.emit(Vex.VCVTDQ2PS, value, value);
        code.emit(Vex.VMULPS, value, value, WEIGHTS.at(offset));
        code.emit(Vex.VMULPS, value, value, BROADCAST);
        code.emit(Vex.VADDPS, value, value, WEIGHTS.at(LINE_BYTES + offset));
        if (addsResidual) {
          code.emit(Vex.VADDPS, value, value, RCX.at(offset));
        }
        code.store(OUTPUT.at(offset), value);
      }
      code.add(OUTPUT, ROW_BYTES);
    }
  }
}
