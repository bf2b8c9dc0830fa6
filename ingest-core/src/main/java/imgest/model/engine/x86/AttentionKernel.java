package imgest.model.engine.x86;

import static imgest.model.engine.x86.AmxConfig.ROWS;
import static imgest.model.engine.x86.AmxConfig.ROW_BYTES;
import static imgest.model.engine.x86.Assembler.R8;
import static imgest.model.engine.x86.Assembler.R9;
import static imgest.model.engine.x86.Assembler.RAX;
import static imgest.model.engine.x86.Assembler.RBX;
import static imgest.model.engine.x86.Assembler.RCX;
import static imgest.model.engine.x86.Assembler.RSI;
import static imgest.model.engine.x86.NativeFunction.argument;
import static imgest.model.engine.x86.PackedHead.HEAD_BYTES;
import static imgest.model.engine.x86.Tiling.covering;

import imgest.model.engine.x86.Assembler.Memory;
import imgest.model.engine.x86.Assembler.Register;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Attention in bf16, among the tokens of one item, with no mask. It takes sixteen queries of one
 * head at a time, so that their scores never leave the nearest cache.
 *
 * @param tiling one that {@link Tiling#hasBfloats}
 */
public record AttentionKernel(Tiling tiling, int tokens, int heads) {
  private static final Memory QUERIES = argument(0);
  private static final Memory KEYS = argument(1);
  private static final Memory VALUES = argument(2);
  private static final Memory RESULTS = argument(3);
  private static final Memory SCRATCH = argument(4);
  static final Memory CONFIG = argument(5);
  private static final Memory CONSTANTS = argument(6);
  private static final Memory HEADS_LEFT = argument(7);
  private static final Memory BLOCKS_LEFT = argument(8);

  /** A counter for the products' own loops. */
  static final Memory TURNS_LEFT = argument(9);

  /** The block's first query, its first result, and the scratch space with the packed head. */
  static final Register QUERY = R8;

  static final Register RESULT = R9;
  static final Register WORK = RBX;

  private static final Map<AttentionKernel, NativeFunction> ASSEMBLED = new ConcurrentHashMap<>();

  /** Says whether the kernel takes this many tokens, and heads of this width. */
  public static boolean fits(int tokens, int headWidth) {
    return tokens >= ROWS && headWidth == PackedHead.WIDTH;
  }

  public int scratchBytes() {
    return packed().bytes();
  }

  /** Takes the addresses of rows in bf16, with queries that are not scaled, and writes fp32. */
  public void run(long queries, long keys, long values, long results, long scratch) {
    long config = AmxConfig.withRows(ROWS);
    ASSEMBLED
        .computeIfAbsent(this, AttentionKernel::assemble)
        .call(
            new long[] {
              queries, keys, values, results, scratch, config, Shares.TABLE, heads, 0, 0
            });
  }

  private NativeFunction assemble() {
    Assembler code = new Assembler();
    products()
        .around(
            code,
            () -> {
              code.mov(WORK, SCRATCH);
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
    code.repeat(BLOCKS_LEFT, () -> block(code, ROWS));
    int left = tokens % ROWS;
    if (left != 0) {
      // The last block may overlap the one before it.
      int queries = covering(left, products().queriesAtOnce()) * products().queriesAtOnce();
      advance(code, left - queries);
      block(code, queries);
    }
    code.add(QUERIES, HEAD_BYTES);
    code.add(KEYS, HEAD_BYTES);
    code.add(VALUES, HEAD_BYTES);
    code.add(RESULTS, 2 * HEAD_BYTES);
  }

  private void block(Assembler code, int queries) {
    products().score(code, queries);
    code.mov(RSI, WORK);
    code.mov(RCX, queries);
    code.repeat(
        RCX,
        () -> {
          Shares.emit(code, packed().keyBlocks(), i -> RSI.at(packed().scores(i)), RAX);
          code.add(RSI, ROW_BYTES);
        });
    products().weigh(code, queries);
    advance(code, queries);
  }

  private void advance(Assembler code, int rows) {
    code.add(QUERY, rows * packed().tokenBytes());
    code.add(RESULT, rows * 2 * packed().tokenBytes());
  }

  private PackedHead packed() {
    return new PackedHead(tokens, heads * HEAD_BYTES);
  }

  private HeadProducts products() {
    return tiling == Tiling.AMX ? new AmxHeadProducts(packed()) : new VectorHeadProducts(packed());
  }
}
