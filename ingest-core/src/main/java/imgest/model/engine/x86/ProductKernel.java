package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.NativeFunction.argument;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Multiplies rounded tokens by panels of packed weights, and finishes each output. */
final class ProductKernel {
  static final Memory BYTES = argument(0);
  static final Memory TOKEN_STEPS = argument(1);
  static final Memory SCRATCH = argument(2);
  static final Memory SPANS = argument(3);
  static final Memory TILES = argument(4);
  static final Memory PANEL = argument(5);
  static final Memory PANELS = argument(6);
  static final Memory PANEL_BYTES = argument(7);
  static final Memory COLUMN = argument(8);
  static final Memory ROW_BYTES = argument(9);
  static final Memory TO_RESIDUAL = argument(10);
  static final Memory PAIR_OF_ONES = argument(11);
  static final Memory GELU_TABLE = argument(12);
  static final Memory TILE_CONFIG = argument(13);

  /** Places after the arguments, for what no register is left for. */
  static final Memory TILES_LEFT = argument(14);

  static final Memory NEXT_OUTPUT = argument(15);
  static final Memory NEXT_STEPS = argument(16);

  static final Register WEIGHTS = RDX;
  static final Register INPUT = RSI;
  static final Register STEP_ADDRESS = R8;
  static final Register OUTPUT = R9;
  static final Register NEXT_PANEL = R11;

  private static final Map<Loops, NativeFunction> ASSEMBLED = new ConcurrentHashMap<>();

  /** A kernel's code. Those that are equal give the same. */
  interface Loops {
    void emit(Assembler code);
  }

  private ProductKernel() {}

  /**
   * Works out the outputs of some neighbouring panels.
   *
   * @param output the address of the first panel's first output
   * @param toResidual how far from each output its residual is, if the finish adds one
   */
  static void run(
      RoundedTokens input,
      long panel,
      int panels,
      Finish finish,
      long output,
      int rowBytes,
      long toResidual) {
    Tiling tiling = input.tiling();
    Loops loops =
        tiling == Tiling.AMX ? AmxProduct.of(input, finish) : new VectorProduct(tiling, finish);
    ASSEMBLED
        .computeIfAbsent(loops, ProductKernel::assemble)
        .call(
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
              Gelu.TABLE,
              AmxConfig.withRows(input.tokensOfTile() / 2),
              0,
              0,
              0
            });
  }

  private static NativeFunction assemble(Loops loops) {
    Assembler code = new Assembler();
    loops.emit(code);
    return new NativeFunction(code.finish());
  }

  /** Emits the loops over the panels and the tiles. A tile moves WEIGHTS to its panel's scales. */
  static void forEachTile(
      Assembler code, Tiling tiling, int outputBytes, Runnable startPanel, Runnable tile) {
    code.repeat(
        PANELS,
        () -> {
          startPanel.run();
          code.mov(INPUT, BYTES);
          code.mov(NEXT_PANEL, PANEL);
          code.add(NEXT_PANEL, PANEL_BYTES);
          code.mov(RCX, TILES);
          code.mov(TILES_LEFT, RCX);
          code.repeat(
              TILES_LEFT,
              () -> {
                code.mov(WEIGHTS, PANEL);
                tile.run();
              });
          code.add(WEIGHTS, 2 * tiling.lineBytes());
          code.mov(PANEL, WEIGHTS);
          code.add(COLUMN, tiling.outputs() * outputBytes);
        });
  }
}
