package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.ymm;
import static imgest.model.engine.x86.NativeFunction.argument;
import static imgest.model.engine.x86.Tiling.SPAN;

import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Op;
import imgest.model.engine.x86.Assembler.Register;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Rounds tokens from fp32 to bytes, each to the finest step that its {@link Sums} can take. The
 * bytes are laid out as [tiles, spans, a tile's tokens, 64], which is the order of their use.
 */
final class RoundingKernel {
  private static final Memory FLOATS = argument(0);
  private static final Memory BYTES = argument(1);
  private static final Memory STEPS = argument(2);
  private static final Memory SPANS = argument(3);
  private static final Memory TILES = argument(4);
  private static final Memory PER_VALUE = argument(5);
  private static final Memory PER_STRAND = argument(6);
  private static final Memory LEAST_SQUARE = argument(7);
  private static final Memory ONE = argument(8);
  private static final Memory SIGN_BITS = argument(9);
  private static final Memory SCRATCH = argument(10);
  private static final Memory MIXING_TABLE = argument(11);

  private static final int VECTOR_BYTES = 32;

  private static final Register TOKEN = RAX;
  private static final Register UNMIXED = R10;
  private static final Register TABLE = R11;
  private static final Register READING = RSI;
  private static final Register WRITING = RDX;
  private static final Register TILE = R8;
  private static final Register STEP_ADDRESS = R9;

  private static final Register STEP = ymm(4);
  private static final Register SPARE = ymm(5);

  private static final Map<List<Object>, NativeFunction> ASSEMBLED = new ConcurrentHashMap<>();

  private final Assembler code = new Assembler();
  private final Tiling tiling;
  private final int mixedWidth;

  private RoundingKernel(Tiling tiling, int mixedWidth) {
    this.tiling = tiling;
    this.mixedWidth = mixedWidth;
  }

  /** Returns the code that mixes and rounds tokens of this width, or for 0 only rounds any. */
  static NativeFunction of(Tiling tiling, int mixedWidth) {
    return ASSEMBLED.computeIfAbsent(
        List.of(tiling, mixedWidth),
        key -> new NativeFunction(new RoundingKernel(tiling, mixedWidth).assemble()));
  }

  /** Takes the address of as many padded rows of floats as the tokens have. */
  static void run(long floats, RoundedTokens tokens, boolean mix) {
    Tiling tiling = tokens.tiling();
    of(tiling, mix ? tokens.width() : 0)
        .call(
            new long[] {
              floats,
              tokens.bytes(),
              tokens.steps(),
              tokens.spans(),
              tokens.tiles(),
              bits(Math.pow(Tiling.LARGEST, -2)),
              bits(Math.pow(StrandSums.TOKEN_LENGTH, -2)),
              bits(Math.pow(Int8Matrix.LEAST_STEP, 2)),
              bits(1),
              0x80808080L,
              tokens.scratch(),
              Mixing.TABLE
            });
  }

  private static long bits(double value) {
    return Float.floatToIntBits((float) value);
  }

  /** Returns where in a token's span the four bytes of this step are, as packing leaves them. */
  static int offsetOfStep(int step) {
    return step / 8 * VECTOR_BYTES + step % 2 * 16 + step % 8 / 2 * 4;
  }

  private byte[] assemble() {
    code.mov(mixedWidth == 0 ? TOKEN : UNMIXED, FLOATS);
    code.mov(TABLE, MIXING_TABLE);
    code.mov(TILE, BYTES);
    code.mov(STEP_ADDRESS, STEPS);
    code.repeat(
        TILES,
        () -> {
          for (int token = 0; token < tiling.tokens; token++) {
            if (mixedWidth != 0) {
              mix();
            }
            findStep();
            code.storeFirstFloat(STEP_ADDRESS.at(token * Float.BYTES), STEP);
            round(token);
            code.mov(TOKEN, READING);
          }
          code.mov(TILE, WRITING);
          code.add(STEP_ADDRESS, tiling.tokens * Float.BYTES);
        });
    return code.finish();
  }

  /** Mixes the next token into the scratch space, from where it is then rounded. */
  private void mix() {
    code.mov(READING, UNMIXED);
    code.mov(WRITING, SCRATCH);
    Mixing.emit(code, mixedWidth, READING, WRITING, TABLE);
    code.add(UNMIXED, mixedWidth * Float.BYTES);
    code.mov(TOKEN, SCRATCH);
  }

  /** Finds the largest square of a value and of a strand's length, and from them the step. */
  private void findStep() {
    boolean hasStrands = !tiling.hasDotProduct();
    Register strand = ymm(0);
    Register largestStrand = ymm(1);
    Register largest = ymm(2);
    code.emit(Op.VPXOR, STEP, STEP, STEP);
    code.emit(Op.VPXOR, largestStrand, largestStrand, largestStrand);
    forEachSpan(
        () -> {
          code.emit(Op.VPXOR, strand, strand, strand);
          code.emit(Op.VPXOR, largest, largest, largest);
          for (int offset = 0; offset < SPAN * Float.BYTES; offset += VECTOR_BYTES) {
            code.emit(Op.VMOVUPS, SPARE, READING.at(offset));
            code.emit(Op.VMULPS, SPARE, SPARE, SPARE);
            code.emit(Op.VMAXPS, largest, largest, SPARE);
            if (hasStrands) {
              code.emit(Op.VADDPS, strand, strand, SPARE);
            }
          }
          if (hasStrands) {
            // Lanes 0, 1, 4 and 5 are one strand, and the rest are the other.
            across(Op.VADDPS, strand, 1, 4);
            code.emit(Op.VMAXPS, largestStrand, largestStrand, strand);
          }
          code.emit(Op.VMAXPS, STEP, STEP, largest);
        });
    withConstant(Op.VMULPS, STEP, PER_VALUE);
    withConstant(Op.VMULPS, largestStrand, PER_STRAND);
    code.emit(Op.VMAXPS, STEP, STEP, largestStrand);
    withConstant(Op.VMAXPS, STEP, LEAST_SQUARE);
    across(Op.VMAXPS, STEP, 1, 2, 4);
    code.emit(Op.VSQRTPS, STEP, STEP);
  }

  private void round(int token) {
    Register factor = ymm(6);
    code.emit(Op.VBROADCASTSS, factor, ONE);
    code.emit(Op.VDIVPS, factor, factor, STEP);
    code.emit(Op.VBROADCASTSS, SPARE, SIGN_BITS);
    code.mov(WRITING, TILE);
    forEachSpan(
        () -> {
          for (int half = 0; half < 2; half++) {
            for (int i = 0; i < 4; i++) {
              code.emit(Op.VMULPS, ymm(i), factor, READING.at((4 * half + i) * VECTOR_BYTES));
              code.emit(Op.VCVTPS2DQ, ymm(i), ymm(i));
            }
            code.emit(Op.VPACKSSDW, ymm(0), ymm(0), ymm(1));
            code.emit(Op.VPACKSSDW, ymm(2), ymm(2), ymm(3));
            code.emit(Op.VPACKSSWB, ymm(0), ymm(0), ymm(2));
            // Flipping a byte's sign bit adds 128 to it.
            code.emit(Op.VPXOR, ymm(0), ymm(0), SPARE);
            code.store(WRITING.at(token * SPAN + half * VECTOR_BYTES), ymm(0));
          }
          code.add(WRITING, tiling.tokens * SPAN);
        });
  }

  private void forEachSpan(Runnable body) {
    code.mov(READING, TOKEN);
    code.mov(RCX, SPANS);
    code.repeat(
        RCX,
        () -> {
          body.run();
          code.add(READING, SPAN * Float.BYTES);
        });
  }

  /** Combines each lane with those that lie at these distances. */
  private void across(Op instruction, Register vector, int... distances) {
    for (int distance : distances) {
      code.swap(SPARE, vector, distance);
      code.emit(instruction, vector, vector, SPARE);
    }
  }

  private void withConstant(Op instruction, Register vector, Memory constant) {
    code.emit(Op.VBROADCASTSS, SPARE, constant);
    code.emit(instruction, vector, vector, SPARE);
  }
}
