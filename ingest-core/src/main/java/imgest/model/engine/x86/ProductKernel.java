package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.NativeFunction.argument;
import static imgest.model.engine.x86.Tiling.VECTORS;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Op;
import imgest.model.engine.x86.Assembler.Register;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Multiplies rounded tokens by panels of packed weights, with the bias, GELU and a residual. */
final class ProductKernel {
  private static final Memory BYTES = argument(0);
  private static final Memory TOKEN_STEPS = argument(1);
  static final Memory SCRATCH = argument(2);
  static final Memory SPANS = argument(3);
  private static final Memory TILES = argument(4);
  private static final Memory PANEL = argument(5);
  private static final Memory PANELS = argument(6);
  private static final Memory PANEL_BYTES = argument(7);
  private static final Memory COLUMN = argument(8);
  private static final Memory ROW_BYTES = argument(9);
  private static final Memory TO_RESIDUAL = argument(10);
  static final Memory PAIR_OF_ONES = argument(11);
  private static final Memory GELU_TABLE = argument(12);

  static final Register WEIGHTS = RDX;
  static final Register INPUT = RSI;
  private static final Register STEP_ADDRESS = R8;
  private static final Register OUTPUT = R9;
  private static final Register TILES_LEFT = R10;
  static final Register NEXT_PANEL = R11;

  private static final Map<List<Object>, ProductKernel> ASSEMBLED = new ConcurrentHashMap<>();

  private final Assembler code = new Assembler();
  private final Tiling tiling;
  private final boolean appliesGelu;
  private final boolean addsResidual;
  private final NativeFunction function;

  private ProductKernel(Tiling tiling, boolean appliesGelu, boolean addsResidual) {
    this.tiling = tiling;
    this.appliesGelu = appliesGelu;
    this.addsResidual = addsResidual;
    this.function = new NativeFunction(assemble());
  }

  static ProductKernel of(Tiling tiling, boolean appliesGelu, boolean addsResidual) {
    return ASSEMBLED.computeIfAbsent(
        List.of(tiling, appliesGelu, addsResidual),
        key -> new ProductKernel(tiling, appliesGelu, addsResidual));
  }

  /**
   * Works out the outputs of some neighbouring panels.
   *
   * @param output the address of the first panel's first output
   * @param toResidual how far from each output its residual is, if the kernel adds one
   */
  void run(
      RoundedTokens input, long panel, int panels, long output, int rowBytes, long toResidual) {
    function.call(
        new long[] {
          input.bytes(),
          input.steps(),
          input.scratch(),
          input.spans(),
          input.tiles(),
          panel,
          panels,
          tiling.panelBytes(input.width()),
          output,
          rowBytes,
          toResidual,
          0x00010001,
          Gelu.TABLE
        });
  }

  private byte[] assemble() {
    code.repeat(
        PANELS,
        () -> {
          code.mov(INPUT, BYTES);
          code.mov(STEP_ADDRESS, TOKEN_STEPS);
          code.mov(OUTPUT, COLUMN);
          code.mov(NEXT_PANEL, PANEL);
          code.add(NEXT_PANEL, PANEL_BYTES);
          code.mov(TILES_LEFT, TILES);
          code.repeat(TILES_LEFT, this::tile);
          code.add(WEIGHTS, 2 * tiling.lineBytes());
          code.mov(PANEL, WEIGHTS);
          code.add(COLUMN, tiling.lineBytes());
        });
    return code.finish();
  }

  private void tile() {
    prefetchOutputs();
    code.mov(WEIGHTS, PANEL);
    Sums.of(tiling).emit(code);
    storeOutputs();
    code.add(STEP_ADDRESS, tiling.tokens * Float.BYTES);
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
    for (int token = 0; token < tiling.tokens; token++) {
      for (int offset = 0; offset < tiling.lineBytes(); offset += 64) {
        code.prefetch(RCX.at(offset));
      }
      code.add(RCX, ROW_BYTES);
    }
  }

  /** Scales the totals, which are in the registers, and applies what follows. */
  private void storeOutputs() {
    int spare = tiling.tokens * VECTORS;
    Register step = tiling.vector(spare);
    code.mov(RAX, GELU_TABLE);
    for (int token = 0; token < tiling.tokens; token++) {
      code.emit(Op.VBROADCASTSS, step, STEP_ADDRESS.at(token * Float.BYTES));
      code.mov(RCX, OUTPUT);
      code.add(RCX, TO_RESIDUAL);
      for (int vector = 0; vector < VECTORS; vector++) {
        Register value = tiling.vector(token * VECTORS + vector);
        int offset = vector * tiling.vectorBytes;
        code.emit(Op.VCVTDQ2PS, value, value);
        code.emit(Op.VMULPS, value, value, WEIGHTS.at(offset));
        code.emit(Op.VMULPS, value, value, step);
        code.emit(Op.VADDPS, value, value, WEIGHTS.at(tiling.lineBytes() + offset));
        if (appliesGelu) {
          Gelu.emit(code, tiling, value, RAX, spare + 1);
        }
        if (addsResidual) {
          code.emit(Op.VADDPS, value, value, RCX.at(offset));
        }
        code.store(OUTPUT.at(offset), value);
      }
      code.add(OUTPUT, ROW_BYTES);
    }
  }
}
