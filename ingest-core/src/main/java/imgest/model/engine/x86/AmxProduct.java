package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RBX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.ProductKernel.COLUMN;
import static imgest.model.engine.x86.ProductKernel.GELU_TABLE;
import static imgest.model.engine.x86.ProductKernel.INPUT;
import static imgest.model.engine.x86.ProductKernel.NEXT_OUTPUT;
import static imgest.model.engine.x86.ProductKernel.NEXT_PANEL;
import static imgest.model.engine.x86.ProductKernel.NEXT_STEPS;
import static imgest.model.engine.x86.ProductKernel.OUTPUT;
import static imgest.model.engine.x86.ProductKernel.ROW_BYTES;
import static imgest.model.engine.x86.ProductKernel.SCRATCH;
import static imgest.model.engine.x86.ProductKernel.STEP_ADDRESS;
import static imgest.model.engine.x86.ProductKernel.TILE_CONFIG;
import static imgest.model.engine.x86.ProductKernel.TOKEN_STEPS;
import static imgest.model.engine.x86.ProductKernel.TO_RESIDUAL;
import static imgest.model.engine.x86.ProductKernel.WEIGHTS;
import static imgest.model.engine.x86.Tiling.AMX;
import static imgest.model.engine.x86.Tiling.SPAN;
import static imgest.model.engine.x86.Tiling.STEPS;
import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.engine.x86.Assembler.Register;

/**
 * The product kernel's code for AMX. Registers 0 to 3 hold the quarters of a tile's totals, 4 and 5
 * the halves of its tokens, and 6 and 7 the halves of a span's weights.
 *
 * <p>A tile's totals wait in the scratch space, and are finished between the next tile's
 * multiplications, so that the vector unit and the matrix unit work at the same time.
 *
 * @param tokens of a tile
 * @param prefetches how many cache lines of the next panel each span asks for
 */
record AmxProduct(int tokens, int spans, int prefetches, Finish finish)
    implements ProductKernel.Loops {
  private static final int HALF_LINE = AmxConfig.ROW_BYTES;
  private static final int LINE_BYTES = AMX.lineBytes();
  private static final int SPAN_BYTES = STEPS * LINE_BYTES;
  private static final int CACHED_SPANS = 16;

  private static final Register STRIDE = R10;
  private static final Register TOTALS = RBX;

  /** The first vector register with the scales and biases of the tile that is being finished. */
  private static final int TRAILER = 8;

  static AmxProduct of(RoundedTokens input, Finish finish) {
    int prefetches = covering(SPAN_BYTES / HALF_LINE, input.tiles());
    return new AmxProduct(input.tokensOfTile(), input.spans(), prefetches, finish);
  }

  @Override
  public void emit(Assembler code) {
    code.withAmx(
        TILE_CONFIG,
        () -> {
          code.mov(STRIDE, HALF_LINE);
          code.mov(TOTALS, SCRATCH);
          code.mov(RAX, GELU_TABLE);
          // The first tile has none before it, so it finishes leftovers into its own outputs.
          code.mov(OUTPUT, COLUMN);
          code.mov(STEP_ADDRESS, TOKEN_STEPS);
          ProductKernel.forEachTile(
              code, AMX, finish.outputBytes(), () -> startPanel(code), () -> tile(code));
          finishTokens(code, 0, tokens);
        });
  }

  private static void startPanel(Assembler code) {
    code.mov(RCX, COLUMN);
    code.mov(NEXT_OUTPUT, RCX);
    code.mov(RCX, TOKEN_STEPS);
    code.mov(NEXT_STEPS, RCX);
  }

  private void tile(Assembler code) {
    for (int quarter = 0; quarter < 4; quarter++) {
      code.move(Op.TILELOADD, quarter, WEIGHTS.at(quarter % 2 * HALF_LINE).repeated());
    }
    code.add(WEIGHTS, LINE_BYTES);
    for (int span = 0; span < spans; span++) {
      span(code);
      finishTokens(code, span * tokens / spans, (span + 1) * tokens / spans);
    }
    for (int quarter = 0; quarter < 4; quarter++) {
      int offset = quarter / 2 * (tokens / 2) * LINE_BYTES + quarter % 2 * HALF_LINE;
      code.move(Op.TILESTORED, quarter, TOTALS.at(offset).every(STRIDE, 2));
    }
    prepareToFinish(code);
  }

  private void span(Assembler code) {
    // The hint that tokens are used once keeps a panel in the nearest cache, if it fits there.
    Op loadTokens = spans <= CACHED_SPANS ? Op.TILELOADDT1 : Op.TILELOADD;
    code.move(loadTokens, 4, INPUT.at(0).every(STRIDE, 1));
    code.move(Op.TILELOADD, 6, WEIGHTS.at(0).every(STRIDE, 2));
    code.multiply(Op.TDPBUSD, 0, 4, 6);
    code.move(Op.TILELOADD, 7, WEIGHTS.at(HALF_LINE).every(STRIDE, 2));
    code.multiply(Op.TDPBUSD, 1, 4, 7);
    code.move(loadTokens, 5, INPUT.at(tokens / 2 * SPAN).every(STRIDE, 1));
    code.multiply(Op.TDPBUSD, 2, 5, 6);
    code.multiply(Op.TDPBUSD, 3, 5, 7);
    for (int line = 0; line < prefetches; line++) {
      code.prefetch(NEXT_PANEL.at(line * HALF_LINE));
    }
    code.add(NEXT_PANEL, prefetches * HALF_LINE);
    code.add(INPUT, tokens * SPAN);
    code.add(WEIGHTS, SPAN_BYTES);
  }

  /** Points the registers that finishing uses at the tile that has just been added up. */
  private void prepareToFinish(Assembler code) {
    for (int i = 0; i < 2 * AMX.vectors; i++) {
      code.emit(Op.VMOVUPS, zmm(TRAILER + i), WEIGHTS.at(i * HALF_LINE));
    }
    code.mov(STEP_ADDRESS, NEXT_STEPS);
    code.add(NEXT_STEPS, tokens * Float.BYTES);
    code.mov(OUTPUT, NEXT_OUTPUT);
    code.imul(RCX, ROW_BYTES, tokens);
    code.add(RCX, OUTPUT);
    code.mov(NEXT_OUTPUT, RCX);
  }

  private void finishTokens(Assembler code, int from, int to) {
    for (int token = from; token < to; token++) {
      for (int vector = 0; vector < AMX.vectors; vector++) {
        code.emit(Op.VMOVUPS, zmm(vector), TOTALS.at(token * LINE_BYTES + vector * HALF_LINE));
      }
      // These ask for what the token will write and add two panels on.
      int ahead = 2 * AMX.outputs() * finish.outputBytes();
      for (int at = 0; at < ahead / 2; at += HALF_LINE) {
        code.prefetch(OUTPUT.at(ahead + at));
        if (finish.residual()) {
          code.mov(RCX, OUTPUT);
          code.add(RCX, TO_RESIDUAL);
          code.prefetch(RCX.at(ahead + at));
        }
      }
      finish.emit(code, AMX, 0, AMX.vectors, i -> zmm(TRAILER + i));
    }
  }
}
