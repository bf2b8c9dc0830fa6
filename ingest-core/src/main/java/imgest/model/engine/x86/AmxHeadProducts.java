package imgest.model.engine.x86;

import static imgest.model.engine.x86.AmxConfig.ROWS;
import static imgest.model.engine.x86.AmxConfig.ROW_BYTES;
import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.AttentionKernel.CONFIG;
import static imgest.model.engine.x86.AttentionKernel.QUERY;
import static imgest.model.engine.x86.AttentionKernel.RESULT;
import static imgest.model.engine.x86.AttentionKernel.WORK;
import static imgest.model.engine.x86.PackedHead.ONES;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;

/** Attention's products on the matrix unit. */
record AmxHeadProducts(PackedHead head) implements HeadProducts {
  private static final Register DENSE = R10;
  private static final Register SPREAD = R11;

  @Override
  public int queriesAtOnce() {
    return ROWS;
  }

  @Override
  public void around(Assembler code, Runnable body) {
    code.withAmx(
        CONFIG,
        () -> {
          code.mov(DENSE, ROW_BYTES);
          code.mov(SPREAD, head.tokenBytes());
          body.run();
        });
  }

  @Override
  public void score(Assembler code, int queries) {
    code.move(Op.TILELOADD, 4, QUERY.at(0).every(SPREAD, 1));
    code.move(Op.TILELOADD, 5, QUERY.at(ROW_BYTES).every(SPREAD, 1));
    for (int block = 0; block < head.keyBlocks(); block++) {
      code.zero(block % 4);
      for (int half = 0; half < 2; half++) {
        code.move(Op.TILELOADDT1, 6 + half, dense(head.keys(block, half)));
        code.multiply(Op.TDPBF16PS, block % 4, 4 + half, 6 + half);
      }
      code.move(Op.TILESTORED, block % 4, dense(head.scores(block)));
    }
  }

  @Override
  public void weigh(Assembler code, int queries) {
    for (int matrix = 0; matrix <= ONES; matrix++) {
      code.zero(matrix);
    }
    for (int block = 0; block < head.valueBlocks(); block++) {
      code.move(Op.TILELOADD, 5, dense(head.scores(block)));
      for (int matrix = 0; matrix <= ONES; matrix++) {
        code.move(Op.TILELOADDT1, 6 + matrix % 2, dense(head.values(block, matrix)));
        code.multiply(Op.TDPBF16PS, matrix, 5, 6 + matrix % 2);
      }
    }
    for (int matrix = 0; matrix < ONES; matrix++) {
      code.move(Op.TILESTORED, matrix, RESULT.at(matrix * ROW_BYTES).every(SPREAD, 2));
    }
    code.move(Op.TILESTORED, ONES, dense(head.sums()));
    divideBySums(code);
  }

  private void divideBySums(Assembler code) {
    for (int row = 0; row < ROWS; row++) {
      code.emit(Op.VRCP14PS, zmm(0), WORK.at(head.sums() + row * ROW_BYTES));
      for (int matrix = 0; matrix < ONES; matrix++) {
        Memory results = RESULT.at(row * 2 * head.tokenBytes() + matrix * ROW_BYTES);
        code.emit(Op.VMULPS, zmm(1), zmm(0), results);
        code.store(results, zmm(1));
      }
    }
  }

  private static Assembler.Rows dense(int offset) {
    return WORK.at(offset).every(DENSE, 1);
  }
}
