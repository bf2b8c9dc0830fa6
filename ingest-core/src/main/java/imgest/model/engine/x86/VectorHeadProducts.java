package imgest.model.engine.x86;

import static imgest.model.engine.x86.AmxConfig.ROWS;
import static imgest.model.engine.x86.AmxConfig.ROW_BYTES;
import static imgest.model.engine.x86.Assembler.R10;
import static imgest.model.engine.x86.Assembler.R11;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RDX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.Assembler.zmm;
import static imgest.model.engine.x86.AttentionKernel.QUERY;
import static imgest.model.engine.x86.AttentionKernel.RESULT;
import static imgest.model.engine.x86.AttentionKernel.TURNS_LEFT;
import static imgest.model.engine.x86.AttentionKernel.WORK;
import static imgest.model.engine.x86.PackedHead.ONES;
import static imgest.model.engine.x86.PackedHead.VALUE_BLOCK;
import static imgest.model.engine.x86.PackedHead.VALUE_MATRICES;
import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.function.IntFunction;

/**
 * Attention's products with AVX-512's dot product of bf16 pairs. Each row of a packed matrix is one
 * vector. A tile has the sums of a few queries, each by a few such vectors.
 */
record VectorHeadProducts(PackedHead head) implements HeadProducts {
  private static final int QUERIES = 4;
  private static final int MOST_VECTORS = 6;
  private static final int FIRST_LOADED = QUERIES * MOST_VECTORS;
  private static final int PAIR_BYTES = 2 * Short.BYTES;
  private static final Register SPARE = zmm(FIRST_LOADED + MOST_VECTORS);

  /** The scratch space, moved on by a row of scores for each query before the tile's. */
  private static final Register TILE_ROWS = RDX;

  /** The tile's first query, or its first result. */
  private static final Register TILE_TOKEN = R10;

  /** The scratch space, moved on to the block of values, and of shares, that is being weighed. */
  private static final Register BLOCK_VALUES = RSI;

  private static final Register BLOCK_SHARES = R11;

  @Override
  public int queriesAtOnce() {
    return QUERIES;
  }

  @Override
  public void around(Assembler code, Runnable body) {
    code.withRbx(body);
  }

  /** Takes the keys in groups of nearly one size, each of which stays in the nearest cache. */
  @Override
  public void score(Assembler code, int queries) {
    int groups = covering(head.keyBlocks(), MOST_VECTORS);
    for (int group = 0; group < groups; group++) {
      int first = group * head.keyBlocks() / groups;
      int blocks = (group + 1) * head.keyBlocks() / groups - first;
      forEachTile(code, queries, QUERY, head.tokenBytes(), () -> scoreTile(code, first, blocks));
    }
  }

  private void scoreTile(Assembler code, int first, int blocks) {
    zero(code, blocks);
    for (int pair = 0; pair < PackedHead.WIDTH / 2; pair++) {
      int half = pair / ROWS;
      int row = pair % ROWS * ROW_BYTES;
      int inQuery = pair * PAIR_BYTES;
      addProducts(
          code,
          query -> TILE_TOKEN.at(query * head.tokenBytes() + inQuery),
          blocks,
          block -> WORK.at(head.keys(first + block, half) + row));
    }
    for (int query = 0; query < QUERIES; query++) {
      for (int block = 0; block < blocks; block++) {
        code.store(TILE_ROWS.at(head.scores(first + block) + query * ROW_BYTES), sum(query, block));
      }
    }
  }

  @Override
  public void weigh(Assembler code, int queries) {
    forEachTile(code, queries, RESULT, 2 * head.tokenBytes(), () -> weighTile(code));
  }

  private void weighTile(Assembler code) {
    zero(code, VALUE_MATRICES);
    code.mov(BLOCK_VALUES, WORK);
    code.mov(BLOCK_SHARES, TILE_ROWS);
    if (head.tokens() >= VALUE_BLOCK) {
      code.mov(TURNS_LEFT, head.tokens() / VALUE_BLOCK);
      code.repeat(TURNS_LEFT, () -> weighBlock(code, VALUE_BLOCK));
    }
    weighBlock(code, head.tokens() % VALUE_BLOCK);
    for (int query = 0; query < QUERIES; query++) {
      code.emit(Op.VRCP14PS, SPARE, sum(query, ONES));
      for (int matrix = 0; matrix < ONES; matrix++) {
        Register result = sum(query, matrix);
        code.emit(Op.VMULPS, result, result, SPARE);
        code.store(TILE_TOKEN.at(query * 2 * head.tokenBytes() + matrix * ROW_BYTES), result);
      }
    }
  }

  private void weighBlock(Assembler code, int values) {
    for (int pair = 0; pair < covering(values, 2); pair++) {
      int row = pair * ROW_BYTES;
      int inShares = head.scores(0) + pair * PAIR_BYTES;
      addProducts(
          code,
          query -> BLOCK_SHARES.at(query * ROW_BYTES + inShares),
          VALUE_MATRICES,
          matrix -> BLOCK_VALUES.at(head.values(0, matrix) + row));
    }
    code.add(BLOCK_VALUES, head.values(1, 0) - head.values(0, 0));
    code.add(BLOCK_SHARES, head.scores(1) - head.scores(0));
  }

  private static void forEachTile(
      Assembler code, int queries, Register firstToken, int tokenBytes, Runnable tile) {
    code.mov(TILE_ROWS, WORK);
    code.mov(TILE_TOKEN, firstToken);
    code.mov(RCX, queries / QUERIES);
    code.repeat(
        RCX,
        () -> {
          tile.run();
          code.add(TILE_ROWS, QUERIES * ROW_BYTES);
          code.add(TILE_TOKEN, QUERIES * tokenBytes);
        });
  }

  private static void zero(Assembler code, int vectors) {
    for (int i = 0; i < QUERIES * vectors; i++) {
      Register sum = sum(i / vectors, i % vectors);
      code.emit(Op.VPXOR, sum, sum, sum);
    }
  }

  /** Adds one pair of each query, times each of the vectors, to the tile's sums. */
  private static void addProducts(
      Assembler code, IntFunction<Memory> pair, int vectors, IntFunction<Memory> vector) {
    for (int i = 0; i < vectors; i++) {
      code.emit(Op.VMOVUPS, zmm(FIRST_LOADED + i), vector.apply(i));
    }
    for (int query = 0; query < QUERIES; query++) {
      code.emit(Op.VBROADCASTSS, SPARE, pair.apply(query));
      for (int i = 0; i < vectors; i++) {
        code.emit(Op.VDPBF16PS, sum(query, i), SPARE, zmm(FIRST_LOADED + i));
      }
    }
  }

  private static Register sum(int query, int vector) {
    return zmm(query * MOST_VECTORS + vector);
  }
}
