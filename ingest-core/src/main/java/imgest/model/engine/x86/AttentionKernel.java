package imgest.model.engine.x86;

import static imgest.model.engine.x86.AmxConfig.ROWS;
import static imgest.model.engine.x86.AmxConfig.ROW_BYTES;
import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RBX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.NativeFunction.argument;
import static imgest.model.engine.x86.PackedHead.HEAD_BYTES;
import static imgest.model.engine.x86.PackedHead.MATRIX_BYTES;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Attention in bf16 on AMX, among the tokens of one item, with no mask. It takes sixteen queries of
 * one head at a time, so that their scores never leave the nearest cache.
 */
public record AttentionKernel(int tokens, int heads) {
  private static final Memory QUERIES = argument(0);
  private static final Memory KEYS = argument(1);
  private static final Memory VALUES = argument(2);
  private static final Memory RESULTS = argument(3);
  private static final Memory SCRATCH = argument(4);
  private static final Memory CONFIG = argument(5);
  private static final Memory CONSTANTS = argument(6);
  private static final Memory HEADS_LEFT = argument(7);
  private static final Memory BLOCKS_LEFT = argument(8);

  private static final Register QUERY = R8;
  private static final Register RESULT = R9;
  private static final Register DENSE = R10;
  private static final Register SPREAD = R11;
  private static final Register WORK = RBX;

  /** The AMX register with each query's sum of shares. Those before it hold the results. */
  private static final int SUMS = PackedHead.VALUE_MATRICES - 1;

  private static final Map<AttentionKernel, NativeFunction> ASSEMBLED = new ConcurrentHashMap<>();

  /** Says whether the kernel takes this many tokens, and heads of this width. */
  public static boolean fits(int tokens, int headWidth) {
    return tokens >= ROWS && headWidth == PackedHead.WIDTH;
  }

  public int scratchBytes() {
    return sums() + MATRIX_BYTES;
  }

  /** Takes the addresses of rows in bf16, with queries that are not scaled, and writes fp32. */
  public void run(long queries, long keys, long values, long results, long scratch) {
    long config = AmxConfig.withRows(ROWS);
    ASSEMBLED
        .computeIfAbsent(this, AttentionKernel::assemble)
        .call(new long[] {queries, keys, values, results, scratch, config, Shares.TABLE, heads, 0});
  }

  private NativeFunction assemble() {
    Assembler code = new Assembler();
    code.withAmx(
        CONFIG,
        () -> {
          code.mov(WORK, SCRATCH);
          code.mov(DENSE, ROW_BYTES);
          code.mov(SPREAD, tokenBytes());
          code.mov(RAX, CONSTANTS);
          code.repeat(HEADS_LEFT, () -> head(code));
        });
    return new NativeFunction(code.finish());
  }

  private void head(Assembler code) {
    packed().emit(code, KEYS, VALUES, WORK);
    code.mov(QUERY, QUERIES);
    code.mov(RESULT, RESULTS);
    code.mov(BLOCKS_LEFT, tokens / ROWS);
    code.repeat(BLOCKS_LEFT, () -> block(code));
    if (tokens % ROWS != 0) {
      // The last block overlaps the one before it.
      advance(code, tokens % ROWS - ROWS);
      block(code);
    }
    code.add(QUERIES, HEAD_BYTES);
    code.add(KEYS, HEAD_BYTES);
    code.add(VALUES, HEAD_BYTES);
    code.add(RESULTS, 2 * HEAD_BYTES);
  }

  private void block(Assembler code) {
    score(code);
    code.mov(RSI, WORK);
    code.mov(RCX, ROWS);
    code.repeat(
        RCX,
        () -> {
          Shares.emit(code, packed().keyBlocks(), i -> RSI.at(scores(i)), RAX);
          code.add(RSI, ROW_BYTES);
        });
    weighValues(code);
    divideBySums(code);
    advance(code, ROWS);
  }

  private void score(Assembler code) {
    code.move(Op.TILELOADD, 4, QUERY.at(0).every(SPREAD, 1));
    code.move(Op.TILELOADD, 5, QUERY.at(ROW_BYTES).every(SPREAD, 1));
    for (int block = 0; block < packed().keyBlocks(); block++) {
      code.zero(block % 4);
      for (int half = 0; half < 2; half++) {
        code.move(Op.TILELOADDT1, 6 + half, dense(packed().keys(block, half)));
        code.multiply(Op.TDPBF16PS, block % 4, 4 + half, 6 + half);
      }
      code.move(Op.TILESTORED, block % 4, dense(scores(block)));
    }
  }

  private void weighValues(Assembler code) {
    for (int matrix = 0; matrix <= SUMS; matrix++) {
      code.zero(matrix);
    }
    for (int block = 0; block < packed().valueBlocks(); block++) {
      code.move(Op.TILELOADD, 5, dense(scores(block)));
      for (int matrix = 0; matrix <= SUMS; matrix++) {
        code.move(Op.TILELOADDT1, 6 + matrix % 2, dense(packed().values(block, matrix)));
        code.multiply(Op.TDPBF16PS, matrix, 5, 6 + matrix % 2);
      }
    }
    for (int matrix = 0; matrix < SUMS; matrix++) {
      code.move(Op.TILESTORED, matrix, RESULT.at(matrix * ROW_BYTES).every(SPREAD, 2));
    }
    code.move(Op.TILESTORED, SUMS, dense(sums()));
  }

  private void divideBySums(Assembler code) {
    for (int row = 0; row < ROWS; row++) {
      code.emit(Op.VRCP14PS, zmm(0), WORK.at(sums() + row * ROW_BYTES));
      for (int matrix = 0; matrix < SUMS; matrix++) {
        Memory results = RESULT.at(row * 2 * tokenBytes() + matrix * ROW_BYTES);
        code.emit(Op.VMULPS, zmm(1), zmm(0), results);
        code.store(results, zmm(1));
      }
    }
  }

  private void advance(Assembler code, int rows) {
    code.add(QUERY, rows * tokenBytes());
    code.add(RESULT, rows * 2 * tokenBytes());
  }

  private static Assembler.Rows dense(int offset) {
    return WORK.at(offset).every(DENSE, 1);
  }

  private int tokenBytes() {
    return heads * HEAD_BYTES;
  }

  private PackedHead packed() {
    return new PackedHead(tokens, tokenBytes());
  }

  /** Returns where a block of keys has its scores. A gap spreads them over the cache's sets. */
  private int scores(int block) {
    return packed().bytes() + block * (MATRIX_BYTES + ROW_BYTES);
  }

  private int sums() {
    return scores(packed().keyBlocks());
  }
}
