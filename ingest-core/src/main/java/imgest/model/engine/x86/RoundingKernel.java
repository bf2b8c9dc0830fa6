package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.NativeFunction.argument;
import static imgest.model.engine.x86.Tiling.SPAN;

import imgest.model.engine.Int8Matrix;
import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Rounds tokens from floats to bytes, each to the finest step that its {@link Sums} can take. The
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
  private static final Memory TOKENS = argument(11);
  private static final Memory SPAN_BYTES = argument(12);
  private static final Memory TOKENS_LEFT = argument(13);

  private static final Register TOKEN = RAX;
  private static final Register UNPREPARED = R10;
  private static final Register READING = RSI;
  private static final Register WRITING = RDX;
  private static final Register PLACE = R8;
  private static final Register STEP_ADDRESS = R9;

  private static final Map<List<Object>, NativeFunction> ASSEMBLED = new ConcurrentHashMap<>();

  private final Assembler code = new Assembler();
  private final Tiling tiling;
  private final @Nullable Preparation preparation;
  private final Register step;
  private final Register spare;

  private RoundingKernel(Tiling tiling, @Nullable Preparation preparation) {
    this.tiling = tiling;
    this.preparation = preparation;
    this.step = tiling.vector(4);
    this.spare = tiling.vector(5);
  }

  static NativeFunction of(Tiling tiling, @Nullable Preparation preparation) {
    return ASSEMBLED.computeIfAbsent(
        Arrays.asList(tiling, preparation),
        key -> new NativeFunction(new RoundingKernel(tiling, preparation).assemble()));
  }

  /** Takes the address of as many padded rows of floats as the tokens have. */
  static void run(long floats, RoundedTokens tokens, @Nullable Preparation preparation) {
    of(tokens.tiling(), preparation)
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
              tokens.tokensOfTile(),
              (long) tokens.tokensOfTile() * SPAN,
              0
            });
  }

  private static long bits(double value) {
    return Float.floatToIntBits((float) value);
  }

  private byte[] assemble() {
    code.mov(preparation == null ? TOKEN : UNPREPARED, FLOATS);
    code.mov(PLACE, BYTES);
    code.mov(STEP_ADDRESS, STEPS);
    code.repeat(
        TILES,
        () -> {
          code.mov(RCX, TOKENS);
          code.mov(TOKENS_LEFT, RCX);
          code.repeat(TOKENS_LEFT, this::token);
          // The tile's last token was written up to its own place in the next tile.
          code.imul(PLACE, TOKENS, -SPAN);
          code.add(PLACE, WRITING);
          code.add(PLACE, SPAN);
        });
    return code.finish();
  }

  private void token() {
    if (preparation != null) {
      prepare(preparation);
    }
    findStep();
    code.storeFirstFloat(STEP_ADDRESS.at(0), step);
    round();
    code.mov(TOKEN, READING);
    code.add(PLACE, SPAN);
    code.add(STEP_ADDRESS, Float.BYTES);
  }

  /** Prepares the next token in the scratch space, from where it is then rounded. */
  private void prepare(Preparation first) {
    code.mov(READING, UNPREPARED);
    code.mov(WRITING, SCRATCH);
    code.append(first.code());
    code.add(UNPREPARED, first.tokenBytes());
    code.mov(TOKEN, SCRATCH);
  }

  /** Finds the largest square of a value and of a strand's length, and from them the step. */
  private void findStep() {
    boolean hasStrands = !tiling.hasDotProduct();
    Register strand = tiling.vector(0);
    Register largestStrand = tiling.vector(1);
    Register largest = tiling.vector(2);
    code.emit(Op.VPXOR, step, step, step);
    code.emit(Op.VPXOR, largestStrand, largestStrand, largestStrand);
    forEachSpan(
        () -> {
          code.emit(Op.VPXOR, strand, strand, strand);
          code.emit(Op.VPXOR, largest, largest, largest);
          for (int offset = 0; offset < SPAN * Float.BYTES; offset += tiling.vectorBytes) {
            code.emit(Op.VMOVUPS, spare, READING.at(offset));
            code.emit(Op.VMULPS, spare, spare, spare);
            code.emit(Op.VMAXPS, largest, largest, spare);
            if (hasStrands) {
              code.emit(Op.VADDPS, strand, strand, spare);
            }
          }
          if (hasStrands) {
            // Lanes 0, 1, 4 and 5 are one strand, and the rest are the other.
            code.across(Op.VADDPS, strand, spare, 1, 4);
            code.emit(Op.VMAXPS, largestStrand, largestStrand, strand);
          }
          code.emit(Op.VMAXPS, step, step, largest);
        });
    withConstant(Op.VMULPS, step, PER_VALUE);
    withConstant(Op.VMULPS, largestStrand, PER_STRAND);
    code.emit(Op.VMAXPS, step, step, largestStrand);
    withConstant(Op.VMAXPS, step, LEAST_SQUARE);
    code.across(Op.VMAXPS, step, spare, 1, 2, 4);
    if (tiling.is512()) {
      code.across(Op.VMAXPS, step, spare, 8);
    }
    code.emit(Op.VSQRTPS, step, step);
  }

  private void round() {
    Register factor = tiling.vector(6);
    code.emit(Op.VBROADCASTSS, factor, ONE);
    code.emit(Op.VDIVPS, factor, factor, step);
    code.emit(Op.VBROADCASTSS, spare, SIGN_BITS);
    code.mov(WRITING, PLACE);
    forEachSpan(
        () -> {
          for (int part = 0; part < SPAN / tiling.vectorBytes; part++) {
            for (int i = 0; i < 4; i++) {
              code.emit(
                  Op.VMULPS,
                  tiling.vector(i),
                  factor,
                  READING.at((4 * part + i) * tiling.vectorBytes));
              code.emit(Op.VCVTPS2DQ, tiling.vector(i), tiling.vector(i));
            }
            code.emit(Op.VPACKSSDW, tiling.vector(0), tiling.vector(0), tiling.vector(1));
            code.emit(Op.VPACKSSDW, tiling.vector(2), tiling.vector(2), tiling.vector(3));
            code.emit(Op.VPACKSSWB, tiling.vector(0), tiling.vector(0), tiling.vector(2));
            // Flipping a byte's sign bit adds 128 to it.
            code.emit(Op.VPXOR, tiling.vector(0), tiling.vector(0), spare);
            code.store(WRITING.at(part * tiling.vectorBytes), tiling.vector(0));
          }
          code.add(WRITING, SPAN_BYTES);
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

  private void withConstant(Op instruction, Register vector, Memory constant) {
    code.emit(Op.VBROADCASTSS, spare, constant);
    code.emit(instruction, vector, vector, spare);
  }
}
