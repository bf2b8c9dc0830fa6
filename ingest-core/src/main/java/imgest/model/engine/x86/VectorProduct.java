package imgest.model.engine.x86;

import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.ProductKernel.COLUMN;
import static imgest.model.engine.x86.ProductKernel.GELU_TABLE;
import static imgest.model.engine.x86.ProductKernel.OUTPUT;
import static imgest.model.engine.x86.ProductKernel.ROW_BYTES;
import static imgest.model.engine.x86.ProductKernel.STEP_ADDRESS;
import static imgest.model.engine.x86.ProductKernel.TOKEN_STEPS;
import static imgest.model.engine.x86.ProductKernel.TO_RESIDUAL;
import static imgest.model.engine.x86.ProductKernel.WEIGHTS;

/** The product kernel's code where a tile's totals are in vector registers. */
record VectorProduct(Tiling tiling, Finish finish) implements ProductKernel.Loops {
  @Override
  public void emit(Assembler code) {
    Runnable startPanel =
        () -> {
          code.mov(STEP_ADDRESS, TOKEN_STEPS);
          code.mov(OUTPUT, COLUMN);
        };
    ProductKernel.forEachTile(code, tiling, finish.outputBytes(), startPanel, () -> tile(code));
  }

  /** Asks early for the rows that the tile will write and add, which lie far apart. */
  private void tile(Assembler code) {
    code.mov(RCX, OUTPUT);
    prefetchRows(code);
    if (finish.residual()) {
      code.mov(RCX, OUTPUT);
      code.add(RCX, TO_RESIDUAL);
      prefetchRows(code);
    }
    Sums.of(tiling).emit(code);
    code.mov(RAX, GELU_TABLE);
    int spare = tiling.tokens * tiling.vectors;
    for (int first = 0; first < spare; first += tiling.vectors) {
      finish.emit(code, tiling, first, spare, i -> WEIGHTS.at(i * tiling.vectorBytes));
    }
  }

  private void prefetchRows(Assembler code) {
    for (int token = 0; token < tiling.tokens; token++) {
      for (int offset = 0; offset < tiling.lineBytes(); offset += 64) {
        code.prefetch(RCX.at(offset));
      }
      code.add(RCX, ROW_BYTES);
    }
  }
}
